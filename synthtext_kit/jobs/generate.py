"""`synthkit generate`: scenes or word images, written shard by shard."""

import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from numbers import Integral
from pathlib import Path
from typing import Any

from filelock import FileLock

from synthtext_kit.core.errors import SynthkitError
from synthtext_kit.core.manifest import Manifest, Split, digest
from synthtext_kit.core.progress import log
from synthtext_kit.core.samples import Row, row_id
from synthtext_kit.jobs.environment import PROCESSOR, environment, identity, ingredients
from synthtext_kit.jobs.origin import Origin, find_origin, save_local_paths
from synthtext_kit.jobs.preview import make_preview
from synthtext_kit.jobs.runner import Crew, check_space, clear_desks, hire, run_tasks
from synthtext_kit.jobs.standing import (
    COUNT_OPTIONS,
    Standing,
    desk_of,
    generated,
    planned,
    planned_tasks,
    stored,
)
from synthtext_kit.jobs.summary import Summary
from synthtext_kit.jobs.task import Task, read_receipt
from synthtext_kit.store.claims import claim
from synthtext_kit.store.folder import (
    PREVIEW,
    PRIVATE,
    check_folder,
    read_manifest,
    sweep,
    update_manifest,
)
from synthtext_kit.store.location import DEFAULT_DATASET, writable
from synthtext_kit.store.shards import Tally
from synthtext_kit.synthesis.recipe import Recipe
from synthtext_kit.synthesis.synthesizer import Synthesizer

MAX_SHARDS = 100_000
"""In one split. Their five-digit names sort in the order of the rows."""


@dataclass(frozen=True)
class Generator:
    """The `Maker` of a generated view."""

    synthesizer: Synthesizer
    shard_rows: int

    def ingredients(self) -> dict[str, str]:
        return ingredients(Manifest(assets=self.synthesizer.assets, environment=environment()))

    def rows(self, task: Task, tally: Tally, begin: Callable[[str], None]) -> Iterator[Row]:
        first = task.number * self.shard_rows
        indices = range(first, first + task.items)
        rows = self.synthesizer.rows(task.split, indices, tally)
        for index in indices:
            begin(row_id(task.split, index))
            # After a failure rows are made one by one, so that the fault is traced to its own.
            yield (
                next(rows) if task.attempt == 1 else self.synthesizer.row(task.split, index, tally)
            )

    def unusable(self) -> dict[str, str]:
        return dict(self.synthesizer.unusable)


def generate(
    dataset: str | Path = DEFAULT_DATASET,
    *,
    n: int | None = None,
    val: int | None = None,
    seed: int | None = None,
    preset: str | None = None,
    recipe: str | Path | Recipe | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
    part: str | None = None,
    overwrite: bool = False,
    **options: Any,
) -> Summary:
    """Make `n` train and `val` validation rows, or finish or extend those that the folder has.

    The recipe is a `preset`, or `recipe`: a TOML file, a `Recipe`, or the manifest of a dataset
    to remake, which also gives the seed and the counts. Otherwise `seed` is 0 and a count that is
    left out stays as the folder has it. `options` change the recipe as in `load_recipe`: `size`,
    `fonts`, `words`, `encoding`, `lang`, `pattern`, `charset`, `backgrounds` and `masks`.

    The work goes to `workers` processes, by default one a core, or to the Dask cluster at
    `scheduler`. With `part="3/16"` it is one share of the shards. Rows that were made another
    way are replaced only with `overwrite`.
    """
    start, root = time.perf_counter(), writable(dataset)
    check_folder(root)
    with hire(workers, scheduler, part) as crew:
        origin = find_origin(preset, recipe, seed, options)
        view = origin.recipe.view
        splits = _plan(origin, read_manifest(root, missing_ok=True), n, val, overwrite)
        maker = Generator(origin.synthesizer, origin.recipe.shard_rows)
        wanted = origin.manifest.with_view(view, splits)
        # A recipe that can draw nothing says so here, before the folder is touched.
        maker.synthesizer.plan("train", 0)
        with claim(root, part=crew.claim(digest(wanted.model_dump(exclude={"environment"})))):
            splits, made, unusable = _fill(root, origin, wanted, maker, crew, overwrite)
            if not part:
                _finish(root, view, splits)
    if origin.source and identity(origin.source) == identity(wanted):
        _compare(origin.source, splits)
    for name, reason in sorted(unusable.items()):
        log.warning("The background %s is left out: %s.", name, reason)
    return Summary(root, view, splits, made, time.perf_counter() - start, part, unusable)


