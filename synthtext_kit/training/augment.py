"""Random changes of shape and colour under which text stays text."""

import numpy as np
import torch
from numpy.typing import NDArray

from synthtext_kit.models.devices import send

_LUMA = np.array([0.299, 0.587, 0.114])


def shape_changes(generator: np.random.Generator, count: int) -> NDArray:
    """(count, 2, 2) turns, shears and stretches that keep area. Most are slight."""
    spread = generator.choice([0.0, 0.06, 0.35], count, p=[0.4, 0.45, 0.15])
    angle = generator.normal(0, 1, count) * spread
    stretch, shear = np.exp(generator.normal(0, 0.12, count)), generator.normal(0, 0.04, count)
    cos, sin = np.cos(angle), np.sin(angle)
    turns = np.array([[cos, -sin], [sin, cos]]).transpose(2, 0, 1)
    return turns @ np.array([[stretch, shear], [0 * shear, 1 / stretch]]).transpose(2, 0, 1)


def colour_changes(generator: np.random.Generator, count: int) -> NDArray:
    """(count, 3, 4) changes of hue, saturation, white balance, contrast and brightness."""
    orders = generator.permuted(np.tile(np.arange(3), (count, 1)), axis=1)
    orders[generator.random(count) < 0.5] = np.arange(3)
    saturation = generator.uniform(0.1, 1.3, (count, 1, 1))
    mix = np.eye(3)[orders] * saturation + _LUMA * (1 - saturation)
    contrast = np.exp(generator.uniform(np.log(0.35), np.log(1.35), (count, 1, 1)))
    contrast[generator.random(count) < 0.15] *= -1
    mix *= contrast * np.exp(generator.normal(0, 0.06, (count, 3, 1)))
    middle = 128 + generator.normal(0, 1, (count, 1, 1)) * (45 - 28 * np.abs(contrast))
    middle = middle + generator.normal(0, 5, (count, 3, 1))
    return np.concatenate([mix, middle - 128 * mix.sum(2, keepdims=True)], axis=2)


def add_reflections(
    generator: np.random.Generator, pixels: torch.Tensor, clear: torch.Tensor, share: float
) -> None:
    """Lay faint copies of the squares that are `clear` of text over a share of (n, 3, y, x)."""
    count = len(pixels)
    lots = send(generator.random((3, count), np.float32), pixels.device)
    # Choosing by index, not by mask, spares a GPU a wait.
    chosen = clear.float().argsort(descending=True, stable=True)[(lots[0] * clear.sum()).long()]
    some = pixels[:, :, ::4, ::4]
    means = some.mean((2, 3), keepdim=True)
    spread = (some - means).square().mean((1, 2, 3)).sqrt()
    weight = 0.6 * lots[1] * (spread + 5) / (spread[chosen] + 10)
    weight *= (lots[2] < share) & clear[chosen]
    pixels.addcmul_(pixels[chosen].sub_(means[chosen]), weight[:, None, None, None]).clamp_(0, 255)
