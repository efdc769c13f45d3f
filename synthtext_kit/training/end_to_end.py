"""Finding and reading together: a word counts if its box matches and its text is right."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from operator import length_hint

from synthtext_kit.core.errors import SynthkitError
from synthtext_kit.core.images import Pixels
from synthtext_kit.core.labels import Annotations
from synthtext_kit.core.progress import progress_bar
from synthtext_kit.core.samples import Sample
from synthtext_kit.inference.detection import Detection, Found
from synthtext_kit.inference.reader import Reader
from synthtext_kit.metrics.boxes import BoxScore, matched_metrics, score_boxes
from synthtext_kit.metrics.texts import folded
from synthtext_kit.training.task import Scores


def score_readings(found: list[Found], annotations: Annotations) -> BoxScore:
    """Texts are compared `folded`. A word with no letter or digit in its label is don't-care."""
    words = tuple(
        word._replace(ignore=word.ignore or not folded(word.text or ""))
        for word in annotations.words
    )
    score = score_boxes([each.polygon for each in found], replace(annotations, words=words))
    right = [
        (a, b) for a, b in score.pairs if folded(found[a].text or "") == folded(words[b].text or "")
    ]
    return score._replace(pairs=right)


def score_end_to_end(
    detector: Callable[[Pixels], Detection], reader: Reader, scenes: Iterable[Sample]
) -> Scores:
    """`box_*` and `end_to_end_*` by the ICDAR 2015 rule."""
    boxes, readings = [], []
    with progress_bar("Finding and reading", length_hint(scenes) or None, "photos") as advance:
        for scene in scenes:
            pixels = scene.pixels()
            found = reader.read_found(pixels, detector(pixels).words)
            boxes.append(score_boxes([each.polygon for each in found], scene.annotations))
            readings.append(score_readings(found, scene.annotations))
            advance(1)
    if not any(score.true for score in readings):
        raise SynthkitError("These photos have no word with a text; score on some that have.")
    return Scores(matched_metrics(boxes) | matched_metrics(readings, "end_to_end"), len(boxes))
