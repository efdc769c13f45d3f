"""Scores of a two-class window classifier."""

import numpy as np
from numpy.typing import NDArray

from synthtext_kit.metrics.rates import rates, share


def roc(labels: NDArray, scores: NDArray) -> tuple[NDArray, NDArray]:
    """(false positive rates, true positive rates) as the threshold falls past each score."""
    order = np.argsort(-scores)
    last_of_tie = np.append(np.diff(scores[order]) != 0, True)
    false, true = (np.append(0, np.cumsum(labels[order] == n)[last_of_tie]) for n in (0, 1))
    return false / max(false[-1], 1), true / max(true[-1], 1)


def window_metrics(labels: NDArray, scores: NDArray) -> dict[str, float]:
    """`labels` are 0 or 1, and a score of 0.5 or more says text.

    The two classes weigh the same, as if equally many windows of each had been drawn. Some must
    be text, and if all are, there is only a recall.
    """
    says_text, text = scores >= 0.5, labels == 1
    recall = share((says_text & text).sum(), text.sum())
    if text.all():
        return rates("window", None, recall)
    false_rate = share((says_text & ~text).sum(), (~text).sum())
    false, true = roc(labels, scores)
    return {
        "window_accuracy": (recall + 1 - false_rate) / 2,
        **rates("window", share(recall, recall + false_rate), recall),
        "window_auc": float(np.trapezoid(true, false)),
    }
