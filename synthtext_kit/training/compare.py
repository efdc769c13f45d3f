"""`synthkit compare`: which dataset teaches one fixed model the most about real photos."""

from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path
from statistics import fmean, stdev
from typing import Any

from synthtext_kit.core.errors import SynthkitError
from synthtext_kit.core.samples import Sample, TextCrop
from synthtext_kit.metrics.texts import folded
from synthtext_kit.models.table import network_class
from synthtext_kit.store.folder import read_manifest
from synthtext_kit.store.location import locate
from synthtext_kit.training.data import Data, as_dataset, training_data
from synthtext_kit.training.exam import Exam, choose_exam, sit_exam
from synthtext_kit.training.loop import Run, fit
from synthtext_kit.training.task import Task, task_of
from synthtext_kit.training.train import fresh_network, require_positive

FIXED_MODELS = {
    "scenes": "fixed",
    "words": "fixed-reader",
}
"""The model for each view. The first view that all the datasets have is compared."""


def _fixed_model(datasets: Sequence[str | Path]) -> str:
    manifests = [read_manifest(locate(dataset, ())) for dataset in datasets]
    for view, model in FIXED_MODELS.items():
        if all(view in manifest.views for manifest in manifests):
            return model
    raise SynthkitError(f"The datasets must all have {' or all have '.join(FIXED_MODELS)}.")


def _can_rank(row: Sample | TextCrop, task: Task) -> bool:
    """Whether a row gives the headline: detectors need all text marked, and readers its letters."""
    if isinstance(row, TextCrop):
        return bool(folded(row.text))
    words = [word for word in row.annotations.words if not word.ignore]
    if task.view == "scenes":
        return row.annotations.complete and bool(words)
    return any(folded(word.text or "") for word in words)


def _exam(test: str | Path, root: Path, task: Task, sets: list[Data]) -> Exam:
    seen = {each for data in sets for each in data.digests}
    exam = choose_exam(root, task.scoring_view(read_manifest(root)), seen)
    if exam.size is None:
        raise SynthkitError(f"--test {test} is also trained on; score on other photos.")
    if not any(_can_rank(row, task) for row in exam.rows()):
        raise SynthkitError(
            f"--test {test} is only partly labelled, or has no text; use fully labelled data."
        )
    return exam


def _summary(runs: list[dict[str, dict[str, float]]], headline: str) -> dict[str, Any]:
    """`runs` holds, for each seed, the metrics on each test."""
    values = [fmean(metrics[headline] for metrics in run.values()) for run in runs]
    return {
        "mean": fmean(values),
        "spread": stdev(values) if len(values) > 1 else None,
        "seeds": values,
        "tests": {
            test: {name: fmean(run[test][name] for run in runs) for name in metrics}
            for test, metrics in runs[0].items()
        },
    }


def compare(
    datasets: Sequence[str | Path],
    *,
    test: str | Path | Sequence[str | Path],
    seeds: int | Sequence[int] = 2,
    model: str | None = None,
    steps: int | None = None,
    device: str = "auto",
) -> dict[str, Any]:
    """Train the same model on each dataset, with the same steps and seeds, and rank them.

    `test` is one or more datasets, or anything that `import` reads. `seeds` is their number or
    a list. Gives `model`, `metric`, `steps` and `ranking`, best first. Each entry has `dataset`;
    `seeds`, each run's metric averaged over the tests; their `mean` and `spread` (the standard
    deviation); and `tests`, all the metrics on each test averaged over the seeds.
    """
    tests = [test] if isinstance(test, str | Path) else list(test)
    require_positive(seeds=seeds if isinstance(seeds, int) else len(seeds), steps=steps)
    seeds = range(seeds) if isinstance(seeds, int) else seeds
    if not datasets or not tests:
        raise SynthkitError("Give at least one dataset, and real photos with --test.")
    name = model.lower() if model else _fixed_model(datasets)
    schedule, task = network_class(name).schedule, task_of(network_class(name).kind)
    sets = [training_data(dataset, task.view, hold_out=False) for dataset in datasets]
    ranking = []
    with ExitStack() as stack:
        exams = {str(t): _exam(t, stack.enter_context(as_dataset(t)), task, sets) for t in tests}
        for dataset, data in zip(datasets, sets, strict=True):
            runs = []
            for seed in seeds:
                network = fresh_network(name, data, seed, device)
                run = Run(schedule, steps, seed=seed)
                fit(network, data, run, title=f"{data.name}, seed {seed}")
                runs.append({t: sit_exam(network, exam).metrics for t, exam in exams.items()})
            ranking.append({"dataset": str(dataset), **_summary(runs, task.headline)})
    return {
        "model": name,
        "metric": task.headline,
        "steps": steps or schedule.steps,
        "ranking": sorted(ranking, key=lambda entry: -entry["mean"]),
    }
