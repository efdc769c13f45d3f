"""Noise made once in each process, from which effects cut the piece that they need."""

from functools import cache

import cv2
import numpy as np

from synthtext_kit.core.images import Pixels
from synthtext_kit.core.noise import fractal_noise

SIDE = 768
GRAIN = 24
RELIEFS = 3
Spot = tuple[float, float]
"""Where in a bank a piece starts, as shares of the room that the bank leaves."""


def piece(bank: Pixels, spot: Spot, width: int, height: int) -> Pixels:
    """(height, width) of `bank`, tiled where it is too small."""
    if width > SIDE or height > SIDE:
        bank = cv2.copyMakeBorder(bank, 0, height, 0, width, cv2.BORDER_WRAP)
    left, top = int(spot[0] * (bank.shape[1] - width)), int(spot[1] * (bank.shape[0] - height))
    return bank[top : top + height, left : left + width]


@cache
def mottle() -> Pixels:
    """Grey blotches of every size, about 128 with a deviation of 40."""
    noise = fractal_noise(np.random.default_rng(0), SIDE, SIDE, coarsest=48, roughness=0.9)
    return np.clip(128 + 40 * noise, 0, 255).astype(np.uint8)


@cache
def grain() -> Pixels:
    """RGB sensor noise about 128 with a deviation of `GRAIN`, mostly in brightness."""
    rng = np.random.default_rng(1)
    colour = cv2.resize(rng.standard_normal((SIDE // 3, SIDE // 3, 3), np.float32), (SIDE, SIDE))
    noise = 0.9 * rng.standard_normal((SIDE, SIDE, 1), np.float32) + 0.6 * colour
    return cv2.convertScaleAbs(noise, alpha=GRAIN, beta=128)


@cache
def relief(kind: int) -> Pixels:
    """Grey bumps lit from one side, about 128 with a deviation of `GRAIN`.

    The kinds are matt, glinting and pitted.
    """
    rng = np.random.default_rng(kind)
    heights = fractal_noise(rng, SIDE, SIDE + 1, coarsest=16, roughness=0.85)
    light = np.diff(heights, axis=0) * 2 + heights[1:] / 3
    light += (0, 1, -1)[kind] * light.clip(0) ** 3
    light = (light - light.mean()) / light.std()
    return np.clip(128 + GRAIN * light, 0, 255).astype(np.uint8)
