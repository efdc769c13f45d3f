"""The rows that a model is scored on, which are none that it learnt from."""

from collections.abc import Callable, Collection, Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

from synthtext_kit.core.errors import SynthkitError
from synthtext_kit.core.progress import log, progress_bar
from synthtext_kit.models.network import Network
from synthtext_kit.store.folder import read_manifest
from synthtext_kit.store.reader import open_dataset, usable_splits
from synthtext_kit.training.data import (
    first_image_digest,
    has_rows,
    short_name,
    source_view,
    split_digest,
    training_data,
)
from synthtext_kit.training.task import Scores, task_of


class Exam(NamedTuple):
    """`part` says which rows these are. `size` is None for those held out of a train split."""

    part: str
    rows: Callable[[], Iterable[Any]]
    size: int | None
    real: bool


def choose_exam(root: Path, view: str, seen: Collection[str], split: str | None = None) -> Exam:
    """`split`, or else the last of train, validation and test. Of a train split whose digest, or
    that of its scenes, is in `seen`, only the held-out tenth, unless it is asked for by name."""
    manifest, name = read_manifest(root), short_name(root)
    if not has_rows(manifest, view):
        raise SynthkitError(f"{name} has no {view} to score on; choose another dataset.")
    filled = [key for key, each in usable_splits(root, manifest, view).items() if each.rows]
    chosen = split or filled[-1]
    rows = open_dataset(root, view, chosen)
    source = source_view(manifest, view, chosen)
    real = manifest.views[source][chosen].origin == "imported"
    if not split and chosen == "train" and split_digest(manifest, source, chosen) in seen:
        held_rows = training_data(root, view).held_rows
        if next(held_rows(), None) is None:
            raise SynthkitError(f"{name} has too few {view} to hold some out; use more scenes.")
        return Exam("held-out tenth", held_rows, None, real)
    if rows and first_image_digest(rows) in seen:
        log.warning(
            f"The {chosen} split of {name} shares images with the training data, so its scores "
            "flatter; score on a validation or test split of other images."
        )
    return Exam(f"{chosen} split", lambda: rows, len(rows), real)


def sit_exam(network: Network, exam: Exam, *, illustrate: bool = False, name: str = "") -> Scores:
    task = task_of(network.kind)

    def rows() -> Iterator[Any]:
        with progress_bar(f"Scoring {name or network.name}", exam.size, "rows") as advance:
            for row in exam.rows():
                yield row
                advance(1)

    scores = task.score(network, task.prepare(network, rows()), illustrate=illustrate)
    if not scores.count:
        raise SynthkitError(f"The {exam.part} has nothing to score on; use a larger dataset.")
    return scores
