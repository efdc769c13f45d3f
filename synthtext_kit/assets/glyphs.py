"""Which characters a font truly draws. Its character map alone claims too much."""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable
from statistics import median

import numpy as np
import uharfbuzz as hb
from fontTools import unicodedata as ucd
from numpy.typing import NDArray

from synthtext_kit.assets.likeness import model_of, shape_of

Boxes = dict[int, hb.GlyphExtents]

SPACES = " \xa0\u2002\u2003\u2004\u2005\u2006\u2007\u2008\u2009\u200a\u202f\u205f\u3000"
_CONJUNCT_SCRIPTS = {"Deva", "Beng", "Guru", "Gujr", "Orya", "Taml", "Telu", "Knda", "Mlym"}
_CONJUNCT_SCRIPTS |= {"Sinh", "Khmr", "Mymr", "Tibt"}
_SIDE = 20
_TWO_SHAPES = "abdeghnqrt"
"""Letters whose capital has another shape than the small letter."""


class Measured:
    """What is known of some outlines so far: each glyph's box, and a hash of its silhouette."""

    def __init__(self) -> None:
        self.boxes: Boxes = {}
        self.inks: dict[int, int] = {}


def silhouette(font: hb.Font, glyph: int) -> NDArray[np.uint8]:
    """The glyph's ink, stretched to fill a small square. Rows run upwards."""
    left, top, width, depth = font.get_glyph_extents(glyph) or (0, 0, 0, 0)
    across, up = _SIDE / max(width, 1), _SIDE / max(-depth, 1)
    draw = hb.RasterDraw()
    draw.transform = (across, 0, 0, up, -left * across, -(top + depth) * up)
    draw.extents = hb.RasterExtents(0, 0, _SIDE, _SIDE, _SIDE)
    draw.draw_glyph(font, glyph)
    return np.frombuffer(draw.render().buffer, np.uint8).reshape(_SIDE, _SIDE)


def shaped(font: hb.Font, text: str) -> hb.Buffer:
    buffer = hb.Buffer()
    buffer.add_str(text)
    buffer.guess_segment_properties()
    hb.shape(font, buffer)
    return buffer


def drawn_characters(font: hb.Font, measured: Measured) -> tuple[dict[str, int], bool]:
    """The glyph of each character that looks like itself, and whether there are only capitals."""
    glyphs = _inked(font, measured.boxes)
    for character in _stand_ins(font, glyphs, measured):
        del glyphs[character]
    capitals_only, wrong_case = _wrong_case(font, glyphs, measured.boxes)
    unshaped = _unshaped_scripts(font, glyphs)
    glyphs = {
        character: glyph
        for character, glyph in glyphs.items()
        if character not in wrong_case and not (unshaped and ucd.script(character) in unshaped)
    }
    for space in SPACES:
        glyph = shaped(font, space).glyph_infos[0].codepoint
        if not any((font.get_glyph_extents(glyph) or (0, 0, 0, 0))[2:]):
            glyphs[space] = glyph
    return glyphs, capitals_only


def _inked(font: hb.Font, boxes: Boxes) -> dict[str, int]:
    face, glyphs = font.face, {}
    coloured = face.has_color_layers or face.has_color_paint
    boxes[0] = font.get_glyph_extents(0)
    for code in face.unicodes:
        glyph = font.get_nominal_glyph(code) if code < 0x110000 else None
        if not glyph or unicodedata.category(chr(code)) in ("Cc", "Cs", "Zs", "Zl", "Zp"):
            continue
        if coloured and (face.glyph_has_color_paint(glyph) or face.get_glyph_color_layers(glyph)):
            continue
        box = boxes.get(glyph) or font.get_glyph_extents(glyph)
        if box and box.width and box.height:
            glyphs[chr(code)], boxes[glyph] = glyph, box
    return glyphs


