"""What the rows of one split hold, in numbers. Memory does not grow with the split."""

import math
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from typing import Any

import numpy as np

from synthtext_kit.core.geometry import word_angle, word_size
from synthtext_kit.core.labels import Points
from synthtext_kit.formats.photo_bytes import stored_photo
from synthtext_kit.store.reader import StoredSplit
from synthtext_kit.store.schema import WINDOW_CLASSES

QUANTILES = {"min": 0, "p5": 0.05, "p25": 0.25, "median": 0.5, "p75": 0.75, "p95": 0.95, "max": 1}
SIZED_CROPS = 5000
"""A crop's size is in its image, so it is read from about this many, spread over the split."""


def spread(values: Counter[float]) -> dict[str, float] | None:
    """The quantiles and the mean of counted values; None if there are none."""
    if not values:
        return None
    points, counts = np.array(sorted(values.items()), np.float64).T
    marks = np.quantile(points, list(QUANTILES.values()), weights=counts, method="inverted_cdf")
    mean = round(float(np.average(points, weights=counts)), 2)
    return {**dict(zip(QUANTILES, marks.tolist(), strict=True)), "mean": mean}


class _Values(dict[str, Counter[float]]):
    def add(self, **values: float) -> None:
        for name, value in values.items():
            self[name][round(value, 1)] += 1


def _height_and_angle(polygon: Points) -> tuple[float, float]:
    if len(polygon) != 4:
        return word_size(polygon)[1], word_angle(polygon)
    # The same as above, ten times as fast.
    a, b, c, d = (complex(x, y) for x, y in polygon.tolist())
    area, length = abs(((c - a).conjugate() * (d - b)).imag) / 2, (abs(b - a) + abs(c - d)) / 2
    return area / length if length else 0.0, math.degrees(math.atan2((b - a).imag, (b - a).real))


def _report(values: _Values, characters: Counter[str] | None, **counts: int) -> dict[str, Any]:
    report = {**counts, **{name: spread(counted) for name, counted in values.items()}}
    return report if characters is None else report | {"characters": dict(characters.most_common())}


def _values(*names: str) -> _Values:
    return _Values({name: Counter() for name in names})


def _scenes(rows: StoredSplit) -> dict[str, Any]:
    values = _values(
        "image_width",
        "image_height",
        "words_per_scene",
        "text_height",
        "text_height_percent",
        "angle",
        "word_length",
    )
    counts = dict.fromkeys(("words", "ignored", "without_text", "partly_labelled"), 0)
    characters: Counter[str] = Counter()
    for scene in rows:
        words = [word for word in scene.annotations.words if not word.ignore]
        values.add(image_width=scene.width, image_height=scene.height, words_per_scene=len(words))
        counts["words"] += len(scene.annotations.words)
        counts["ignored"] += len(scene.annotations.words) - len(words)
        counts["partly_labelled"] += not scene.annotations.complete
        for word in words:
            height, angle = _height_and_angle(word.polygon)
            if math.isfinite(height):
                share = 100 * height / max(1, min(scene.width, scene.height))
                values.add(text_height=height, text_height_percent=share, angle=angle)
            if word.text is None:
                counts["without_text"] += 1
            else:
                values["word_length"][len(word.text)] += 1
        characters.update("".join([word.text or "" for word in words]))
    return _report(values, characters, **counts)


def _windows(rows: StoredSplit) -> dict[str, Any]:
    values, counts = _values("window_side", "coverage_percent"), dict.fromkeys(WINDOW_CLASSES, 0)
    for row in rows:
        counts[WINDOW_CLASSES[row.window.label]] += 1
        values.add(window_side=row.window.side, coverage_percent=100 * row.window.coverage)
    return _report(values, None, **counts)


def _some_images(rows: StoredSplit) -> Iterator[bytes]:
    """The first of up to ten shards."""
    shards = rows.shards[:: len(rows.shards) // 10 + 1]
    share = SIZED_CROPS / max(sum(shard.rows for shard in shards), 1)
    for shard in shards:
        for row in islice(StoredSplit(rows.root, [shard]), math.ceil(share * shard.rows)):
            yield row.image


def _crops(rows: StoredSplit) -> dict[str, Any]:
    values, characters = _values("image_width", "image_height", "word_length"), Counter[str]()
    for row in rows:
        values["word_length"][len(row.text)] += 1
        characters.update(row.text)
    for data in _some_images(rows):
        _, width, height = stored_photo(data, "A stored image", as_shown=False)
        values.add(image_width=width, image_height=height)
    return _report(values, characters, negatives=values["word_length"].pop(0, 0))


def statistics(view: str, rows: StoredSplit) -> dict[str, Any]:
    """Counts, a `spread` for each measure, and the characters by frequency."""
    return {"scenes": _scenes, "windows": _windows}.get(view, _crops)(rows)
