"""Whether a Latin glyph looks like the character that it stands for."""

import functools

import cv2
import numpy as np
import uharfbuzz as hb
from numpy.typing import NDArray
from PIL import ImageFont

Shape = NDArray[np.float32]
"""Blurred ink on a 10 x 10 grid, as a unit vector: the dot product of two is their correlation."""

# Upright, italic, handwritten and copperplate letters; then those drawn as hollow outlines.
_READINGS = (
    (0, False),
    (0.15, False),
    (0.3, False),
    (0.5, False),
    (0.8, False),
    (0, True),
    (0.25, True),
)


@functools.lru_cache(64)
def shape_of(font: hb.Font, glyph: int, slant: float, filled: bool) -> Shape:
    """The shape of a glyph once `slant` is taken out of it and, if `filled`, its holes too."""
    draw, scale = hb.RasterDraw(), 64 / font.face.upem
    draw.transform = (scale, 0, slant * -scale, -scale, 0, 0)
    draw.draw_glyph(font, glyph)
    image = draw.render()
    if image is None or not image.buffer:
        return np.zeros(100, np.float32)
    return _shape(np.frombuffer(image.buffer, np.uint8).reshape(image.extents.height, -1), filled)


@functools.cache
def model_of(character: str, filled: bool = False) -> Shape:
    """The shape of an ASCII character in the plain sans that Pillow carries."""
    mask = ImageFont.load_default(48).getmask(character)
    return _shape(np.array(mask, np.uint8).reshape(mask.size[::-1]), filled)


def looks_right(font: hb.Font, glyphs: dict[str, int], group: str, least: float) -> bool:
    """Whether, in `least` of the pairs, a glyph is more like its own character than the other.

    Text fonts come near 1. Pictures or bars in the places of letters come near 0.5.
    """
    present = [character for character in group if character in glyphs]
    for slant, filled in _READINGS if len(present) > 1 else ():
        shapes = np.stack([shape_of(font, glyphs[c], slant, filled) for c in present])
        match = shapes @ np.stack([model_of(c, filled) for c in present]).T
        match -= match.mean(axis=0)
        if (match < match.diagonal()[:, None]).sum() >= least * (match.size - len(present)):
            return True
    return False


def _shape(ink: NDArray[np.uint8], filled: bool) -> Shape:
    left, top, width, height = cv2.boundingRect(ink)
    ink = ink[top : top + max(height, 1), left : left + max(width, 1)].copy()
    if filled:
        outlines, _ = cv2.findContours(ink >> 5, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
        cv2.drawContours(ink, outlines, -1, 255, cv2.FILLED)
    small = cv2.resize(ink.astype(np.float32), (10, 10), interpolation=cv2.INTER_AREA)
    soft = cv2.GaussianBlur(small, (3, 3), 0).ravel()
    soft -= np.add.reduce(soft) / soft.size
    return soft / (np.sqrt(soft.dot(soft)) + 1e-6)
