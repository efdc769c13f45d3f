"""Where generated rows come from: a preset, a recipe file, or a dataset that is to be remade."""

import json
from dataclasses import dataclass
from numbers import Integral
from pathlib import Path
from typing import Any

from synthtext_kit.core.errors import SynthkitError
from synthtext_kit.core.files import write_whole
from synthtext_kit.core.manifest import Manifest
from synthtext_kit.core.progress import log
from synthtext_kit.jobs.environment import difference, environment, identity
from synthtext_kit.store.folder import MANIFEST, PRIVATE, parse_manifest, read_manifest, sweep
from synthtext_kit.store.location import hub_url, locate
from synthtext_kit.synthesis.recipe import PRESETS, Recipe, load_recipe, recipe_toml
from synthtext_kit.synthesis.synthesizer import Synthesizer

LOCAL_PATHS = "paths.json"
"""Under `PRIVATE`: where this machine keeps the fonts, words and photos of the recipe."""
_ASSET_OPTIONS = {"fonts": "--fonts", "backgrounds": "--backgrounds"}


@dataclass(frozen=True)
class Origin:
    """`manifest` has the recipe, seed, assets and libraries. `source` is the dataset to remake."""

    synthesizer: Synthesizer
    manifest: Manifest
    source: Manifest | None = None

    @property
    def recipe(self) -> Recipe:
        return self.synthesizer.recipe


def _recipe_file(recipe: str | Path) -> Path:
    path = locate(recipe, ())
    if not hub_url(recipe) and not path.is_dir():
        return path
    read_manifest(path)
    return path / MANIFEST


def find_origin(
    preset: str | None,
    recipe: str | Path | Recipe | None,
    seed: int | None,
    options: dict[str, Any],
) -> Origin:
    """Load the recipe and its assets. A dataset whose rows cannot be remade here is refused."""
    source = None
    if isinstance(recipe, Recipe):
        if preset or any(value is not None for value in options.values()):
            raise SynthkitError("A `Recipe` is complete; give the other options to `load_recipe`.")
        loaded = recipe
    else:
        file = _recipe_file(recipe) if recipe else None
        loaded = load_recipe(preset, file, **options)
        source = parse_manifest(file) if file and file.suffix.lower() == ".json" else None
    if seed is None:
        seed = (source and source.seed) or 0
    if not isinstance(seed, Integral) or abs(seed) >= 2**63:
        raise SynthkitError(f"--seed is {seed!r}; it must be a whole number of at most 18 digits.")
    synthesizer = Synthesizer(loaded, int(seed))
    manifest = Manifest(
        recipe=loaded.public(), seed=int(seed), assets=synthesizer.assets, environment=environment()
    )
    if source:
        _check_remake(source, manifest, str(recipe))
    for note in synthesizer.notes:
        log.warning("%s", note)
    return Origin(synthesizer, manifest, source)


def _keeps(recipe: Any, recorded: Any) -> bool:
    """Whether no option changed a recorded value. A later version's new keys are no option."""
    if isinstance(recipe, dict) and isinstance(recorded, dict):
        return all(_keeps(recipe.get(key), value) for key, value in recorded.items())
    return recipe == recorded


def _check_remake(source: Manifest, here: Manifest, name: str) -> None:
    for kind, asset in source.assets.items():
        if asset.own and kind in _ASSET_OPTIONS and not here.assets[kind].own:
            raise SynthkitError(
                f"{name} was made with {asset.count:,} {kind} that are not synthkit's; say where "
                f"they are with {_ASSET_OPTIONS[kind]}."
            )
    same_rows = source.seed == here.seed and _keeps(here.recipe, source.recipe)
    if same_rows and (differs := difference(identity(source), identity(here), "here")):
        raise SynthkitError(
            f"The rows of {name} cannot be remade: {differs}; use the same assets and versions."
        )


def save_local_paths(root: Path, recipe: Recipe) -> None:
    sweep(root / PRIVATE, LOCAL_PATHS)
    write_whole(root / PRIVATE / LOCAL_PATHS, json.dumps(recipe.local_paths(), indent=1))


def local_paths(root: Path) -> dict[str, Any]:
    """The options that complete a dataset's recipe on the machine that made it."""
    try:
        return json.loads((root / PRIVATE / LOCAL_PATHS).read_bytes())
    except (FileNotFoundError, ValueError):
        return {}


def editable_recipe(name: str | None = None) -> str:
    """A preset, or the recipe of a file or a dataset, as TOML with every key and its help."""
    is_preset = not name or name.lower() in PRESETS or not (hub_url(name) or locate(name).exists())
    if is_preset:
        return recipe_toml(load_recipe(name))
    file = _recipe_file(str(name))
    paths = local_paths(file.parent) if file.name == MANIFEST else {}
    return recipe_toml(load_recipe(None, file, **paths))
