"""Letters with one lit edge and one dark edge, as if raised or cut."""

from typing import Annotated, NamedTuple

import cv2

from synthtext_kit.core.seeding import Draws
from synthtext_kit.core.settings import within
from synthtext_kit.effects.kinds import Coat, Effect, Lettering, add_pattern, shifted


class Emboss(NamedTuple):
    right: int
    down: int
    strength: float
    reach: float = 0.0

    def apply(self, coat: Coat) -> None:
        lit, dark = (shifted(coat.ink, way * self.right, way * self.down) for way in (-1, 1))
        relief = cv2.blur(cv2.addWeighted(lit, 0.5, dark, -0.5, 128), (3, 3))
        add_pattern(coat.picture(), relief, self.strength)


class EmbossSettings(Effect):
    """Raised and engraved letters."""

    strength: Annotated[tuple[float, float], within(0, 255)] = (40, 120)
    """Grey levels that an edge gains or loses."""

    def draw(self, draws: Draws, subject: Lettering) -> Emboss | None:
        if subject.size < 20:
            return None
        bevel = max(round(subject.size * draws.uniform(0.012, 0.035)), 1)
        right, down = bevel * draws.integer(-1, 1), bevel * draws.choice((-1, 1))
        return Emboss(right, down, draws.uniform(*self.strength) / 128)
