"""The user's word lists, running text and character sets."""

import codecs
import csv
import hashlib
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
import regex

from synthtext_kit.core.cells import cells
from synthtext_kit.core.errors import SynthkitError

MAX_LENGTH = 100
"""Characters in one label."""
MAX_FILE_BYTES = 100_000_000
_BLOCK = 1 << 20

# Joiners and Mongolian selectors change how letters look. No other invisible character does, so
# none belongs in a label: not a byte-order mark, a soft hyphen or a direction mark.
_UNSEEN = regex.compile(
    r"[\p{Default_Ignorable_Code_Point}\x1a--[\u200c\u200d\u180b-\u180f]]", regex.V1
)
_PRESENTATION_FORMS = regex.compile(r"[\ufb00-\ufdef\ufe70-\ufefc]+")
_UNDRAWABLE = regex.compile(r"[\x00-\x08\x0e-\x1f\x7f-\x9f\ufffd]|(?<!\S)\p{M}").search


def clean(text: str) -> str:
    """Text as a label holds it: composed, in plain letters, with nothing that cannot be seen."""
    if text.isascii() and "\x1a" not in text:
        return text
    text = _UNSEEN.sub("", text)
    text = _PRESENTATION_FORMS.sub(lambda forms: unicodedata.normalize("NFKC", forms[0]), text)
    return unicodedata.normalize("NFC", text)


def _blocks(path: Path, encoding: str) -> Iterator[str]:
    """The cleaned text of a file, some whole lines at a time."""
    if not path.is_file():
        raise SynthkitError(f"{path} is not a file; check the path.")
    if path.stat().st_size > MAX_FILE_BYTES:
        raise SynthkitError(f"{path} is over {MAX_FILE_BYTES // 10**6} MB; give a part of it.")
    wrong = SynthkitError(
        f"{path} is not {encoding.upper()} text; name its encoding with --encoding, "
        "such as cp1252, utf-16 or gb18030."
    )
    try:
        with path.open(encoding=encoding) as file:
            carried = ""
            while block := carried + file.read(_BLOCK) + (ending := file.readline(_BLOCK)):
                if "\0" in block:
                    raise wrong
                # A whole corpus may be one line. It is cut at a space, leaving a rest that is
                # still too long to pass for a line of a list.
                cut = len(block)
                if len(ending) == _BLOCK and not ending.endswith("\n"):
                    cut = max(block.rfind(" ", 0, -10 * MAX_LENGTH), cut - _BLOCK)
                block, carried = block[:cut], block[cut:]
                yield clean(block)
    except UnicodeError:
        raise wrong from None


def check_encoding(name: str) -> str:
    """The encoding's standard name."""
    try:
        "".encode(name)
        return codecs.lookup(name).name
    except LookupError:
        raise ValueError("it must name an encoding, such as utf-8, cp1252 or utf-16") from None


class WordFile:
    """The usable entries of a file: its lines or, for running text, its words.

    They are kept as one run of bytes, which takes a fifth of the memory of a list of strings.
    """

    def __init__(
        self, path: Path, encoding: str, running: bool, allows: Callable[[str], bool] | None
    ) -> None:
        self.running = running or _is_prose(path, encoding)
        self.left_out: Counter[str] = Counter()
        self.first_line: dict[str, int] = {}
        """Where each reason in `left_out` first applied."""
        self.characters: set[str] = set()
        self._data = bytearray(b"\n")
        number = 0
        for block in _blocks(path, encoding):
            lines = block.removesuffix("\n").split("\n")
            if path.suffix.lower() == ".csv":
                lines = _only_column(path, lines, number)
            if "\t" in block and not self.running:
                _refuse_columns(path, lines, number)
            kept = "".join(self._usable(lines, number, bool(_UNDRAWABLE(block)), allows))
            self.characters.update(kept)
            self._data += kept.encode()
            number += block.count("\n")
        self.characters.discard("\n")
        self.sha256 = hashlib.sha256(memoryview(self._data)[1:]).hexdigest()
        breaks = np.flatnonzero(np.frombuffer(self._data, np.uint8) == 10)
        self._breaks = breaks.astype(np.uint32).data

    def _usable(
        self, lines: list[str], before: int, suspect: bool, allows: Callable[[str], bool] | None
    ) -> Iterator[str]:
        for number, line in enumerate(lines, before + 1):
            words = line.split()
            for entry in words if self.running else (" ".join(words),):
                if not entry.strip(" \u200c\u200d"):
                    continue
                if len(entry) > MAX_LENGTH:
                    reason = f"over {MAX_LENGTH} characters"
                elif suspect and _UNDRAWABLE(entry):
                    reason = "control character or stray mark"
                elif allows and not allows(entry):
                    reason = "outside the charset"
                else:
                    yield entry + "\n"
                    continue
                self.left_out[reason] += 1
                self.first_line.setdefault(reason, number)

    def __len__(self) -> int:
        return len(self._breaks) - 1

    def __getitem__(self, index: int) -> str:
        return self._data[self._breaks[index] + 1 : self._breaks[index + 1]].decode()


def _is_prose(path: Path, encoding: str) -> bool:
    """Whether most words at the start stand in paragraphs: lines too long to be one label."""
    lines = [line.split() for line in next(_blocks(path, encoding), "").split("\n", 2000)[:2000]]
    in_paragraphs = sum(len(words) for words in lines if len(" ".join(words)) > MAX_LENGTH)
    return in_paragraphs > sum(map(len, lines)) / 2


def _only_column(path: Path, lines: list[str], before: int) -> list[str]:
    """The cells of a spreadsheet's one column, without their quotes."""
    column = []
    for number, line in enumerate(lines, before + 1):
        try:
            row = list(filter(None, cells(line, ",")))
        except csv.Error:
            row = None
        if row is None or len(row) > 1 or (";" in line and not line.startswith('"')):
            raise SynthkitError(
                f"{path}, line {number}, has several columns or a stray quote; keep one column, "
                "or name the file .txt if each line is one entry."
            )
        column.append("".join(row))
    return column


def _refuse_columns(path: Path, lines: list[str], before: int) -> None:
    for number, line in enumerate(lines, before + 1):
        if "\t" in line.strip():
            raise SynthkitError(
                f"{path}, line {number}, has columns parted by a tab; keep one entry a line."
            )


def read_charset(value: str | Path, encoding: str) -> str:
    """The characters of a string, or of the file that it names, sorted."""
    text = str(value)
    if regex.search(r"\p{Surrogate}", text):
        raise SynthkitError("--charset is not UTF-8; give it as a file, with --encoding.")
    is_name = regex.fullmatch(r".*\w\.(txt|dict|lst)", text, regex.I)
    if not (
        isinstance(value, Path) or is_name or (len(text.encode()) < 255 and Path(text).is_file())
    ):
        return "".join(sorted(set(clean(text))))
    lines = "".join(_blocks(Path(text).expanduser(), encoding)).split("\n")
    # A space counts on a line of its own or between characters. Dictionaries also list <tokens>.
    entries = [line if line == " " else line.strip() for line in lines]
    characters = {c for entry in entries if not regex.fullmatch(r"<\w+>", entry) for c in entry}
    return "".join(sorted(characters - {"\t"}))
