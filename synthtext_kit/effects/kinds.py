"""What an effect is: settings that draw a step, and a step that changes pixels."""

from functools import cache
from typing import Any, NamedTuple, Protocol

import cv2
import numpy as np

from synthtext_kit.core.images import Pixels
from synthtext_kit.core.seeding import Draws
from synthtext_kit.core.settings import Settings, Share
from synthtext_kit.effects.colours import Colour


@cache
def square(reach: int) -> Pixels:
    """The kernel that grows a mask by `reach` pixels."""
    return np.ones((2 * reach + 1,) * 2, np.uint8)


@cache
def _disc(radius: int) -> Pixels:
    return cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (2 * radius + 1,) * 2)


def blend(canvas: Pixels, mask: Pixels, fill: Colour | Pixels, opacity: float = 1.0) -> None:
    """Lay a colour or a picture over `canvas`, as much as `mask` (0 to 255) says."""
    # Whole-array 8-bit passes: OpenCV's scalar and float paths are ten times slower.
    cover, scale = cv2.cvtColor(mask, cv2.COLOR_GRAY2RGB), opacity / 255
    cv2.subtract(canvas, cv2.multiply(canvas, cover, scale=scale), canvas)
    if isinstance(fill, tuple):
        red, green, blue = fill
        matrix = np.array((red * scale, 0, 0, green * scale, 0, 0, blue * scale, 0, 0), np.float32)
        cv2.add(canvas, cv2.transform(cover, matrix.reshape(3, 3), cover), canvas)
    else:
        cv2.add(canvas, cv2.multiply(fill, cover, cover, scale), canvas)


def add_pattern(pixels: Pixels, pattern: Pixels, weight: float) -> Pixels:
    """Add, in place, `weight` times what a grey or RGB `pattern` differs from 128."""
    if pattern.ndim == 2:
        pattern = cv2.cvtColor(pattern, cv2.COLOR_GRAY2RGB)
    return cv2.addWeighted(pixels, 1.0, pattern, weight, -128 * weight, pixels)


def shifted(mask: Pixels, right: int, down: int) -> Pixels:
    """A mask moved by whole pixels."""
    x, y = abs(right), abs(down)
    padded = cv2.copyMakeBorder(mask, y, y, x, x, cv2.BORDER_CONSTANT)
    return padded[y - down :, x - right :][: mask.shape[0], : mask.shape[1]]


class Coat:
    """A line of text on its way onto `canvas`, the part of the image around it."""

    __slots__ = ("canvas", "fill", "footprint", "grown", "ink", "laid", "opacity", "shadow")

    def __init__(self, canvas: Pixels, ink: Pixels, colour: Colour, opacity: float) -> None:
        self.canvas, self.ink, self.opacity = canvas, ink, opacity
        self.fill: Colour | Pixels = colour
        # The ink with its outline, and the pixels by which that outline widens it.
        self.footprint, self.grown = ink, 0
        self.shadow: Pixels | None = None
        self.laid = False

    def grow(self, pixels: int) -> None:
        self.footprint, self.grown = cv2.dilate(self.footprint, _disc(pixels)), self.grown + pixels

    def picture(self) -> Pixels:
        """The fill as pixels, for a step to change in place."""
        if isinstance(self.fill, tuple):
            pixels = np.empty(self.canvas.shape, np.uint8)
            self.fill = cv2.rectangle(pixels, (0, 0), self.ink.shape[::-1], self.fill, -1)
        return self.fill  # type: ignore[return-value]

    def lay(self) -> None:
        """Put the ink on the canvas, once."""
        if not self.laid:
            blend(self.canvas, self.ink, self.fill, self.opacity)
            self.laid = True


class PaintStep(Protocol):
    """One that widens the ink also has `growth`: by how many pixels."""

    @property
    def reach(self) -> float:
        """How many pixels beyond the ink it touches."""

    def apply(self, coat: Coat) -> None: ...


class CameraStep(Protocol):
    """One that blurs also has `smear`: the deviation in pixels of a like Gaussian blur."""

    def apply(self, pixels: Pixels) -> Pixels:
        """It may work in place. It never moves anything, so labels stay as they are."""


class Lettering(NamedTuple):
    """What a paint effect is drawn for. `size` is the em in pixels."""

    size: float
    colour: Colour
    ground: Colour


class Frame(NamedTuple):
    """What a camera effect is drawn for. Blurs scale with `zoom`, which is 1 at 640 × 480."""

    width: int
    height: int
    zoom: float


class Effect(Settings):
    """The recipe section of one effect."""

    chance: Share
    """Share of the images, or for paint of the signs, that get this effect."""

    def draw(self, draws: Draws, subject: Any) -> Any:
        """The step for a `Lettering` or a `Frame`; None if it does not suit."""
        raise NotImplementedError
