"""`synthkit baseline`: train the reference models, and say whether the data works."""

import json
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import Any, NamedTuple

from synthtext_kit.core.errors import SynthkitError
from synthtext_kit.core.files import write_whole
from synthtext_kit.core.progress import log
from synthtext_kit.models.devices import choose_device
from synthtext_kit.models.folder import load_model
from synthtext_kit.models.table import network_class
from synthtext_kit.store.folder import read_manifest
from synthtext_kit.store.location import DEFAULT_DATASET, locate
from synthtext_kit.training.data import Data, as_dataset, has_rows, short_name, training_data
from synthtext_kit.training.exam import Exam, choose_exam, sit_exam
from synthtext_kit.training.loop import Run
from synthtext_kit.training.report import (
    FEW_IMAGES,
    REPORT,
    Entry,
    barely_trained,
    claim_report,
    write_baseline_report,
)
from synthtext_kit.training.task import Task, task_of
from synthtext_kit.training.train import require_positive, train_on, usual_schedule

SHARES = {
    "dense": 6.0,
    "compact": 4.0,
    "ctc": 3.0,
    "chars": 3.0,
}
"""The models, and how they divide the time. Each is trained if the dataset has its view."""

_REAL_ONLY, _TUNED = 0.4, 0.15
"""The time for a model on `--real`, against that for the same model on the dataset."""
_TRAINING = 0.92
"""The rest of the minutes is left for scoring and the report. A large test takes longer: if
the training time depended on it, models could not be used again with another."""


class _Job(NamedTuple):
    folder: str
    model: str
    data: Data
    trained_on: str
    share: float
    init: str | None = None


def _task(model: str) -> Task:
    return task_of(network_class(model).kind)


def _can_score(task: Task, root: Path) -> bool:
    manifest = read_manifest(root)
    return has_rows(manifest, task.scoring_view(manifest))


def _jobs(root: Path, real: Path | None) -> Iterator[_Job]:
    for model, share in SHARES.items():
        view = _task(model).view
        if not has_rows(read_manifest(root), view):
            continue
        data = training_data(root, view)
        name = "imported data" if data.real else "synthetic data"
        yield _Job(model, model, data, name, share)
        if real and has_rows(read_manifest(real), view):
            photos = training_data(real, view)
            yield _Job(f"{model}-real", model, photos, "real data", share * _REAL_ONLY)
            both = f"{name}, then real"
            yield _Job(f"{model}-tuned", model, photos, both, share * _TUNED, model)


def _exam(task: Task, root: Path, test: Path | None, seen: set[str]) -> tuple[Exam, str]:
    """The rows and their name. Where `test` has none for the task, the dataset's own."""
    if test is None or not _can_score(task, test):
        test = root
    exam = choose_exam(test, task.scoring_view(read_manifest(test)), seen)
    name = short_name(test) if exam.real else "synthetic data"
    return exam, name if exam.real and exam.part == "train split" else f"{name} ({exam.part})"


def baseline(
    dataset: str | Path = DEFAULT_DATASET,
    *,
    test: str | Path | None = None,
    real: str | Path | None = None,
    minutes: float = 10,
    out: str | Path = "synthkit-baseline",
    device: str = "auto",
    seed: int = 0,
    overwrite: bool = False,
) -> dict[str, Any]:
    """Train the reference models within `minutes`, score them, and write the report.

    `test` is what they are scored on. `real` adds a model trained on it alone and one fine-tuned
    on it; its held-out part is the test if there is no other. Both are datasets, or anything
    that `import` reads. With neither, the scores are on the dataset's own held-out scenes.
    `out` gets a folder for each model, report.html, and report.json, which is also returned.
    Finished models of the same request are kept, so a second call with `test` only scores.
    """
    require_positive(minutes=minutes)
    choose_device(device)
    root, folder = locate(dataset), Path(out).expanduser()
    manifest = read_manifest(root)
    claim_report(folder)
    with ExitStack() as stack:
        real_root = stack.enter_context(as_dataset(real)) if real else None
        test_root = stack.enter_context(as_dataset(test)) if test else real_root
        jobs = list(_jobs(root, real_root))
        if not jobs:
            raise SynthkitError(f"{dataset} has no rows; run `synthkit generate` first.")
        tasks = {_task(job.model).view: _task(job.model) for job in jobs}
        for option, other in (("--real", real_root), ("--test", test_root)):
            if other and not any(_can_score(task, other) for task in tasks.values()):
                raise SynthkitError(f"{option} has no {next(iter(tasks))}; give labelled photos.")
        seen = {each for job in jobs for each in job.data.digests}
        # A fault in the test shows now, not after the training.
        exams = {view: _exam(task, root, test_root, seen) for view, task in tasks.items()}
        seconds = minutes * 60 * _TRAINING / sum(job.share for job in jobs)
        entries = []
        for job in jobs:
            schedule = usual_schedule(job.model, real=job.data.real, tuning=bool(job.init))
            config = train_on(
                job.data,
                job.model,
                Run(schedule, seconds=seconds * job.share, seed=seed),
                folder / job.folder,
                init=folder / job.init if job.init else None,
                device=device,
                overwrite=overwrite,
                title=f"Training {job.folder}",
            )
            network = load_model(folder / job.folder, device)
            exam, scored_on = exams[_task(job.model).view]
            scores = sit_exam(network, exam, illustrate=True, name=job.folder)
            entries.append(Entry(job.folder, job.trained_on, scored_on, exam.real, config, scores))
    if (fewest := min(entry.scores.count for entry in entries)) < FEW_IMAGES:
        log.warning(
            f"Some scores rest on only {fewest} of the images, too few to tell models apart; "
            f"give --test at least {FEW_IMAGES}."
        )
    if brief := barely_trained(entries):
        log.warning(f"Too few steps to learn much: {', '.join(brief)}; raise --minutes.")
    report = {
        "dataset": {view: manifest.view_digest(view) for view in sorted(tasks)},
        "minutes": minutes,
        "on_real_data": all(entry.on_real for entry in entries),
        "scores": [score for entry in entries for score in entry.listed_scores()],
        "runs": {entry.folder: entry.config.run for entry in entries},
    }
    write_baseline_report(folder, entries)
    write_whole(folder / f"{REPORT}.json", json.dumps(report, indent=1) + "\n")
    return report
