"""What a format reads, what it writes, and how it is recognised."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from synthtext_kit.core.labels import Word
from synthtext_kit.formats.input_file import InputFile
from synthtext_kit.formats.output_folder import OutputFolder

DONT_CARE = "###"


class Entry(NamedTuple):
    """One image as an annotation file gives it: a scene has `words` and a crop has `text`.

    An entry with neither is unlabelled. Polygons are as the file has them, unchecked.
    """

    image: str
    """Its name in the file, which is rarely an exact path."""
    words: Sequence[Word] | None = None
    text: str | None = None
    complete: bool = True
    size: tuple[int, int] | None = None
    """The (width, height) that the file states."""
    alias: str = ""
    """The name to try if no image has the first."""
    data: bytes | None = None
    """The image itself, where the file holds it."""
    split: str | None = None
    """The file's own name for the image's split."""


class Reader(NamedTuple):
    """How one format is imported."""

    suffixes: tuple[str, ...]
    recognise: Callable[[str, str], object]
    """Truthy if a file with this lower-case name and this first text is of the format."""
    read: Callable[[InputFile], Iterator[Entry]]
    per_image: bool = False
    """One annotation file for each image, named after it."""
    only_scenes: bool = False
    """It holds no crops, so no file is read just to learn the view. `per_image` implies it."""
    as_shown: bool = False
    """Coordinates are on the photo as EXIF turns it, not on its stored pixels."""
    relative: bool = False
    """Coordinates are shares of the width and height."""
    ordered: bool = True
    """A polygon's first point is the top-left of its text."""
    text_field: Callable[[Iterable[InputFile]], str | None] | None = None
    """Finds the field that holds the text, where users choose their own."""
    own_splits: bool = False
    """Entries name their split."""


class Exported(NamedTuple):
    """What a trainer's config needs to know."""

    folder: Path
    train: str
    val: str
    """The names of the splits to train and to validate on."""
    splits: tuple[str, ...]
    alphabet: str
    """Every character of the crops' labels, sorted."""
    longest: int


class Writer(NamedTuple):
    """How one view is exported in one format."""

    write: Callable[[OutputFolder, str, Iterable[Any]], None]
    """Writes the rows of one split, below a folder of that name."""
    finish: Callable[[OutputFolder, Exported], str]
    """Writes what the splits share, and gives the trainer's config."""
    dont_care: bool = True
    """Whether the format can mark a region as don't-care."""
    partial: bool = False
    """Whether it can say that a scene holds text that is not labelled."""
    read_as: str | None = None
    """The format that reads it back, if that has another name."""
