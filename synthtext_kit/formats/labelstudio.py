"""Label Studio's JSON export: tasks whose results give shapes in percent of the image's size."""

import math
import re
from collections.abc import Iterator
from typing import Any
from urllib.parse import unquote

import numpy as np

from synthtext_kit.core.geometry import box_quad, turned
from synthtext_kit.core.labels import Points, Word
from synthtext_kit.formats.contract import Entry, Reader
from synthtext_kit.formats.crops import IMAGE_SUFFIX
from synthtext_kit.formats.fields import is_dont_care, region
from synthtext_kit.formats.input_file import InputFile, Misread, label, points
from synthtext_kit.formats.polygons import drawn, ellipse

_PATH = re.compile(rf"(?:.*\?d=)?(.*?{IMAGE_SUFFIX})(?:[?&#].*)?")
_UPLOAD_MARK = re.compile(r"^(.*/)?[0-9a-f]{8}-")


def _polygon(result: dict[str, Any]) -> Points | None:
    """In shares of the image. A box turns about its top-left corner, and in pixels."""
    value = result["value"]
    if "points" in value:
        return drawn(points(value["points"]) / 100)
    if not value.keys() & {"height", "radiusX"}:
        return None
    size = np.array([result["original_width"], result["original_height"]], np.float64)
    anchor = points([value["x"], value["y"]])[0] * size
    if "radiusX" in value:
        polygon = ellipse(anchor, *points([value["radiusX"], value["radiusY"]])[0] * size)
    else:
        polygon = box_quad(*anchor, *anchor + points([value["width"], value["height"]])[0] * size)
    return turned(polygon, math.radians(float(value.get("rotation", 0))), anchor) / (100 * size)


def _word(results: list[dict[str, Any]], text_field: str | None) -> Word | None:
    """The shape, the class and the text of a region are results that share an id."""
    polygon = next((p for p in map(_polygon, results) if p is not None), None)
    if polygon is None:
        return None
    lines: list[Any] = []
    kinds = []
    for result in results:
        value = result["value"]
        kinds += [k for key in value if key.endswith(("labels", "choices")) for k in value[key]]
        if "text" in value and not lines and text_field in (None, result.get("from_name")):
            lines = value["text"] if isinstance(value["text"], list) else [value["text"]]
    text = " ".join(filter(None, map(label, lines)))
    return region(polygon, {"text": text}, None, next(filter(is_dont_care, kinds), None))


def read(file: InputFile) -> Iterator[Entry]:
    for task in file.entries(file.json(), "task"):
        if "data" not in task:
            raise Misread("this is JSON-MIN, not the full JSON export")
        paths = [_PATH.fullmatch(unquote(v)) for v in task["data"].values() if isinstance(v, str)]
        name = next((path[1] for path in paths if path), task.get("file_upload", ""))
        alias = _UPLOAD_MARK.sub("", name)
        done = [each for each in task.get("annotations", ()) if not each.get("was_cancelled")]
        if not done:
            yield Entry(name, alias=alias)
            continue
        regions: dict[object, list[dict[str, Any]]] = {}
        chosen = max(reversed(done), key=lambda each: bool(each.get("ground_truth")))
        for number, result in enumerate(chosen["result"]):
            if "original_width" in result:
                regions.setdefault(result.get("id", number), []).append(result)
        found = [_word(results, file.text_field) for results in regions.values()]
        words = [word for word in found if word is not None]
        yield Entry(name, words, complete=len(words) == len(found), alias=alias)


def recognise(name: str, head: str) -> object:
    return head.startswith("[") and re.search(r'"(?:original_width|file_upload)"', head)


READER = Reader((".json",), recognise, read, only_scenes=True, as_shown=True, relative=True)
