"""What a folder already holds, set against what `generate` is asked for: resume, extend or refuse.

A generated split's `settings` hold its plan, `rows` and `shard_rows`. They name every file that
the split may own, also while it is unfinished and lists none of them.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from synthtext_kit.core.errors import SynthkitError
from synthtext_kit.core.manifest import VIEWS, Manifest, Shard, Split, digest
from synthtext_kit.jobs.environment import difference, identity
from synthtext_kit.jobs.runner import clear_desks, desks
from synthtext_kit.jobs.task import Task, read_receipt
from synthtext_kit.store.folder import PREVIEW, install_view, is_intact, update_manifest

COUNT_OPTIONS = {"train": "--n", "validation": "--val"}


def generated(manifest: Manifest) -> dict[tuple[str, str], Split]:
    """By (view, split)."""
    return {
        (view, name): split
        for view, splits in manifest.views.items()
        for name, split in splits.items()
        if split.origin == "generated"
    }


def planned(rows: int, shard_rows: int) -> Split:
    plan = {"rows": rows, "shard_rows": shard_rows}
    return Split(origin="generated", settings=plan, finished=False)


def planned_tasks(view: str, name: str, split: Split) -> list[Task]:
    rows, step = split.settings["rows"], split.settings["shard_rows"]
    starts = range(0, rows, step)
    return [Task(view, name, start // step, min(step, rows - start)) for start in starts]


def desk_of(root: Path, view: str, manifest: Manifest) -> Path:
    return desks(root, view) / digest(identity(manifest))[:16]


def stored(root: Path, manifest: Manifest, tasks: Iterable[Task]) -> dict[Task, Shard]:
    """The sound shard, if any, that lies at each task's path. It may have other rows."""
    listed = {shard.path: shard for split in generated(manifest).values() for shard in split.shards}
    job, found = digest(identity(manifest))[:16], {}
    for task in tasks:
        receipt = read_receipt(desks(root, task.view) / job, task)
        for shard in (receipt and receipt.shards[0], listed.get(task.path)):
            if shard and is_intact(root, shard):
                found[task] = shard
                break
    return found


@dataclass(frozen=True)
class Standing:
    """`wanted` has the recipe, seed and assets, and one view with the splits that are asked for."""

    root: Path
    before: Manifest
    wanted: Manifest
    view: str

    def _held(self, view: str, name: str) -> int:
        """The index after the last row that is stored in a generated split."""
        split = self.before.views[view][name]
        shards = stored(self.root, self.before, planned_tasks(view, name, split))
        step = split.settings["shard_rows"]
        return max((task.number * step + shard.rows for task, shard in shards.items()), default=0)

    def obstacles(self, overwrite: bool, part: bool) -> set[tuple[str, str]]:
        """The (view, split) pairs that have to go. Rows go only with `overwrite`."""
        asked, old = self.wanted.views[self.view], generated(self.before)
        doomed, loss = set(), None
        if differs := old and difference(identity(self.before), identity(self.wanted)):
            doomed = set(old)
            if any(self._held(*key) for key in old):
                loss = f"was made another way ({differs}); choose another folder"
        for (view, name), split in {} if differs else old.items():
            rows = asked[name].settings["rows"] if name in asked else 0
            if rows < split.settings["rows"] and rows < (held := self._held(view, name)):
                doomed = set(old)
                option = COUNT_OPTIONS[name]
                loss = f"holds {held:,} {name} {view}; give {option} {held} or more to keep them"
        # An interrupted `--overwrite` goes on where it stopped, and parts never undo each other.
        if overwrite and not part and all(split.finished for split in old.values()):
            doomed = set(old)
        for name in asked:
            split_there = self.before.views.get(self.view, {}).get(name)
            if split_there is None:
                self._refuse_strangers(name)
            elif split_there.origin != "generated":
                doomed.add((self.view, name))
                loss = f"holds {split_there.origin} {name} {self.view}; choose another folder"
        if loss and not overwrite:
            raise SynthkitError(f"{self.root} {loss}, or replace the data with --overwrite.")
        if any(view == "scenes" for view, _ in doomed):
            doomed |= {
                (view, name)
                for view, splits in self.before.views.items()
                for name, split in splits.items()
                if split.origin == "derived"
            }
        return doomed

    def size(self, doomed: set[tuple[str, str]]) -> int:
        """The bytes that removing these splits frees."""
        return sum(self.before.views[view][name].size for view, name in doomed)

    def _refuse_strangers(self, name: str) -> None:
        if stranger := min((self.root / self.view).glob(f"{name}-*.parquet"), default=None):
            raise SynthkitError(
                f"{stranger} is not listed in the folder's manifest; move it away, or choose "
                "another folder."
            )

    def make_way(self, doomed: set[tuple[str, str]]) -> Manifest:
        """Remove the obstacles and record the plan, in an order that a kill cannot spoil."""
        root, asked, old = self.root, self.wanted.views[self.view], generated(self.before)
        for view in VIEWS[::-1]:
            splits = self.before.views.get(view, {})
            kept = {name: split for name, split in splits.items() if (view, name) not in doomed}
            if kept != splits:
                clear_desks(root, view)
                for name in splits.keys() - kept.keys():
                    if not splits[name].finished and (view, name) in old:
                        self._remove(planned_tasks(view, name, splits[name]))
                install_view(root, view, kept, desks(root, view))
        present = self.before.views.get(self.view, {})
        splits = {name: split for name, split in present.items() if (self.view, name) not in doomed}
        for name in COUNT_OPTIONS:
            split, plan = splits.get(name), asked.get(name)
            if split and (
                split.origin != "generated" or (plan and plan.settings == split.settings)
            ):
                continue
            tasks = planned_tasks(self.view, name, plan) if plan else []
            if split:
                self._remove(planned_tasks(self.view, name, split)[len(tasks) :])
                del splits[name]
            if plan:
                paths = {task.path for task in tasks}
                shards = tuple(s for s in split.shards if s.path in paths) if split else ()
                splits[name] = plan.model_copy(update={"shards": shards})
        if splits == present and not doomed:
            return self.before
        (root / PREVIEW).unlink(missing_ok=True)
        header = self.before if old.keys() - doomed else self.wanted
        return update_manifest(
            root,
            lambda now: header.model_copy(update={"views": now.views}).with_view(self.view, splits),
        )

    def _remove(self, tasks: list[Task]) -> None:
        for task in tasks:
            (self.root / task.path).unlink(missing_ok=True)
