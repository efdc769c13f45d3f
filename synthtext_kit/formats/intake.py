"""Entries of annotation files as rows: each image is found and each polygon checked."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from unicodedata import normalize

import regex

from synthtext_kit.core.errors import SynthkitError
from synthtext_kit.core.labels import Annotations, Word
from synthtext_kit.core.progress import log
from synthtext_kit.core.samples import Sample, TextCrop, row_id
from synthtext_kit.formats.contract import Entry
from synthtext_kit.formats.input_file import InputFile, Misread
from synthtext_kit.formats.photo_bytes import Photo, stored_photo
from synthtext_kit.formats.photo_finder import Ambiguous, split_named
from synthtext_kit.formats.polygons import repair, upright
from synthtext_kit.formats.source import Source, formats_of
from synthtext_kit.formats.table import READERS
from synthtext_kit.store.shards import Tally

UNLABELLED = "images with no labels"
_GT_MARK = re.compile(r"^(?:(?:poly|rect)_)?gt_|_gt$", re.IGNORECASE)
_SHAPES = re.compile(r'"(?:polygons?|bbox)"\s*:')
_NAMED_AT_MOST = 5


@dataclass
class Intake:
    """Reads one source. What it counts goes to `tally`, which its user may swap."""

    source: Source
    skip_missing: bool = False
    complete: bool | None = None
    text_field: str | None = None
    tally: Tally = field(default_factory=Tally)
    used: dict[str, int] = field(default_factory=dict)
    """The images met so far, each with a hash of its labels."""
    skipped: int = 0
    has_text: bool = False
    """Whether a word of a scene has had any."""

    def __post_init__(self) -> None:
        self.reader = READERS[self.source.format]
        self._prefix = f"{self.source.folder.as_posix()}/".removeprefix("./")
        self._partial = set(self.source.export.get("partial") or ())
        if self.reader.text_field and not self.text_field:
            files = (file for _, file, _ in self._files(self.source.files))
            if found := self.reader.text_field(files):
                log.info("Reading the text from %r; --text-field names another field.", found)
            self.text_field = found

    def _files(self, names: Iterable[str]) -> Iterator[tuple[str, InputFile, str | None]]:
        """Each file with its name and, in a format with one for each image, its namesake."""
        ours = bool(self.source.export)
        for name in names:
            file, image = InputFile(self._prefix + name, self.text_field, ours), None
            if self.reader.per_image:
                stem = file.stem
                image = self._find(file, name, _GT_MARK.sub("", stem, count=1), stem)
                if not image and self._is_stray(name):
                    log.info("Passed over %s, which is not %s.", file.path, self.source.format)
                    continue
            yield name, file, image

    def _is_stray(self, name: str) -> bool:
        """A README or a list of classes."""
        return (
            len(self.source.files) > 1
            and (self.source.folder / name).stat().st_size > 0
            and not _GT_MARK.search(Path(name).stem)
            and not any(READERS[f].per_image for f in formats_of(self.source.folder, name))
        )

    def _find(self, file: InputFile, name: str, written: str, alias: str) -> str | None:
        find, near = self.source.photos.find, name.rpartition("/")[0]
        try:
            return find(written, near) or (find(alias, near) if alias else None)
        except Ambiguous as error:
            raise SynthkitError(
                f"{file.place}: {error}; name the right folder with --images."
            ) from None

    def _entries(self, names: Iterable[str]) -> Iterator[Entry]:
        for _, file, _ in self._files(names):
            with file.blamed(self.source.format):
                yield from self.reader.read(file)

    def files_by_split(self) -> dict[str | None, list[str]]:
        """The annotation files, by the splits that their paths or their entries speak of."""
        splits: dict[str | None, list[str]] = {}
        for name in self.source.files:
            named = {split_named(name.rpartition("/")[0] if self.reader.per_image else name)}
            if self.reader.own_splits:
                named = {self._split(name, entry) for entry in self._entries([name])}
            for split in named:
                splits.setdefault(split, []).append(name)
        return splits

    def _split(self, name: str, entry: Entry) -> str | None:
        return split_named(f"{name}/{entry.split}")

    def view(self) -> str:
        """`scenes`, or for crops `words`, or `chars` if no label is longer than a character."""
        first = InputFile(self._prefix + self.source.files[0])
        if self.source.export.get("view") in ("scenes", "words", "chars"):
            return self.source.export["view"]
        if self.reader.per_image or self.reader.only_scenes:
            return "scenes"
        if first.path.endswith(".json") and _SHAPES.search(first.head()):
            return "scenes"
        view, character = None, regex.compile(r"\X?")
        for entry in self._entries(self.source.files):
            if entry.words is not None:
                return "scenes"
            if entry.text:
                view = "chars"
                if not character.fullmatch(entry.text):
                    return "words"
        return view or "words"

    def _photo(self, file: InputFile, image: str | None, entry: Entry) -> Photo | None:
        root = self.source.photos.root
        try:
            if image:
                shown = f"{root}/{image}"
                with open(shown, "rb", 0) as photo:  # noqa: PTH123
                    data = photo.read()
            elif entry.data is not None and (entry.data or not entry.image):
                data, shown = entry.data, f"{file.place}: the image"
            else:
                raise SynthkitError(
                    f"{file.place}: no image in {root} fits {entry.image[:200]!r}; "
                    "name its folder with --images."
                )
            return stored_photo(data, shown, self.reader.as_shown, entry.size)
        except SynthkitError as error:
            if not self.skip_missing:
                hint = f"{str(error).rstrip('.')}, or go on without it with --skip-missing."
                raise SynthkitError(hint) from None
            self.skipped += 1
            self.tally.drops["missing or damaged images"] += 1
            if self.skipped <= _NAMED_AT_MOST:
                log.warning("Left out: %s.", str(error).rpartition(";")[0])
            return None

    def _text(self, text: str) -> str:
        """Text that looks the same is the same label, unless it comes back from our own export."""
        text.encode()  # JSON allows lone surrogates.
        return text if self.source.export else normalize("NFC", text).replace("\xa0", " ")

    def _annotations(self, entry: Entry, photo: Photo, complete: bool) -> Annotations:
        _, width, height = photo
        if entry.size and entry.size != (width, height):
            raise Misread(
                f"the labels are for an image of {entry.size[0]} × {entry.size[1]} pixels, but "
                f"{entry.image} has {width} × {height}"
            )
        words, ordered = [], self.reader.ordered or self.source.export
        for word in entry.words or ():
            given = word.polygon * (width, height) if self.reader.relative else word.polygon
            if (polygon := repair(given, width, height)) is None:
                self.tally.drops["regions with no area in the image"] += 1
                continue
            polygon = polygon if ordered else upright(polygon)
            text = word.text if not word.text or word.text.isascii() else self._text(word.text)
            same = polygon is word.polygon and text is word.text
            words.append(word if same else Word(text, polygon, *word[2:]))
        complete = complete if self.complete is None else self.complete
        self.has_text = self.has_text or any(word.text for word in words)
        counts = self.tally.counts
        counts["words"] += len(words)
        counts["ignored words"] += sum([word.ignore for word in words])
        counts["partly labelled scenes"] += not complete
        return Annotations(tuple(words), complete)

    def _is_repeat(self, image: str, entry: Entry) -> bool:
        labels = hash((entry.text, *[(w.text, w.polygon.tobytes()) for w in entry.words or ()]))
        if image not in self.used:
            self.used[image] = labels
            return False
        if self.used[image] != labels:
            raise Misread(f"{image} has other labels already, here or in another file")
        return True

    def _row(
        self, file: InputFile, image: str | None, entry: Entry, view: str, identity: str
    ) -> Sample | TextCrop | None:
        if entry.words is None and not (entry.text or (view == "chars" and entry.text == "")):
            self.tally.drops[UNLABELLED] += image is None  # The others are counted as unused.
            return None
        if (view == "scenes") != (entry.words is not None):
            raise Misread("scenes and crops are mixed, but need an import each")
        if image and self._is_repeat(image, entry):
            self.tally.drops["repeated entries"] += 1
            return None
        if (photo := self._photo(file, image, entry)) is None:
            return None
        name = image or re.split(r"[/\\]", entry.image)[-1] or None
        if name and not name.isascii():
            name = name.encode(errors="replace").decode()
        if entry.text is not None:
            return TextCrop(identity, photo.data, self._text(entry.text), name=name)
        complete = entry.complete
        if self._partial and image:
            complete = "/".join((self.source.photos.root / image).parts[-3:]) not in self._partial
        return Sample(identity, *photo, self._annotations(entry, photo, complete), name=name)

    def rows(
        self, names: Iterable[str], view: str, split: str, only_its_own: bool
    ) -> Iterator[Sample | TextCrop]:
        """The rows of the annotation files `names`; perhaps only the entries that name `split`."""
        index, choosy = 0, only_its_own and self.reader.own_splits
        for name, file, namesake in self._files(names):
            with file.blamed(self.source.format):
                for entry in self.reader.read(file):
                    if choosy and (self._split(name, entry) or "train") != split:
                        continue
                    image = namesake
                    if not self.reader.per_image or entry.alias:
                        image = self._find(file, name, entry.image, entry.alias)
                    if row := self._row(file, image, entry, view, row_id(split, index)):
                        index += 1
                        yield row
