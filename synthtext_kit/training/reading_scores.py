"""A reader's scores on word images, with its mistakes and its confusion matrix."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice
from typing import Any
from unicodedata import normalize

import numpy as np

from synthtext_kit.core.images import Pixels, decode, encode_jpeg
from synthtext_kit.core.manifest import Manifest
from synthtext_kit.core.samples import Sample, TextCrop
from synthtext_kit.metrics.texts import (
    Pair,
    character_metrics,
    character_pairs,
    confusion,
    error_rate,
    folded,
    word_metrics,
)
from synthtext_kit.preview.drawing import DARK, draw_caption, fitted
from synthtext_kit.training.data import has_rows
from synthtext_kit.training.task import Gallery, Scores
from synthtext_kit.views.rails import word_rails
from synthtext_kit.views.words import CROP_QUALITY, cut_word, with_margin

SHOWN = 24
_MOST_CLASSES, _CELL = 64, 18


def first_view(manifest: Manifest, *views: str) -> str:
    """The first of `views` that has rows, or else the first, whose lack is then named."""
    return next((view for view in views if has_rows(manifest, view)), views[0])


def as_crops(rows: Iterable[Any]) -> Iterator[TextCrop]:
    """Crops as they are, and of scenes every word that has a text and is not ignored.

    Unlike `synthkit words` it drops none for its neighbours, which would flatter a score.
    """
    for row in rows:
        if not isinstance(row, Sample):
            yield row
        elif words := [word for word in row.annotations.words if word.text and not word.ignore]:
            pixels = row.pixels()
            for word in words:
                crop = cut_word(pixels, with_margin(word_rails(word)))
                yield TextCrop(row.id, encode_jpeg(crop, CROP_QUALITY), word.text or "", row.id)


def in_parts(rows: Iterable[TextCrop]) -> Iterator[list[TextCrop]]:
    rest = iter(rows)
    while part := list(islice(rest, 512)):
        yield part


def mistake(row: TextCrop, reading: str) -> tuple[Pixels, str]:
    caption = f"{row.text or 'nothing'} read as {reading or 'nothing'}"
    return fitted(row.pixels(), 200, 64)[0], caption


def confusion_gallery(characters: Counter[Pair]) -> Gallery:
    """Rows are the commonest true characters, and columns what they were read as."""
    totals: Counter[str] = Counter()
    for (true, _), count in characters.items():
        totals[true] += count if true else 0
    classes = sorted(true for true, _ in (+totals).most_common(_MOST_CLASSES))
    shares = [[characters[a, b] / totals[a] for b in classes] for a in classes]
    cells = np.pad(np.sqrt(shares).reshape(len(classes), len(classes)), (1, 0))
    picture = (DARK + cells[..., None] * (230, 190, 40)).astype(np.uint8)
    picture = picture.repeat(_CELL, 0).repeat(_CELL, 1)
    for number, character in enumerate(classes, 1):
        draw_caption(picture, character, number * _CELL + 2, 0)
        draw_caption(picture, character, 2, number * _CELL)
    key = "Each row is a true character; the brighter a cell, the more often it was read so."
    return Gallery("Confusion matrix", [(picture, key)])


def score_words(
    read: Callable[[Sequence[Pixels]], dict[str, list[str]]],
    rows: Iterable[TextCrop],
    illustrate: bool,
) -> Scores:
    """`read` takes grey images, and gives their texts under "".

    Another key holds another way to read them, and starts the names of its word measures.
    """
    words: dict[str, list[Pair]] = {"": []}
    mistakes: list[tuple[Pixels, str]] = []
    for part in in_parts(row for row in rows if row.text.strip()):
        labels = [normalize("NFC", row.text.strip()) for row in part]
        ways = read([decode(row.image, grey=True) for row in part])
        for way, readings in ways.items():
            words.setdefault(way, []).extend(zip(labels, readings, strict=True))
        for row, reading in zip(part, ways[""], strict=True):
            if illustrate and len(mistakes) < SHOWN and folded(row.text) != folded(reading):
                mistakes.append(mistake(row, reading))
    characters = character_pairs(words[""])
    metrics = {
        way + name: value for way in words for name, value in word_metrics(words[way]).items()
    }
    metrics |= {"character_error_rate": error_rate(characters)} | character_metrics(characters)
    scores = Scores(metrics, len(words[""]), {"confusion": confusion(characters)})
    if illustrate:
        scores.galleries = [Gallery("Misread words", mistakes), confusion_gallery(characters)]
    return scores
