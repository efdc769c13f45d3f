"""ICDAR 2003: one XML file of tagged rectangles. `words.xml` has their text."""

import math
from collections.abc import Iterator
from xml.etree.ElementTree import Element

from synthtext_kit.core.geometry import box_quad, turned
from synthtext_kit.core.labels import Word
from synthtext_kit.formats.contract import Entry, Reader
from synthtext_kit.formats.input_file import InputFile, Misread


def _word(node: Element) -> Word:
    # `offset` is the slant of the letters. The competition scores the box without it.
    x, y, width, height = (float(node.attrib[key]) for key in ("x", "y", "width", "height"))
    box = box_quad(x, y, x + width, y + height)
    box = turned(box, math.radians(float(node.get("rotation", 0))), box[0])
    return Word(node.findtext("tag", "").strip() or None, box)


def read(file: InputFile) -> Iterator[Entry]:
    for image in file.elements("image"):
        if not (name := image.findtext("imageName")):
            raise Misread("it has no <imageName>")
        yield Entry(name, [_word(node) for node in image.iter("taggedRectangle")])


READER = Reader((".xml",), lambda name, head: "<tagset" in head and "<lex" not in head, read)
