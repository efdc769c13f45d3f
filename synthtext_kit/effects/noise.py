"""The grain of a sensor."""

from typing import Annotated, NamedTuple

from synthtext_kit.core.images import Pixels
from synthtext_kit.core.seeding import Draws
from synthtext_kit.core.settings import within
from synthtext_kit.effects.banks import GRAIN, Spot, grain, piece
from synthtext_kit.effects.kinds import Effect, Frame, add_pattern


class Noise(NamedTuple):
    deviation: float
    spot: Spot

    def apply(self, pixels: Pixels) -> Pixels:
        noise = piece(grain(), self.spot, *pixels.shape[1::-1])
        return add_pattern(pixels, noise, self.deviation / GRAIN)


class NoiseSettings(Effect):
    """Sensor noise."""

    deviation: Annotated[tuple[float, float], within(0.1, 40)] = (1, 7)
    """Grey levels."""

    def draw(self, draws: Draws, subject: Frame) -> Noise:
        return Noise(draws.log_uniform(*self.deviation), (draws.random(), draws.random()))
