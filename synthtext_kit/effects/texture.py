"""Letters made of a blotchy material."""

from typing import Annotated, NamedTuple

from synthtext_kit.core.seeding import Draws
from synthtext_kit.core.settings import within
from synthtext_kit.effects.banks import Spot, mottle, piece
from synthtext_kit.effects.colours import luma
from synthtext_kit.effects.kinds import Coat, Effect, Lettering, add_pattern


class Texture(NamedTuple):
    strength: float
    spot: Spot
    reach: float = 0.0

    def apply(self, coat: Coat) -> None:
        blotches = piece(mottle(), self.spot, *coat.ink.shape[::-1])
        add_pattern(coat.picture(), blotches, self.strength)


class TextureSettings(Effect):
    """Blotchy letters."""

    strength: Annotated[tuple[float, float], within(0, 0.5)] = (0.08, 0.25)
    """Deviation of the blotches, as a share of the contrast with the ground."""

    def draw(self, draws: Draws, subject: Lettering) -> Texture:
        contrast = abs(luma(subject.colour) - luma(subject.ground))
        strength = draws.uniform(*self.strength) * contrast / 40
        return Texture(strength, (draws.random(), draws.random()))
