"""Cutting a line into pieces of one direction and one script, which is what HarfBuzz shapes."""

import re
import unicodedata
from itertools import groupby
from typing import NamedTuple

from bidi import get_display
from fontTools.unicodedata import script

_NEUTRAL = frozenset({"Zyyy", "Zinh", "Zzzz"})
_RIGHT_TO_LEFT = frozenset({"R", "AL", "AN"})
_LEVEL = re.compile(r"Level\(\s*(\d+)")


class Piece(NamedTuple):
    """`text[start:end]`. Odd levels run right to left; `script` is an ISO 15924 code."""

    start: int
    end: int
    level: int
    script: str


def _levels(text: str) -> list[int]:
    if _RIGHT_TO_LEFT.isdisjoint(map(unicodedata.bidirectional, text)):
        return [0] * len(text)
    # The library gives its resolved levels only in this dump, one for each UTF-8 byte.
    dump = str(get_display(text, debug=True))
    by_byte = _LEVEL.findall(dump, dump.rindex("levels: ["))
    levels, offset = [], 0
    for character in text:
        levels.append(int(by_byte[offset]))
        offset += len(character.encode())
    return levels


def _scripts(text: str) -> list[str]:
    """Digits, punctuation and marks take the script of the letters before them."""
    scripts = list(map(script, text))
    current = next((code for code in scripts if code not in _NEUTRAL), "Latn")
    return [current := current if code in _NEUTRAL else code for code in scripts]


def itemize(text: str) -> list[Piece]:
    """The pieces of `text` from left to right."""
    pieces, start = [], 0
    for (level, code), group in groupby(zip(_levels(text), _scripts(text), strict=True)):
        end = start + len(list(group))
        pieces.append(Piece(start, end, level, code))
        start = end
    # Rule L2 of the bidirectional algorithm, applied to whole pieces.
    for level in range(max(piece.level for piece in pieces), 0, -1):
        stretches = groupby(pieces, lambda piece: piece.level >= level)  # noqa: B023
        pieces = [p for deep, group in stretches for p in list(group)[:: -1 if deep else 1]]
    return pieces
