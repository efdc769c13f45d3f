"""A rough surface under both the letters and their ground: stone, cloth or hammered paint."""

from typing import Annotated, NamedTuple

import cv2

from synthtext_kit.core.images import Pixels
from synthtext_kit.core.seeding import Draws
from synthtext_kit.core.settings import within
from synthtext_kit.effects.banks import GRAIN, RELIEFS, Spot, piece, relief
from synthtext_kit.effects.kinds import Effect, Frame, add_pattern


class Roughness(NamedTuple):
    kind: int
    deviation: float
    stretch: tuple[float, float]
    spot: Spot

    def apply(self, pixels: Pixels) -> Pixels:
        size = pixels.shape[1::-1]
        across, down = (1 + int(side / by) for side, by in zip(size, self.stretch, strict=True))
        bumps = cv2.resize(piece(relief(self.kind), self.spot, across, down), size)
        return add_pattern(pixels, bumps, self.deviation / GRAIN)


class RoughnessSettings(Effect):
    """Rough and speckled surfaces."""

    deviation: Annotated[tuple[float, float], within(0.1, 40)] = (4, 22)
    """Grey levels."""

    def draw(self, draws: Draws, subject: Frame) -> Roughness:
        zoom = draws.log_uniform(0.9, 3) * max(subject.zoom, 1)
        grain = draws.choice((1, 1, 1, draws.log_uniform(1, 8)))
        stretch = (zoom * grain, zoom) if draws.chance(0.5) else (zoom, zoom * grain)
        kind, deviation = draws.integer(0, RELIEFS - 1), draws.log_uniform(*self.deviation)
        return Roughness(kind, deviation, stretch, (draws.random(), draws.random()))
