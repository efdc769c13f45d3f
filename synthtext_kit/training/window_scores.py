"""A window classifier's scores on the windows of the published protocol, and its mistakes."""

import heapq
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from synthtext_kit.core.images import Pixels
from synthtext_kit.core.samples import Sample
from synthtext_kit.inference.pyramid import text_probability
from synthtext_kit.metrics.windows import roc, window_metrics
from synthtext_kit.models.network import WindowNetwork
from synthtext_kit.training.scenes import Scene, decode_scene
from synthtext_kit.training.task import Gallery, Scores
from synthtext_kit.training.threads import few_at_a_time
from synthtext_kit.training.window_feeds import windows_of
from synthtext_kit.views.windows import WindowSettings, cut_window

_ROC_POINTS = 200
_SHOWN = 16


class CutScene(NamedTuple):
    scene: Scene
    crops: Pixels
    """(n, side, side, 3)."""
    labels: list[int]


def cut_scene(row: Sample, side: int) -> CutScene:
    scene, windows = decode_scene(row), windows_of(row, WindowSettings(), 0)
    crops = np.array([cut_window(scene.pixels, window, side) for window in windows], np.uint8)
    return CutScene(scene, crops.reshape(-1, side, side, 3), [window.label for window in windows])


class WindowScores:
    """A classifier's answers, and the worst mistake of each kind in each photo."""

    def __init__(self) -> None:
        self._scenes = 0
        self._labels: list[int] = []
        self._answers: list[float] = []
        self._mistakes: tuple[list[tuple[float, str, Pixels]], ...] = ([], [])

    def add(self, network: WindowNetwork, cut: CutScene) -> None:
        (name, _, _), crops, labels = cut
        self._scenes += 1
        answers = text_probability(network, crops)
        self._labels += labels
        self._answers += answers.tolist()
        for label, worst in enumerate(self._mistakes):
            errors = np.abs(answers - label) * np.equal(labels, label)
            if errors.max(initial=0) > 0.5:
                caption = f"{name}: {answers[errors.argmax()]:.2f}"
                worst.append((errors.max(), caption, crops[errors.argmax()].copy()))
                worst[:] = heapq.nlargest(_SHOWN, worst, key=lambda mistake: mistake[0])

    def scores(self) -> Scores:
        if not any(self._labels):
            return Scores({}, self._scenes)
        labels, answers = np.array(self._labels), np.array(self._answers)
        curve = np.array(roc(labels, answers))
        travelled = curve.sum(0)
        kept = np.unique(np.searchsorted(travelled, np.linspace(0, travelled[-1], _ROC_POINTS)))
        titles = ("Windows wrongly called text", "Text windows that were missed")
        return Scores(
            window_metrics(labels, answers),
            self._scenes,
            {"roc": curve[:, kept].round(4).tolist(), "windows": len(labels)},
            [
                Gallery(title, [(pixels, caption) for _, caption, pixels in worst])
                for title, worst in zip(titles, self._mistakes, strict=True)
            ],
        )


def score_windows(network: WindowNetwork, rows: Iterable[Sample]) -> Scores:
    windows = WindowScores()
    for cut in few_at_a_time(lambda row: cut_scene(row, network.side), rows):
        windows.add(network, cut)
    return windows.scores()
