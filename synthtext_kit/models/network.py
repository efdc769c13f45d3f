"""What every network says about itself."""

from dataclasses import dataclass
from typing import Any, Literal

import torch
from torch import nn

from synthtext_kit.core.grid import PYRAMID_GROWTH
from synthtext_kit.models.schedule import Schedule


class Network(nn.Module):
    """`forward` takes (n, channels, height, width) floats from 0 to 255; colour is RGB."""

    kind: str
    """The key of its task: how it is fed, trained and scored."""
    schedule: Schedule
    real_schedule: Schedule | None = None
    """On imported photos, where that differs."""
    tuning_schedule: Schedule | None = None
    """From trained weights, where that differs."""

    name: str
    options: dict[str, Any]
    """Its name in the table and its constructor's arguments. `build` sets both."""

    @property
    def device(self) -> torch.device:
        return next(self.parameters()).device


@dataclass(frozen=True)
class Crops:
    """The squares that a fully convolutional network learns from."""

    size: int
    """Pixels, after resizing."""
    span: tuple[float, float]
    """The smallest and largest side, as shares of the scene's short side."""
    augment: bool = False
    """Turn, stretch and recolour them, and spread their sides evenly in log scale."""
    on_text: float = 0.0
    """The share of them that is placed on a word."""
    reflected: float = 0.0
    """The share of them over which another is laid, as if reflected in glass."""


@dataclass(frozen=True)
class Pyramid:
    """How windows are laid over a photo and combined. The defaults are the published ones."""

    across: float = 10
    """Windows of the first scale that fit the photo's width."""
    scales: int = 3
    growth: float = PYRAMID_GROWTH
    """The ratio of each scale's side to the last."""
    strides: int = 2
    """Steps to the side of a window."""
    focus: int | None = None
    """A window's score goes to this many steps across its middle, not to all of it."""
    combine: Literal["vote", "mean"] = "vote"
    """Text is where most scales reach the threshold, or where their mean does."""
    threshold: float = 0.5


class WindowNetwork(Network):
    """Gives (n, 2) logits of not_text and text for windows of `side` pixels."""

    kind = "windows"
    side: int
    pyramid = Pyramid()


class SlidingNetwork(WindowNetwork):
    """A window network with no padding, so that overlapping windows can share their work."""

    stride: int
    crops: Crops
    text_weight = 1.0
    """How much more a text window counts in the loss, since they are rarer."""

    def slide(self, pixels: torch.Tensor) -> torch.Tensor:
        """(n, 2, rows, columns) logits of the windows at every `stride` pixels."""
        raise NotImplementedError

    def forward(self, pixels: torch.Tensor) -> torch.Tensor:
        return self.slide(pixels).flatten(1)


class PixelNetwork(Network):
    """Gives (n, maps, height / stride, width / stride) logits: text, then word cores if any."""

    kind = "pixels"
    stride: int
    multiple: int
    """What the sides of its input are multiples of."""
    crops: Crops
    cores = False
    """Whether it has the second map, which parts words that touch."""
    threshold = 0.5
    scoring_width: int | None = None
    """Photos and their labels are resized to this before they are scored."""

    def zooms(self, width: int, height: int) -> tuple[float, ...]:
        """The factors by which a photo is resized for it. Their maps are averaged."""
        raise NotImplementedError
