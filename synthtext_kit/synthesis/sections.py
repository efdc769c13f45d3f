"""What the recipes of all presets share."""

import json
import re
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, Self

from pydantic import AfterValidator, Field, model_validator

from synthtext_kit.assets.fonts import FontSettings
from synthtext_kit.assets.text import TextSettings
from synthtext_kit.core.seeding import Draws
from synthtext_kit.core.settings import Settings
from synthtext_kit.synthesis.backgrounds import BackgroundSettings
from synthtext_kit.synthesis.plan import Plan

if TYPE_CHECKING:
    from synthtext_kit.synthesis.kit import Kit

SIDES = 32, 5000
_SHARD_PIXELS = 400_000_000
"""Keeps a shard under 500 MB: even a noisy JPEG takes about a byte a pixel."""


def _checked_size(size: str) -> str:
    if size.lower() == "native":
        return "native"
    match = re.fullmatch(r"\s*(\d{1,9})\s*[xX×]\s*(\d{1,9})\s*", size)
    if not match or not all(SIDES[0] <= int(side) <= SIDES[1] for side in match.groups()):
        raise ValueError(f"it must be native or like 640x480, each side {SIDES[0]} to {SIDES[1]}")
    return f"{int(match[1])}x{int(match[2])}"


class ImageSettings(Settings):
    """How images are stored."""

    quality: int = Field(default=90, ge=30, le=100)
    """JPEG quality."""


class SceneSettings(ImageSettings):
    """How large scenes are, and how they are stored."""

    size: Annotated[str, AfterValidator(_checked_size)] = "640x480"
    """Width x height in pixels, or "native" for each background photo's own size."""
    masks: bool = False
    """Whether to store the ink mask of each scene."""


class Recipe(Settings):
    """Everything but the seed that decides what a row holds."""

    view: ClassVar[str]
    together: ClassVar[int] = 1
    """Rows that are made at once. It changes the speed alone."""
    preset: str
    """The preset whose defaults fill in the keys that a recipe leaves out."""
    image: ImageSettings = ImageSettings()
    fonts: FontSettings = FontSettings()
    text: TextSettings = TextSettings()
    backgrounds: BackgroundSettings = BackgroundSettings()

    @property
    def frame(self) -> tuple[int, int] | None:
        """The (width, height) that backgrounds must cover; None for their own size."""
        return 640, 480

    @property
    def masks(self) -> bool:
        return False

    @property
    def shard_rows(self) -> int:
        return 4096

    def plans(self, kit: "Kit", rows: Sequence[tuple[Draws, int]]) -> list[Plan]:
        """The plans of some rows, each given by its draws and its index."""
        raise NotImplementedError

    def public(self) -> dict[str, Any]:
        """Plain data with no local path, for the manifest."""
        return json.loads(json.dumps(self.model_dump(), default=lambda _path: None))

    def local_paths(self) -> dict[str, Any]:
        """The options of `load_recipe` that put the paths back into the public recipe."""
        paths: dict[str, Path | list[Path] | None] = {
            "fonts": self.fonts.folder,
            "backgrounds": self.backgrounds.folder,
            "words": [source.file for source in self.text.sources if source.file],
        }
        return json.loads(json.dumps({k: v for k, v in paths.items() if v}, default=str))


class SceneRecipe(Recipe):
    """A recipe for whole scenes."""

    view = "scenes"
    image: SceneSettings = SceneSettings()

    @model_validator(mode="after")
    def _native_needs_photos(self) -> Self:
        if self.frame is None and not (self.backgrounds.folder or self.backgrounds.hub):
            raise ValueError("the size `native` is a photo's own, so it needs --backgrounds")
        return self

    @property
    def frame(self) -> tuple[int, int] | None:
        width, _, height = self.image.size.partition("x")
        return (int(width), int(height)) if height else None

    @property
    def masks(self) -> bool:
        return self.image.masks

    @property
    def shard_rows(self) -> int:
        width, height = self.frame or (SIDES[1], SIDES[1])
        return min(256, _SHARD_PIXELS // (width * height))

    def plan(self, kit: "Kit", draws: Draws, index: int) -> Plan:
        """The plan of scene `index`, from that scene's `draws`."""
        raise NotImplementedError

    def plans(self, kit: "Kit", rows: Sequence[tuple[Draws, int]]) -> list[Plan]:
        return [self.plan(kit, draws, index) for draws, index in rows]
