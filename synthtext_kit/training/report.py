"""report.html: one file with every score, plot and picture inside it."""

from base64 import b64encode
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import jinja2

from synthtext_kit.core.errors import SynthkitError
from synthtext_kit.core.files import write_whole
from synthtext_kit.core.images import Pixels, encode_jpeg, encode_png
from synthtext_kit.metrics.tables import MEANINGS, PUBLIC_SET_STEPS, cell, is_headline
from synthtext_kit.models.folder import ModelConfig, load_model
from synthtext_kit.training.figures import first_filters, roc_plots, training_curves
from synthtext_kit.training.published import PUBLISHED
from synthtext_kit.training.task import Scores

REPORT = "report"
FEW_IMAGES = 20
"""A score on fewer images than this comes with a warning."""
_FEW_STEPS = 100
_SIGNATURE = '<meta name="generator" content="synthkit">'


class Entry(NamedTuple):
    """One trained and scored model. `folder` is its name beside the report."""

    folder: str
    trained_on: str
    scored_on: str
    on_real: bool
    config: ModelConfig
    scores: Scores

    def listed_scores(self) -> Iterator[dict[str, Any]]:
        about = {"model": self.config.model, "trained_on": self.trained_on}
        for metric, value in self.scores.metrics.items():
            yield about | {"scored_on": self.scored_on, "metric": metric, "value": round(value, 4)}


def barely_trained(entries: Sequence[Entry]) -> list[str]:
    """The models that started from random weights and took too few steps to be judged."""
    fresh = [entry for entry in entries if not entry.config.request["init"]]
    return [entry.folder for entry in fresh if entry.config.run["steps"] < _FEW_STEPS]


def claim_report(folder: Path, *others: str) -> None:
    """Refuse a folder in which the report, or `others` of its files, would replace someone's."""
    page = folder / f"{REPORT}.html"
    if page.exists() and _SIGNATURE.encode() in page.read_bytes()[:400]:
        return
    for name in (page.name, f"{REPORT}.json", *others):
        if (folder / name).exists():
            raise SynthkitError(f"{folder / name} is not synthkit's; choose another --out.")


def _address(image: Pixels | bytes) -> str:
    """A PNG's bytes, or pixels, as a data URL."""
    kind = "png"
    if not isinstance(image, bytes):
        photo = image.ndim == 3 and min(image.shape[:2]) >= 100
        kind, image = ("jpeg", encode_jpeg(image, 80)) if photo else ("png", encode_png(image))
    return f"data:image/{kind};base64,{b64encode(image).decode()}"


def roc_groups(entries: Sequence[Entry]) -> dict[str, dict[str, Any]]:
    groups: dict[str, dict[str, Any]] = {}
    for entry in entries:
        if "roc" in entry.scores.details:
            label = f"{entry.folder}: {entry.trained_on}"
            groups.setdefault(entry.config.model, {})[label] = entry.scores.details["roc"]
    return groups


def write_report(
    folder: Path, title: str, table: Sequence[Sequence[object]], entries: Sequence[Entry]
) -> None:
    """`table` opens the page, with its first row as the heading."""
    pages = jinja2.Environment(autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True)
    pages.filters |= {"address": _address, "cell": cell}
    groups = roc_groups(entries)
    page = pages.from_string(Path(__file__).with_suffix(".html").read_text("utf-8")).render(
        title=title,
        table=table,
        entries=entries,
        meanings=MEANINGS,
        brief=barely_trained(entries),
        few_images=FEW_IMAGES,
        steps=PUBLIC_SET_STEPS,
        roc=roc_plots(groups) if groups else None,
        curves=[training_curves(entry.config.history) for entry in entries],
        filters=[first_filters(load_model(folder / entry.folder, "cpu")) for entry in entries],
    )
    write_whole(folder / f"{REPORT}.html", page)


def write_baseline_report(folder: Path, entries: Sequence[Entry]) -> None:
    table: list[list[object]] = [
        ["Model", "Trained on", "Scored on", "Measure", "Score", "Published", "Published for"]
    ]
    for entry in entries:
        about = [entry.folder, entry.trained_on, entry.scored_on]
        for metric, value in entry.scores.metrics.items():
            published = PUBLISHED.get((entry.config.model, metric))
            if published or is_headline(metric, entry.scores.metrics):
                beside = [f"{published.value:g}", published.source] if published else ["", ""]
                table.append([*about, MEANINGS.get(metric, metric), value, *beside])
                about = ["", "", ""]
    write_report(folder, "Baseline", table, entries)
