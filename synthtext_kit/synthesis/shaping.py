"""Text to positioned glyphs. Lengths are in em; y runs down from the baseline."""

from bisect import bisect
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

import regex
import uharfbuzz as hb

from synthtext_kit.assets.fonts import FontSet
from synthtext_kit.assets.itemizing import Piece, itemize

Box = tuple[float, float, float, float]
"""Left, top, right, bottom."""

# Letters of these scripts stand apart, so they may be spaced out or stacked.
_SEPARATE = frozenset({"Latn", "Grek", "Cyrl", "Armn", "Geor", "Hebr"})
_SQUARE = frozenset({"Hani", "Hira", "Kana", "Hang", "Bopo"})
# Ligatures and alternates turn `->` into an arrow and `3x3` into `3×3`, against the label,
# and an old-style 0 passes for an o.
_LITERAL = {"liga": False, "clig": False, "calt": False, "lnum": True}
_GRAPHEME = regex.compile(r"\X")


class Shaped(NamedTuple):
    """One string in one face. `clusters` join to `text`, and `boxes` are tight on their ink."""

    text: str
    face: int
    glyphs: tuple[tuple[int, float, float], ...]
    """(glyph id, x, y) of each glyph that has ink."""
    clusters: tuple[str, ...]
    boxes: tuple[Box, ...]
    box: Box
    advance: float
    right_to_left: bool
    upright: bool
    """Whether its letters are stacked from top to bottom, about x = 0."""


class _GlyphBoxes(dict[int, Box | None]):
    """The ink box of each glyph of a font, measured on first use."""

    def __init__(self, font: hb.Font) -> None:
        self.font, self.unit = font, 1 / font.face.upem

    def __missing__(self, glyph: int) -> Box | None:
        x, y, width, height = (
            v * self.unit for v in self.font.get_glyph_extents(glyph) or (0,) * 4
        )
        box = self[glyph] = (x, -y, x + width, -y - height) if width and height else None
        return box


def _union(a: Box, b: Box) -> Box:
    return min(a[0], b[0]), min(a[1], b[1]), max(a[2], b[2]), max(a[3], b[3])


class Shaper:
    """Shapes strings in the faces of a font set."""

    def __init__(self, fonts: FontSet) -> None:
        self.fonts = fonts
        self._boxes = lru_cache(1024)(lambda face: _GlyphBoxes(fonts.open(face)))

    def shape(
        self, text: str, face: int, lang: str = "", spacing: float = 0.0, upright: bool = False
    ) -> Shaped | None:
        """None if the face lacks a glyph or nothing has ink.

        `spacing` (em) and `upright` apply only where they would not pull joined letters apart.
        """
        simple = text.isascii()
        pieces = [Piece(0, len(text), 0, "Latn")] if simple else itemize(text)
        separate = simple or all(p.script in _SEPARATE or p.script in _SQUARE for p in pieces)
        right_to_left = not simple and min(piece.level for piece in pieces) % 2 == 1
        if not separate or self.fonts.faces[face].style == "script":
            spacing, upright = 0.0, False
        upright = upright and not any(piece.level for piece in pieces)
        literal = separate and (spacing > 0.02 or upright or not text.isalpha())

        extents = self._boxes(face)
        unit, glyphs, pen = extents.unit, [], 0.0
        inks: dict[int, Box] = {}
        pens: dict[int, float] = {}
        for piece in pieces:
            buffer = hb.Buffer()
            buffer.add_str(text, piece.start, piece.end - piece.start)
            buffer.direction = "ttb" if upright else "rtl" if piece.level % 2 else "ltr"
            buffer.script, buffer.language = piece.script, lang or "und"
            buffer.flags = hb.BufferFlags.DO_NOT_INSERT_DOTTED_CIRCLE
            hb.shape(extents.font, buffer, _LITERAL if literal else None)
            for info, position in zip(buffer.glyph_infos, buffer.glyph_positions, strict=True):
                glyph, cluster = info.codepoint, info.cluster
                if not glyph:
                    return None
                if cluster not in pens:
                    pen = pens[cluster] = pen + spacing if pens else pen
                x, y = position.x_offset * unit, -position.y_offset * unit
                if upright:
                    y += pen
                    pen += 1.0 if position.y_advance else 0.0
                else:
                    x += pen
                    pen += position.x_advance * unit
                if ink := extents[glyph]:
                    glyphs.append((glyph, x, y))
                    ink = ink[0] + x, ink[1] + y, ink[2] + x, ink[3] + y
                    inks[cluster] = _union(inks[cluster], ink) if cluster in inks else ink
        if not glyphs:
            return None

        lefts, tops, rights, bottoms = zip(*inks.values(), strict=True)
        box = min(lefts), min(tops), max(rights), max(bottoms)
        if simple and len(inks) == len(text):
            clusters, boxes = tuple(text), tuple(inks.values())
        else:
            clusters, boxes = _clusters(text, pens, inks, box, upright)
        return Shaped(text, face, tuple(glyphs), clusters, boxes, box, pen, right_to_left, upright)


def _clusters(
    text: str, pens: dict[int, float], inks: dict[int, Box], whole: Box, upright: bool
) -> tuple[tuple[str, ...], tuple[Box, ...]]:
    """Cut only where both the font and Unicode allow, so conjuncts and marks stay whole."""
    starts = [match.start() for match in _GRAPHEME.finditer(text) if match.start() in pens]
    starts[0] = 0
    merged: dict[int, Box] = {}
    for cluster, ink in inks.items():
        start = starts[bisect(starts, cluster) - 1]
        merged[start] = _union(merged[start], ink) if start in merged else ink

    def gap(start: int) -> Box:
        """A space has no ink, so it gets its stretch of the line."""
        low, high = whole[upright], whole[2 + upright]
        begin = min(max(pens.get(start, low), low), high)
        end = min([high, *(pen for pen in pens.values() if pen > begin)])
        return (whole[0], begin, whole[2], end) if upright else (begin, whole[1], end, whole[3])

    texts = tuple(text[a:b] for a, b in pairwise([*starts, len(text)]))
    return texts, tuple(merged.get(start) or gap(start) for start in starts)
