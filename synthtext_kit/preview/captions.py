"""Captions in any script that the default fonts draw."""

import math
from functools import cache, lru_cache
from unicodedata import category, normalize

import numpy as np
import uharfbuzz as hb

from synthtext_kit.assets.fonts import FontSettings, load_fonts
from synthtext_kit.assets.itemizing import itemize
from synthtext_kit.core.images import Pixels

_FAMILY = "Fira Sans"
"""It tells I from l and O from 0."""
_LONGEST = 200


@cache
def _plainest_first() -> list[int]:
    faces = load_fonts(FontSettings()).faces
    ranks = [
        (face.style != "sans", face.italic, abs(face.weight - 400), face.family != _FAMILY)
        for face in faces
    ]
    return sorted(range(len(faces)), key=ranks.__getitem__)


@lru_cache(maxsize=256)
def caption(text: str, size: int) -> Pixels | None:
    """The ink of one line at `size` pixels to the em, 1.5 ems high; None if no font draws it.

    Of an overlong text, only the start is drawn, with an ellipsis.
    """
    text = normalize("NFC", " ".join(text.split()))
    text = text if len(text) <= _LONGEST else text[:_LONGEST] + "…"
    fonts, draw, pen = load_fonts(FontSettings()), hb.RasterDraw(), size / 4
    placed = []
    for piece in itemize(text) if text else ():
        run = text[piece.start : piece.end]
        covering = fonts.covering(run)
        # A private-use character means something else in every font.
        if not covering or "Co" in map(category, run):
            return None
        font = fonts.open(next(face for face in _plainest_first() if covering >> face & 1))
        scale = size / font.face.upem
        buffer = hb.Buffer()
        buffer.add_str(run)
        buffer.direction = "rtl" if piece.level % 2 else "ltr"
        buffer.guess_segment_properties()
        hb.shape(font, buffer)
        for glyph, at in zip(buffer.glyph_infos, buffer.glyph_positions, strict=True):
            place = pen + at.x_offset * scale, 1.1 * size - at.y_offset * scale
            placed.append((font, glyph.codepoint, (scale, 0, 0, -scale, *place)))
            pen += at.x_advance * scale
    if not placed or not all(glyph for _, glyph, _ in placed):
        return None
    width, height = math.ceil(pen + size / 4), round(1.5 * size)
    draw.extents = hb.RasterExtents(0, 0, width, height, width)
    for font, glyph, draw.transform in placed:
        draw.draw_glyph(font, glyph)
    return np.frombuffer(draw.render().buffer, np.uint8).reshape(height, -1)[:, :width].copy()
