"""MSRA-TD500: `<stem>.gt` with lines of index, difficult, x, y, width, height and radians."""

from collections.abc import Iterator

from synthtext_kit.core.geometry import box_quad, turned
from synthtext_kit.core.labels import Word
from synthtext_kit.formats.contract import Entry, Reader
from synthtext_kit.formats.input_file import InputFile, Misread


def _word(line: str) -> Word:
    fields = line.replace(",", " ").split()
    if len(fields) != 7:
        raise Misread("expected index, difficult, x, y, width, height and angle")
    _, difficult, x, y, width, height, radians = map(float, fields)
    box = box_quad(x, y, x + width, y + height)
    return Word(None, turned(box, radians, box.mean(0)), bool(difficult))


def read(file: InputFile) -> Iterator[Entry]:
    yield Entry(file.stem, [_word(line) for line in file.lines()])


READER = Reader((".gt",), lambda name, head: True, read, per_image=True)
