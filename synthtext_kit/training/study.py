"""`synthkit study`: synthetic data, three amounts of real data, and each after the other."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Any

from synthtext_kit.core.errors import SynthkitError
from synthtext_kit.core.files import write_whole
from synthtext_kit.core.manifest import digest
from synthtext_kit.core.samples import Sample
from synthtext_kit.core.seeding import Draws
from synthtext_kit.metrics.tables import study_rows
from synthtext_kit.models.devices import choose_device
from synthtext_kit.models.folder import load_model
from synthtext_kit.models.network import WindowNetwork
from synthtext_kit.models.table import network_class
from synthtext_kit.store.location import DEFAULT_DATASET
from synthtext_kit.store.reader import open_dataset
from synthtext_kit.training.data import Data, as_dataset, short_name, training_data
from synthtext_kit.training.exam import choose_exam
from synthtext_kit.training.figures import roc_plots
from synthtext_kit.training.loop import Run
from synthtext_kit.training.patches import character_patch
from synthtext_kit.training.report import REPORT, Entry, claim_report, roc_groups, write_report
from synthtext_kit.training.train import require_positive, train_on, usual_schedule
from synthtext_kit.training.window_scores import score_windows

REAL_PARTS = {"small": 200, "medium": 320, "large": 373}
_LETTERS = {"alexnet": "HIJKLMN"}
_SCORED_SCENES = 200
_ROC = "roc.png"


def nested_sets(root: Path, seed: int) -> dict[str, Data]:
    """Shares of the real photos. The largest also has the characters of the `chars` view."""
    real = training_data(root, "scenes")
    photos = list(real.training_rows())
    photos = [photos[n] for n in Draws(seed, "study").generator().permutation(len(photos))]
    characters = []
    if "chars" in real.manifest.views:
        characters = [character_patch(row) for row in open_dataset(root, "chars") if row.text]
    sets, held = {}, list(real.held_rows())
    for size, parts in REAL_PARTS.items():
        rows = photos[: max(1, round(len(photos) * parts / REAL_PARTS["large"]))]
        if size == "large":
            rows += [patch for patch in characters if not real.is_held(patch)]
        version = digest([real.digest, seed, len(rows)])
        sets[size] = replace(real, digest=version, rows=rows, validation=held)
    return sets


def _grid(model: str, synthetic: Data, real: dict[str, Data]) -> Iterator[tuple[Any, ...]]:
    """(letter, the letter that it starts from, the data's name, the data)."""
    letters = iter(_LETTERS.get(model, "ABCDEFG"))
    first = next(letters)
    yield first, None, "synthetic", synthetic
    for start in (None, first):
        for size, data in real.items():
            yield next(letters), start, f"real {size}", data


def _accuracy(network: Any, rows: Iterable[Any]) -> float | None:
    scenes = islice((row for row in rows if isinstance(row, Sample)), _SCORED_SCENES)
    return score_windows(network, scenes).metrics.get("window_accuracy")


def study(
    dataset: str | Path = DEFAULT_DATASET,
    *,
    real: str | Path,
    test: str | Path,
    model: str | None = None,
    fraction: float = 1.0,
    out: str | Path = "synthkit-study",
    device: str = "auto",
    seed: int = 0,
    overwrite: bool = False,
) -> list[dict[str, Any]]:
    """Train networks A to N, and score them on the windows of `test`. Gives a row for each.

    A to G are `lenet` and H to N `alexnet`; `model` runs the seven of one window classifier.
    `fraction` shortens every schedule. `out` gets the models, report.html, report.json and
    roc.png. The same call goes on after a kill.
    """
    require_positive(fraction=fraction)
    choose_device(device)
    models, folder = [model.lower()] if model else ["lenet", "alexnet"], Path(out).expanduser()
    if not issubclass(network_class(models[0]), WindowNetwork):
        raise SynthkitError(f"--model {model} is not a window classifier; try compact.")
    claim_report(folder, _ROC)
    synthetic, entries, rows = training_data(dataset, "scenes"), [], []
    with as_dataset(real) as real_root, as_dataset(test) as test_root:
        sets = nested_sets(real_root, seed)
        exam = choose_exam(test_root, "scenes", synthetic.digests + sets["large"].digests)
        for name in models:
            for letter, start, source, data in _grid(name, synthetic, sets):
                schedule = usual_schedule(name, real=data is not synthetic, tuning=bool(start))
                config = train_on(
                    data,
                    name,
                    Run(schedule, max(1, round(schedule.steps * fraction)), seed=seed),
                    folder / letter,
                    init=folder / start if start else None,
                    device=device,
                    overwrite=overwrite,
                    title=f"Training {letter}",
                )
                network: Any = load_model(folder / letter, device)
                scores = score_windows(network, exam.rows())
                trained_on = f"synthetic, then {source}" if start else source
                entries.append(
                    Entry(letter, trained_on, short_name(test), exam.real, config, scores)
                )
                about = {"network": letter, "model": name, "start": start or "random"}
                rows.append(
                    about
                    | {"data": source, "steps": config.run["steps"]}
                    | {"seconds": round(config.run["seconds"])}
                    | {"train_accuracy": _accuracy(network, data.training_rows())}
                    | {"validation_accuracy": _accuracy(network, data.held_rows())}
                    | scores.metrics
                )
    write_report(folder, "Study", study_rows(rows), entries)
    if groups := roc_groups(entries):
        write_whole(folder / _ROC, roc_plots(groups))
    write_whole(folder / f"{REPORT}.json", json.dumps({"networks": rows}, indent=1) + "\n")
    return rows
