"""The default backgrounds: text-free pictures of materials, painted on first use."""

import tomllib
from functools import cache, lru_cache
from itertools import accumulate

import cv2
import numpy as np

from synthtext_kit.assets.drawn_painters import PAINTERS, Material
from synthtext_kit.core.files import shipped
from synthtext_kit.core.images import Pixels
from synthtext_kit.core.manifest import Asset, digest
from synthtext_kit.core.noise import fractal_noise
from synthtext_kit.core.seeding import Draws

WIDTH, HEIGHT = 800, 600
VARIANTS = 8
"""Of each material. Pictures twice as wide come in a quarter as many, to bound the memory."""


@cache
def _grime(width: int, height: int) -> Pixels:
    field = fractal_noise(np.random.default_rng(2), width + 256, height + 256, height / 8, 0.85)
    return cv2.convertScaleAbs(field, alpha=32, beta=128)


class DrawnSet:
    """Every variant of every material, by index. `zoom` 2 doubles the sides, for large scenes."""

    def __init__(self, zoom: int) -> None:
        tables = tomllib.loads((shipped("backgrounds") / "drawn.toml").read_text("utf-8"))
        self.width, self.height = WIDTH * zoom, HEIGHT * zoom
        self._materials = {name: Material(**table) for name, table in tables.items()}
        self._entries = [(name, n) for name in tables for n in range(VARIANTS // zoom**2)]
        self.names = [f"{name} {variant}" for name, variant in self._entries]
        kinds = [self._materials[name] for name, _ in self._entries]
        self._weights = list(accumulate(kind.weight for kind in kinds))
        self._surfaces = list(accumulate(kind.weight * kind.surface for kind in kinds))
        self.asset = Asset(
            name="drawn backgrounds",
            sha256=digest(tables),
            count=len(self._entries),
            credit="Painted by synthkit; no photo was used.",
        )
        self.get = cache(self._paint)

    def choose(self, draws: Draws, surface: bool) -> int:
        return draws.weighted(self._surfaces if surface else self._weights)

    def _paint(self, index: int) -> Pixels:
        name, variant = self._entries[index]
        material, draws = self._materials[name], Draws("drawn", name, variant)
        if material.under:
            canvas = self.get(self._entries.index((material.under, variant))).copy()
        else:
            canvas = np.empty((self.height, self.width, 3), np.uint8)
        PAINTERS[material.painter](canvas, material, draws)
        canvas = cv2.GaussianBlur(canvas, (3, 3), 0.6)
        dirt = _grime(self.width, self.height)[draws.integer(0, 253) :, draws.integer(0, 255) :]
        strength = 4 * material.grime * draws.uniform(0.5, 1.4)
        # Grime less the same grime a little lower down looks like bumps that are lit from above.
        bumps = 4 * material.bumps * draws.uniform(0.3, 1.4)
        dirt, lower = (dirt[top : top + self.height, : self.width] for top in (0, 2))
        gain = cv2.addWeighted(dirt, strength + bumps, lower, -bumps, 128 * (1 - strength))
        canvas = cv2.multiply(canvas, cv2.cvtColor(gain, cv2.COLOR_GRAY2RGB), canvas, 1 / 128)
        if blur := int(draws.uniform(*material.blur) * self.height):
            canvas = cv2.stackBlur(canvas, (2 * blur + 1,) * 2)
        canvas.flags.writeable = False
        return canvas


@lru_cache(maxsize=1)
def load_drawn(zoom: int) -> DrawnSet:
    return DrawnSet(zoom)
