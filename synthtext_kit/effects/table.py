"""Every effect, in the order in which it is applied, with its default chance."""

from collections.abc import Mapping
from pkgutil import resolve_name
from typing import Any

from pydantic import create_model

from synthtext_kit.core.seeding import Draws
from synthtext_kit.core.settings import Settings
from synthtext_kit.effects.kinds import Effect


def _effects(chances: dict[str, float]) -> dict[str, Effect]:
    """The effect `glare` is the class `GlareSettings` in glare.py."""
    return {
        name: resolve_name(f"{__package__}.{name}:{name.title()}Settings")(chance=chance)
        for name, chance in chances.items()
    }


PAINT: dict[str, Effect] = _effects(
    {
        "thicken": 0.15,
        "wear": 0.1,
        "shadow": 0.18,
        "outline": 0.13,
        "gradient": 0.14,
        "texture": 0.14,
        "emboss": 0.16,
    }
)
CAMERA: dict[str, Effect] = _effects(
    {
        "roughness": 0.35,
        "light": 0.7,
        "shade": 0.15,
        "glare": 0.3,
        "tone": 0.8,
        "defocus": 0.5,
        "motion": 0.08,
        "resolution": 0.15,
        "sharpen": 0.25,
        "noise": 0.6,
        "jpeg": 0.07,
    }
)


def _section(name: str, summary: str, effects: Mapping[str, Effect]) -> Any:
    fields: dict[str, Any] = {key: (type(effect), effect) for key, effect in effects.items()}
    return create_model(name, __base__=Settings, __doc__=summary, __module__=__name__, **fields)


PaintSettings = _section("PaintSettings", "Effects on the letters.", PAINT)
CameraSettings = _section("CameraSettings", "Effects on the whole image.", CAMERA)


def with_changes(section: Any, **changes: dict[str, Any]) -> Any:
    """A section whose defaults differ, for a preset."""
    defaults = section()
    changed = {name: getattr(defaults, name).model_copy(update=v) for name, v in changes.items()}
    return defaults.model_copy(update=changed)


def draw_steps(section: Settings, draws: Draws, subject: Any) -> tuple[Any, ...]:
    """The steps of the effects whose chance comes up. No effect's settings move another's draws."""
    steps = [
        effect.draw(draws.stage(name), subject)
        for name, effect in vars(section).items()
        if draws.random() < effect.chance
    ]
    return tuple([step for step in steps if step is not None])
