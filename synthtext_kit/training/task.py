"""What differs between kinds of model: their food, their loss and their scores."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from pkgutil import resolve_name
from typing import Any, NamedTuple

import numpy as np
import torch

from synthtext_kit.core.images import Pixels
from synthtext_kit.core.manifest import Manifest
from synthtext_kit.training.data import Data

TASKS = {
    "pixels": "pixel_task:PixelTask",
    "windows": "window_task:WindowTask",
    "words": "word_task:WordTask",
    "chars": "char_task:CharTask",
}

Feed = Callable[[np.random.Generator, int, bool], Any]
"""Decoded rows: `feed(generator, size, augment)` draws a batch on the network's device."""


class Gallery(NamedTuple):
    """Pictures for the report, each with its caption."""

    title: str
    pictures: list[tuple[Pixels, str]]


@dataclass
class Scores:
    metrics: dict[str, float]
    count: int
    """The rows that were scored."""
    details: dict[str, Any] = field(default_factory=dict)
    """Plain data for `--json`. The report draws `roc`: [false rates, true rates]."""
    galleries: list[Gallery] = field(default_factory=list)


class Task(ABC):
    """One for each `Network.kind`. It holds no state."""

    view: str
    """The view that it trains on."""
    headline: str
    """The metric that `compare` ranks by."""
    validation_rows: int
    """The most held-out rows that are looked at during training."""
    draws_per_row: float
    """Samples to draw for each row of a set too large to hold, before the next rows come."""

    def options(self, name: str, data: Data) -> dict[str, Any]:
        """Arguments for the constructor of model `name` that depend on the data."""
        return {}

    @abstractmethod
    def row_bytes(self, network: Any, row: Any, data: Data) -> int:
        """The memory that `load` spends on a row."""

    @abstractmethod
    def load(self, network: Any, rows: Sequence[Any], data: Data) -> Feed:
        """Decode some rows of `data`. It may run in a thread, so it never calls the network."""

    @abstractmethod
    def measure(self, network: Any, batch: Any) -> dict[str, torch.Tensor]:
        """`loss`, and any other scalars for the curves. `network.training` is off in validation."""

    def scoring_view(self, manifest: Manifest) -> str:
        """The view of a dataset whose rows `score` takes."""
        return self.view

    def prepare(self, network: Any, rows: Iterable[Any]) -> Iterable[Any]:
        """Rows as `score` takes them."""
        return rows

    @abstractmethod
    def score(self, network: Any, rows: Iterable[Any], *, illustrate: bool = False) -> Scores:
        """Score prepared rows; with `illustrate`, also fill the galleries."""

    def read_other(self, source: Path) -> Data | None:
        """Training data from a folder that is not a dataset, if this task can read it."""
        return None


def task_of(kind: str) -> Task:
    return resolve_name(f"synthtext_kit.training.{TASKS[kind]}")()
