"""The folder that an export writes. A hidden ledger in it lists the files that are ours."""

import json
import os
import re
import shutil
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, TextIO

from synthtext_kit.core.errors import SynthkitError
from synthtext_kit.core.files import writing
from synthtext_kit.core.samples import Sample, TextCrop
from synthtext_kit.formats.photo_bytes import suffix

LEDGER = ".synthkit-export"
"""A line of JSON about the export, then the size, time and name of each file."""
_STAGING = ".synthkit-staging"
_CREATE = os.O_WRONLY | os.O_CREAT | os.O_EXCL | getattr(os, "O_BINARY", 0)
_SAFE_STEM = re.compile(
    r"(?!(con|prn|aux|nul|com\d|lpt\d|gt)(\b|_))[a-z0-9][\w.-]{0,99}", re.I | re.A
)

to_json = json.JSONEncoder(separators=(", ", ": "), check_circular=False).encode
"""Escapes all but ASCII, because trainers open their labels in the system's encoding."""


def write_json(file: TextIO, start: str, items: Iterable[str], end: str) -> None:
    """Stream a JSON list or object, one item a line."""
    file.write(start)
    file.writelines(f"{',' * bool(number)}\n{item}" for number, item in enumerate(items))
    file.write(f"\n{end}\n")


def read_ledger(folder: Path) -> dict[str, Any]:
    """What the export in `folder` says of itself; empty if there is none."""
    with suppress(OSError, ValueError), (folder / LEDGER).open("rb") as file:
        about = json.loads(file.readline())
        return about if isinstance(about, dict) else {}
    return {}


def _record(name: str, stat: os.stat_result) -> str:
    return f"{stat.st_size} {stat.st_mtime_ns} {name}\n"


def _in_the_way(path: Path) -> SynthkitError:
    return SynthkitError(
        f"{path} is not as synthkit wrote it and would be overwritten; move it, or choose another "
        "--out."
    )


def _merge(source: Path, target: Path) -> None:
    if not (source.is_dir() and target.is_dir()):
        shutil.move(source, target)
        return
    for child in source.iterdir():
        _merge(child, target / child.name)


class OutputFolder:
    """Files are staged, and moved in together by `install`. Use it in a `with` block."""

    def __init__(self, root: Path) -> None:
        self.root, self._staging = root, root / _STAGING
        self.notes: Counter[str] = Counter()
        """What the format could not hold, by kind."""
        self.images: Counter[str] = Counter()
        """By split."""
        self.partial: list[str] = []
        """The images of the scenes that are partly labelled."""
        self._fresh = not root.exists()
        self._folders: dict[str, bool] = {}
        self._stems: set[str] = set()
        self._old: set[str] = set()

    def __enter__(self) -> "OutputFolder":
        if read_ledger(self.root):
            with (self.root / LEDGER).open(encoding="ascii", errors="replace") as ledger:
                self._old = set(list(ledger)[1:])
        shutil.rmtree(self._staging, ignore_errors=True)
        self._staging.mkdir(parents=True)
        self._new = (self._staging / LEDGER).open("w+", encoding="ascii")
        return self

    def __exit__(self, *_: object) -> None:
        with suppress(OSError):
            self._new.close()
        shutil.rmtree(self._staging, ignore_errors=True)
        if self._fresh:
            with suppress(OSError):
                self.root.rmdir()

    def _is_ours(self, name: str) -> bool:
        return _record(name, (self.root / name).lstat()) in self._old

    def _staged(self, name: str) -> str:
        folder = name.rpartition("/")[0]
        if folder not in self._folders:
            (self._staging / folder).mkdir(parents=True, exist_ok=True)
            home = self.root / folder
            for above in (home, *home.parents):
                if os.path.lexists(above) and not above.is_dir():
                    raise _in_the_way(above)
            self._folders[folder] = home.is_dir() and any(home.iterdir())
        if self._folders[folder] and os.path.lexists(self.root / name) and not self._is_ours(name):
            raise _in_the_way(self.root / name)
        return f"{self._staging}/{name}"

    def put(self, name: str, content: bytes | str) -> None:
        # Half the system calls of `open`, which counts with 100,000 small files.
        data = memoryview(content.encode() if isinstance(content, str) else content)
        file = os.open(self._staged(name), _CREATE, 0o666)
        try:
            while data:
                data = data[os.write(file, data) :]
            self._new.write(_record(name, os.fstat(file)))
        finally:
            os.close(file)

    @contextmanager
    def text(self, name: str) -> Iterator[TextIO]:
        path = Path(self._staged(name))
        with path.open("x", encoding="utf-8", newline="\n") as file:
            yield file
        self._new.write(_record(name, path.stat()))

    def put_json(self, name: str, start: str, items: Iterable[str], end: str) -> None:
        with self.text(name) as file:
            write_json(file, start, items, end)

    def image(self, split: str, row: Sample | TextCrop) -> str:
        """Write a row's image to `<split>/images`, and give its file name.

        That is the photo's own name where it is plain and free, or else the row's id.
        """
        own = (row.name or "").rpartition("/")[2].rpartition(".")[0]
        for stem in (own, row.id, f"{split}-{self.images[split]:08d}-{len(self._stems)}"):
            if _SAFE_STEM.fullmatch(stem) and (key := f"{split}/{stem.lower()}") not in self._stems:
                self._stems.add(key)
                break
        name = stem + suffix(row.image)
        self.put(f"{split}/images/{name}", row.image)
        self.images[split] += 1
        if isinstance(row, Sample) and not row.annotations.complete:
            self.partial.append(f"{split}/images/{name}")
        return name

    def _write_ledger(self, about: dict[str, Any], old: Iterable[str]) -> None:
        self._new.seek(0)
        with writing(self.root / LEDGER) as path, path.open("w", encoding="ascii") as ledger:
            ledger.write(to_json(about) + "\n")
            ledger.writelines(old)
            ledger.writelines(self._new)

    def install(self, about: dict[str, Any]) -> None:
        """Replace the earlier export. Files that someone has added or changed stay."""
        self._write_ledger(about, (line for line in self._old if line.isascii()))
        by_folder: dict[str, list[str]] = {}
        for name in {line.rstrip("\n").split(" ", 2)[-1] for line in self._old}:
            by_folder.setdefault(os.path.split(name)[0], []).append(name)
        folders: set[Path] = set()
        for home, names in by_folder.items():
            # A ledger may have come with someone else's download.
            if (self.root / home).resolve().is_relative_to(self.root.resolve()):
                for name in names:
                    with suppress(OSError):
                        if self._is_ours(name):
                            (self.root / name).unlink()
                            folders.add(Path(home))
        folders.update([parent for folder in folders for parent in folder.parents])
        for folder in sorted(folders - {Path()}, reverse=True):
            with suppress(OSError):
                (self.root / folder).rmdir()
        for child in self._staging.iterdir():
            if child.name != LEDGER:
                _merge(child, self.root / child.name)
        if self._old:
            self._write_ledger(about, ())
