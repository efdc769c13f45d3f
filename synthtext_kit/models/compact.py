"""A small window classifier that trains in minutes on two cores."""

import torch
from torch import nn

from synthtext_kit.models.layers import Centre, conv_block
from synthtext_kit.models.network import Crops, Pyramid, SlidingNetwork
from synthtext_kit.models.schedule import Schedule


class _Edges(nn.Module):
    """The logarithm of how strong each kind of edge is.

    It is the same for dark on light as for light on dark, and at any brightness. A network that
    need not learn that learns faster, and leans less on the colours of synthetic data.
    """

    def __init__(self, width: int) -> None:
        super().__init__()
        self.filters = nn.Conv2d(3, width, 4, bias=False)
        self.norm = nn.BatchNorm2d(width)

    def forward(self, pixels: torch.Tensor) -> torch.Tensor:
        weight = self.filters.weight
        edges = nn.functional.conv2d(pixels, weight - weight.mean((2, 3), keepdim=True), stride=2)
        return self.norm(edges.abs().log1p())


class Compact(SlidingNetwork):
    """Its receptive field is exactly one window, so it never sees what lies around it."""

    side, stride = 32, 8
    crops = Crops(80, (0.11, 0.5), augment=True, on_text=0.4, reflected=0.5)
    text_weight = 2.5
    pyramid = Pyramid(across=21, growth=1.5, strides=4, combine="mean", threshold=0.62)
    schedule = Schedule(5000, 36, 0.009, "muon", "linear", weight_decay=0.1)
    real_schedule = Schedule(1500, 36, 0.009, "muon", "linear", weight_decay=0.1)
    tuning_schedule = Schedule(1500, 36, 0.0008, "muon", "linear", weight_decay=0.1)

    def __init__(self, widths: tuple[int, ...] = (24, 48, 64, 96, 128, 128)) -> None:
        super().__init__()
        shapes = ((3, 2), (3, 1), (3, 2), (2, 1), (1, 1))
        self.layers = nn.Sequential(
            Centre(gain=1 / 8),
            _Edges(widths[0]),
            *(
                conv_block(before, width, stride, size=size, pad=False)
                for before, width, (size, stride) in zip(widths, widths[1:], shapes, strict=False)
            ),
            nn.Conv2d(widths[-1], 2, 1),
        )

    def slide(self, pixels: torch.Tensor) -> torch.Tensor:
        return self.layers(pixels)