def _stand_ins(font: hb.Font, glyphs: dict[str, int], measured: Measured) -> set[str]:
    """Characters drawn as the missing-glyph box, as a filler, or without their accent."""
    same_box = defaultdict(list)
    for character, glyph in [("", 0), *glyphs.items()]:
        same_box[measured.boxes[glyph]].append((character, glyph))
    same_ink = defaultdict(list)
    for box, members in same_box.items():
        if len(members) > 1:
            for character, glyph in members:
                if glyph not in measured.inks:
                    measured.inks[glyph] = hash(silhouette(font, glyph).tobytes())
                same_ink[box, measured.inks[glyph]].append(character)
    wrong: set[str] = set()
    for characters in same_ink.values():
        if len(characters) == 1:
            continue
        if "" in characters or _is_crowd(characters):
            wrong.update(characters)
        else:
            wrong.update(c for c in characters if _bare(c) in characters)
    return wrong - {""}


def _is_crowd(characters: Iterable[str]) -> bool:
    """Whether these are too many to be honest twins, such as A and Alpha, or I and l."""
    distinct = {unicodedata.normalize("NFKC", c).upper()[0] for c in characters}
    scripts = Counter(
        ucd.script(c) for c in distinct if unicodedata.category(c) in ("Lu", "Ll", "Lo", "Nd", "Sc")
    )
    return len(distinct) >= 12 or max(scripts.values(), default=0) >= 5


def _bare(character: str) -> str | None:
    """The letter without its accent or stroke, if it has one."""
    parts = unicodedata.normalize("NFD", character)
    if len(parts) > 1:
        return parts[0]
    name, with_mark, _ = unicodedata.name(character, "").partition(" WITH ")
    try:
        return unicodedata.lookup(name) if with_mark and character.isalpha() else None
    except KeyError:
        return None


def _wrong_case(font: hb.Font, glyphs: dict[str, int], boxes: Boxes) -> tuple[bool, set[str]]:
    """Whether there are only capitals, and the letters that are drawn in the other case."""
    small = {c for c in glyphs if unicodedata.category(c) == "Ll"}
    capital = {c for c in glyphs if unicodedata.category(c) == "Lu"}
    as_capitals, as_small = _one_shape_for_both_cases(font, glyphs)
    if len(as_small) > len(_TWO_SHAPES) / 2:
        return False, capital
    # Small letters have ascenders. Capitals, large or small, are all of one height.
    tops = [[boxes[glyphs[c]].y_bearing for c in row if c in glyphs] for row in ("bdhkl", "aemnr")]
    level = all(tops) and median(tops[0]) <= 1.07 * median(tops[1])
    twins = {c for c in small if c != c.upper() and glyphs.get(c.upper()) == glyphs[c]}
    if level or len(as_capitals) > len(_TWO_SHAPES) / 2 or len(small - twins) < len(capital) / 10:
        return True, small
    if as_capitals:
        twins |= {c for c in small if unicodedata.normalize("NFD", c)[0] in as_capitals}
    return False, twins


def _one_shape_for_both_cases(font: hb.Font, glyphs: dict[str, int]) -> tuple[set[str], set[str]]:
    """Small letters that are drawn as capitals, and capitals that are drawn as small letters."""
    as_capitals, as_small = set(), set()
    for small, capital in zip(_TWO_SHAPES, _TWO_SHAPES.upper(), strict=True):
        if small in glyphs and capital in glyphs:
            shape = shape_of(font, glyphs[small], 0, False)
            if shape @ shape_of(font, glyphs[capital], 0, False) > 0.95:
                if shape @ model_of(capital) > shape @ model_of(small):
                    as_capitals.add(small)
                else:
                    as_small.add(capital)
    return as_capitals, as_small


def _unshaped_scripts(font: hb.Font, glyphs: dict[str, int]) -> set[str]:
    """Scripts whose letters the font has, but cannot join or stack."""
    tags = set(font.face.get_table_script_tags("GSUB"))
    unshaped = {
        script
        for script in _CONJUNCT_SCRIPTS
        & {ucd.script(c) for c in glyphs if "\u0900" <= c < "\u1800"}
        if not tags & set(ucd.ot_tags_from_script(script))
    }
    if "ب" in glyphs and shaped(font, "ببب").glyph_infos[1].codepoint == glyphs["ب"]:
        unshaped.add("Arab")
    return unshaped
