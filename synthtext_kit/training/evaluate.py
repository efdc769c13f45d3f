"""`synthkit evaluate`: the scores that fit a model, on rows that it did not learn from."""

from pathlib import Path
from typing import Any

from synthtext_kit.core.progress import log
from synthtext_kit.inference.detect import load_detector
from synthtext_kit.inference.reader import load_reader
from synthtext_kit.models.folder import load_model, read_config
from synthtext_kit.store.folder import read_manifest
from synthtext_kit.training.data import as_dataset
from synthtext_kit.training.end_to_end import score_end_to_end
from synthtext_kit.training.exam import choose_exam, sit_exam
from synthtext_kit.training.task import task_of


def evaluate(
    model: str | Path,
    dataset: str | Path,
    *,
    split: str | None = None,
    reader: str | Path | None = None,
    device: str = "auto",
) -> dict[str, Any]:
    """Score a model folder on a dataset, or on anything that `import` reads.

    Without `split`, it takes the test split, or else validation, or else train; of the data that
    the model learnt from, it takes the tenth that was held out. Gives `model`, `scored_on`,
    `rows`, `metrics` (name to value), and details such as `roc`. With a `reader`, a detector is
    scored end to end instead. A character reader may be both.
    """
    config = read_config(model)
    with as_dataset(dataset) as root:
        if reader:
            detector, reading = load_detector(model, device), load_reader(reader, device=device)
            seen = config.trained_on + read_config(reader).trained_on
            exam = choose_exam(root, "scenes", seen, split)
            scores = score_end_to_end(detector, reading, exam.rows())
        else:
            network = load_model(model, device)
            view = task_of(network.kind).scoring_view(read_manifest(root))
            exam = choose_exam(root, view, config.trained_on, split)
            scores = sit_exam(network, exam)
    log.info(f"Scored {scores.count:,} rows: the {exam.part} of {dataset}.")
    result = {"model": config.model, "scored_on": exam.part, "rows": scores.count}
    return result | {"metrics": scores.metrics} | scores.details
