"""CVAT for images 1.1: one XML file of images, each with its shapes and their attributes."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import islice
from xml.etree.ElementTree import Element

import numpy as np

from synthtext_kit.core.geometry import box_quad, turned
from synthtext_kit.core.labels import Points
from synthtext_kit.formats.contract import Entry, Reader
from synthtext_kit.formats.fields import TEXT_FIELDS, region
from synthtext_kit.formats.input_file import InputFile, points, stated_size
from synthtext_kit.formats.polygons import drawn, ellipse


def text_field(files: Iterable[InputFile]) -> str | None:
    """The attribute with a usual name, or else the free-text one with the most values."""
    values, choices = defaultdict(set), set()
    for file in files:
        with file.blamed("cvat"):
            for node in islice(file.elements("attribute"), 20_000):
                if name := node.get("name"):
                    values[name].add((node.text or "").strip())
                elif node.findtext("input_type") not in ("text", None):
                    choices.add(node.findtext("name"))
    named = [name for name in values if name.lower() in TEXT_FIELDS and name not in choices]
    free = [name for name in values if name not in choices and values[name] - {"", "true", "false"}]
    return max(named or free, key=lambda name: len(values[name] - {""}), default=None)


def _polygon(shape: Element) -> Points | None:
    def numbers(*names: str) -> list[float]:
        return [float(shape.attrib[name]) for name in names]

    if shape.tag == "polygon":
        return drawn(points(shape.attrib["points"].replace(";", ",").split(",")))
    if shape.tag == "mask":
        x, y, width, height = numbers("left", "top", "width", "height")
        return box_quad(x, y, x + width, y + height)
    if shape.tag == "box":
        polygon = box_quad(*numbers("xtl", "ytl", "xbr", "ybr"))
    elif shape.tag == "ellipse":
        polygon = ellipse(np.array(numbers("cx", "cy")), *numbers("rx", "ry"))
    else:
        return None
    return turned(polygon, math.radians(float(shape.get("rotation", 0))), polygon.mean(0))


def read(file: InputFile) -> Iterator[Entry]:
    for image in file.elements("image"):
        words, shapes = [], [shape for shape in image if shape.tag != "tag"]
        for shape in shapes:
            if (polygon := _polygon(shape)) is not None:
                fields = {a.attrib["name"]: (a.text or "").strip() for a in shape.iter("attribute")}
                words.append(region(polygon, fields, file.text_field, shape.get("label")))
        # CVAT also lists the images that nobody has looked at yet.
        complete, size = 0 < len(words) == len(shapes), stated_size(image.attrib)
        yield Entry(image.attrib["name"], words, None, complete, size, split=image.get("subset"))


READER = Reader(
    (".xml",),
    lambda name, head: "<annotations" in head,
    read,
    as_shown=True,
    text_field=text_field,
    own_splits=True,
)
