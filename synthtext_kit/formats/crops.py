"""Word or character images, listed in a file of `path<TAB>text` lines."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import NamedTuple

from synthtext_kit.core.cells import cells
from synthtext_kit.core.photos import PHOTO_SUFFIXES
from synthtext_kit.core.samples import TextCrop
from synthtext_kit.formats.contract import Entry, Exported, Reader, Writer
from synthtext_kit.formats.input_file import InputFile, Misread, fits_a_line, unquoted
from synthtext_kit.formats.output_folder import OutputFolder

IMAGE_SUFFIX = rf"(?i:{'|'.join(map(re.escape, sorted(PHOTO_SUFFIXES)))})"
# Spreadsheets and ICDAR's word sets put a comma or a semicolon in place of the tab.
_SEPARATED = rf'{IMAGE_SUFFIX}"?) *(?:, *(".*"|[^,\n]*)|; *(".*"|[^;\n]*))[ ,;]*$'
_LINE = re.compile(rf"(.*?{_SEPARATED}")
_START = re.compile(rf'{IMAGE_SUFFIX}"? *\t(?! *\[\s*(?:\{{\s*"|\]))|({_SEPARATED}', re.MULTILINE)
_HEADER = re.compile(r'"?(path|file|image|img|name)[a-z_ ]*"? *[\t,;]', re.IGNORECASE)
_DOUBLED_QUOTES = re.compile(r'"(?:[^"]*+"")+[^"]*+"')
_FILE_COLUMN = re.compile(r"(file|image|img|crop)?[ _]?(path|file|name)?(?<=.)")
_TEXT_COLUMN = re.compile(r"text|label|words?|transcript(ion)?|ground.?truth|gt")
_BOX_COLUMN = re.compile(r"x.?(\d|min)?|left|b?box(es)?|points|polygon")


class _Columns(NamedTuple):
    separator: str
    number: int
    file: int
    text: int


def _tabbed(name: str, text: str, ours: bool = False) -> Entry:
    """A spreadsheet quotes every cell, or else only a text whose own quotes it doubles."""
    quoted = name.startswith('"') or (not ours and _DOUBLED_QUOTES.fullmatch(text))
    return Entry(unquoted(name), text=unquoted(text) if quoted else text)


def _columns(header: str, text_field: str | None = None) -> _Columns | None:
    """Where a table's header puts the path and the text. A table of boxes is not one of crops."""
    separator = max("\t,;", key=header.count)
    names = [name.strip().strip('"') for name in header.lower().split(separator)]
    is_text = text_field.lower().__eq__ if text_field else _TEXT_COLUMN.fullmatch
    files = [n for n, name in enumerate(names) if _FILE_COLUMN.fullmatch(name)]
    texts = [n for n, name in enumerate(names) if is_text(name)]
    if len(files) != 1 or len(texts) != 1 or any(map(_BOX_COLUMN.fullmatch, names)):
        return None
    return _Columns(separator, len(names), *files, *texts)


def _row(line: str, columns: _Columns) -> Entry:
    tabs = columns.separator == "\t"
    row = list(map(str.strip, line.split("\t"))) if tabs else cells(line, columns.separator)
    if len(row) < columns.number or any(row[columns.number :]):
        raise Misread(f"there are {len(row)} columns, but the header has {columns.number}")
    name, text = row[columns.file], row[columns.text]
    return _tabbed(name, text) if tabs else Entry(name, text=text)


def _entry(line: str, ours: bool) -> Entry:
    name, tab, text = line.partition("\t")
    if not tab:
        if not (match := _LINE.match(line)):
            raise Misread("expected an image's path, a tab and the text")
        name, text = match[1], unquoted((match[2] or match[3] or "").strip())
    name, text = name.strip(), text.strip()
    if "\t" in text:
        raise Misread("there are more than the two columns path and text")
    return _tabbed(name, text, ours) if tab else Entry(unquoted(name), text=text)


def read(file: InputFile) -> Iterator[Entry]:
    lines = file.lines()
    first = next(lines, "")
    columns = _columns(first, file.text_field)
    if columns and columns[1:] != (2, 0, 1):
        yield from (_row(line, columns) for line in lines)
    else:
        header = not first or columns or _HEADER.match(first)
        yield from (
            _entry(line, file.ours) for line in (lines if header else chain([first], lines))
        )


def recognise(name: str, head: str) -> object:
    return _START.search(head) or (
        re.search(IMAGE_SUFFIX, head) and _columns(head.splitlines()[0][:1000])
    )


def write(out: OutputFolder, split: str, crops: Iterable[TextCrop]) -> None:
    with out.text(f"{split}/labels.txt") as file:
        for crop in crops:
            if fits_a_line(crop.text) and "\t" not in crop.text:
                file.write(f"images/{out.image(split, crop)}\t{crop.text}\n")
            else:
                out.notes["crops left out, because this format cannot hold their text"] += 1


def finish(out: OutputFolder, made: Exported) -> str:
    return "\n".join(f"{split}: {made.folder / split / 'labels.txt'}" for split in made.splits)


READER = Reader((".txt", ".tsv", ".csv"), recognise, read, as_shown=True)
WRITERS = dict.fromkeys(("words", "chars"), Writer(write, finish))
