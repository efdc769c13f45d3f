"""COCO: JSON with `images` and `annotations`. The text is `utf8_string`, as in COCO-Text."""

import math
import re
import tempfile
from collections.abc import Iterable, Iterator
from itertools import chain, count
from typing import Any

import cv2
import numpy as np

from synthtext_kit.core.geometry import box_quad, turned
from synthtext_kit.core.labels import Points, Word
from synthtext_kit.core.samples import Sample
from synthtext_kit.formats.contract import Entry, Exported, Reader, Writer
from synthtext_kit.formats.fields import region
from synthtext_kit.formats.input_file import InputFile, Misread, flag, points, stated_size
from synthtext_kit.formats.output_folder import OutputFolder, to_json, write_json
from synthtext_kit.formats.polygons import bounds, rounded

_START = re.compile(r'\{.*"(?:images|annotations|categories)"\s*:\s*\[', re.DOTALL)
_KEYS = re.compile(r'"(?:file_name|image_id|supercategory)"')


def _polygon(annotation: dict[str, Any], attributes: dict[str, Any]) -> Points:
    parts = annotation.get("segmentation")
    if parts and isinstance(parts, list) and parts[0] != []:
        if not isinstance(parts[0], list) or len(parts) == 1:
            return points(parts)
        return cv2.convexHull(points(list(chain(*parts))).astype(np.float32))[:, 0]
    x, y, width, height = map(float, annotation["bbox"])
    box = box_quad(x, y, x + width, y + height)
    return turned(box, math.radians(float(attributes.get("rotation", 0))), box.mean(0))


def read(file: InputFile) -> Iterator[Entry]:
    content = file.json()
    kinds = {kind["id"]: kind.get("name") for kind in content.get("categories", ())}
    words: dict[str, list[Word]] = {str(image["id"]): [] for image in content["images"]}
    if len(words) < len(content["images"]):
        raise Misread("two images have the same id")
    for annotation in file.entries(content.pop("annotations"), "annotation"):
        if (image_id := str(annotation["image_id"])) not in words:
            raise Misread(f"no image has the id {image_id:.40}")
        attributes = annotation.get("attributes") or {}
        polygon, kind = _polygon(annotation, attributes), kinds.get(annotation.get("category_id"))
        word = region(polygon, attributes | annotation, file.text_field, kind)
        if file.ours and word.ignore:  # There, ### may be a word.
            word = word._replace(ignore=flag(annotation["iscrowd"]))
        words[image_id].append(word)
    for image in file.entries(content["images"], "image"):
        # Labelling tools also list the images that nobody has looked at yet.
        found = words.pop(str(image["id"]))
        complete = flag(image.get("complete", bool(found)))
        yield Entry(image["file_name"], found, complete=complete, size=stated_size(image))


def _annotation(word: Word, number: int, image: int) -> str:
    flat = rounded(word.polygon.ravel())
    (x0, y0, x1, y1), xs, ys = bounds(flat), flat[::2], flat[1::2]
    area = sum(xs[n - 1] * ys[n] - xs[n] * ys[n - 1] for n in range(len(xs))) / 2
    return to_json(
        {
            "id": number,
            "image_id": image,
            "category_id": 1,
            "bbox": [x0, y0, round(x1 - x0, 2), round(y1 - y0, 2)],
            "area": round(area, 2),
            "segmentation": [flat],
            "iscrowd": int(word.ignore),
            "utf8_string": word.text or "",
        }
    )


def write(out: OutputFolder, split: str, scenes: Iterable[Sample]) -> None:
    def items(annotations: Any) -> Iterator[str]:
        numbers = count(1)
        for image, scene in enumerate(scenes, 1):
            name, labels = f"images/{out.image(split, scene)}", scene.annotations
            annotations.writelines(
                f"{_annotation(w, next(numbers), image)}\n" for w in labels.words
            )
            size = {"width": scene.width, "height": scene.height}
            yield to_json({"id": image, "file_name": name, **size, "complete": labels.complete})

    # The two lists grow together, so the second waits on disk.
    with (
        tempfile.TemporaryFile("w+", dir=out.root) as annotations,
        out.text(f"{split}/instances.json") as file,
    ):
        file.write('{"info": {}, "licenses": [], "categories": [{"id": 1, "name": "text"}],\n')
        write_json(file, '"images": [', items(annotations), "],")
        annotations.seek(0)
        write_json(file, '"annotations": [', map(str.rstrip, annotations), "]}")


def finish(out: OutputFolder, made: Exported) -> str:
    return "\n".join(
        f"{role}_dataloader = dict(dataset=dict(type='CocoDataset', "
        f"data_root={str(made.folder / split)!r}, ann_file='instances.json', "
        "data_prefix=dict(img=''), metainfo=dict(classes=('text',))))"
        for role, split in (("train", made.train), ("val", made.val))
    )


def recognise(name: str, head: str) -> object:
    return _KEYS.search(head) and _START.match(head)


READER = Reader((".json",), recognise, read, only_scenes=True, as_shown=True, ordered=False)
WRITERS = {"scenes": Writer(write, finish)}