def _plan(
    origin: Origin, there: Manifest, n: int | None, val: int | None, overwrite: bool
) -> dict[str, Split]:
    """The splits that are asked for, with no shards yet."""
    example = origin.source or (Manifest() if overwrite and n is not None else there)
    counts = {name: split.settings.get("rows") for (_, name), split in generated(example).items()}
    counts |= {name: rows for name, rows in (("train", n), ("validation", val)) if rows is not None}
    step, splits = origin.recipe.shard_rows, {}
    for name, option in COUNT_OPTIONS.items():
        rows = counts.get(name) or 0
        if not isinstance(rows, Integral) or not 0 <= int(rows) <= MAX_SHARDS * step:
            raise SynthkitError(
                f"{option} is {rows!r}; it must be a whole number from 0 to {MAX_SHARDS * step:,}."
            )
        if rows:
            splits[name] = planned(int(rows), step)
    if not splits:
        raise SynthkitError("Say how many rows to make, such as --n 1000.")
    return splits


def _fill(
    root: Path, origin: Origin, wanted: Manifest, maker: Generator, crew: Crew, overwrite: bool
) -> tuple[dict[str, Split], int, dict[str, str]]:
    """Make the missing shards. Gives the splits, the rows made and the unusable files."""
    ((view, plans),) = wanted.views.items()
    tasks = crew.share([t for name, plan in plans.items() for t in planned_tasks(view, name, plan)])
    with FileLock(root / PRIVATE / "plan.lock"):
        standing = Standing(root, read_manifest(root, missing_ok=True), wanted, view)
        doomed = standing.obstacles(overwrite, crew.part is not None)
        kept = [task for task in tasks if (view, task.split) not in doomed]
        found = stored(root, standing.before, kept)
        done = {task.path: shard for task, shard in found.items() if shard.rows == task.items}
        todo = [task for task in tasks if task.path not in done]
        check_space(root, maker, todo, standing.size(doomed))
        manifest = standing.make_way(doomed)
        save_local_paths(root, origin.recipe)
    if todo and (made_on := manifest.environment.get(PROCESSOR)) != environment()[PROCESSOR]:
        log.warning("The other rows come from another kind of processor, %s.", made_on)
    desk = desk_of(root, view, wanted)
    receipts = run_tasks(maker, todo, crew, out=root, desk=desk, unit=view)
    done |= {path: receipt.shards[0] for path, receipt in receipts.items()}
    unusable: dict[str, str] = {}
    for task in tasks:
        if receipt := receipts.get(task.path) or read_receipt(desk, task):
            unusable |= receipt.unusable
    splits = {}
    for name, plan in plans.items():
        shards = tuple(done[task.path] for task in tasks if task.split == name)
        splits[name] = plan.model_copy(update={"shards": shards, "finished": not crew.part})
    return splits, sum(task.items for task in todo), unusable


def _compare(source: Manifest, splits: dict[str, Split]) -> None:
    """Say whether a remake gave the bytes that its source records."""
    theirs = {
        (s.path, s.rows): s.sha256 for each in generated(source).values() for s in each.shards
    }
    ours = {(s.path, s.rows): s.sha256 for each in splits.values() for s in each.shards}
    shared = theirs.keys() & ours.keys()
    if unlike := sum(theirs[key] != ours[key] for key in shared):
        log.warning(
            "%d of %d shards differ from the original's; its processor was %s and this one is %s.",
            *(unlike, len(shared), source.environment.get(PROCESSOR), environment()[PROCESSOR]),
        )
    elif shared:
        log.info("Shards with the same sha256 as the original's: %d of %d.", *[len(shared)] * 2)


def _finish(root: Path, view: str, splits: dict[str, Split]) -> None:
    sweep(root / view)
    sweep(root, PREVIEW)
    manifest = update_manifest(root, lambda now: now.with_view(view, now.views[view] | splits))
    clear_desks(root, view)
    if not (root / PREVIEW).exists():
        make_preview(root)
    for other in manifest.views:
        if fault := manifest.fault(other):
            log.warning("%s %s.", root, fault)
