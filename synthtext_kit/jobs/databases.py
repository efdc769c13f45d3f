"""The `--lmdb DIR` option: one database for each split of a view."""

import json
import shutil
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from synthtext_kit.core.errors import SynthkitError
from synthtext_kit.core.files import check_room, sync, write_whole
from synthtext_kit.core.manifest import SPLITS, Split, digest
from synthtext_kit.core.progress import log, progress_bar
from synthtext_kit.formats.lmdb_folder import DATA, is_database
from synthtext_kit.store.reader import StoredSplit

LABEL = ".synthkit-lmdb.json"
"""Beside a database of ours, it says what that holds: Caffe allows no extra key to say so."""


@dataclass(frozen=True)
class Databases:
    """`writer(rows, folder, **options)` makes one new database of `view`."""

    folder: Path
    view: str
    writer: Callable[..., object]
    options: dict[str, Any]

    def check(self, splits: Iterable[str]) -> None:
        """Refuse, before any work, a place that these splits cannot go to."""
        for name in splits:
            self._content(self.folder / name)

    def write(self, root: Path, splits: dict[str, Split]) -> tuple[Path, ...]:
        filled = {self.folder / name: split for name, split in splits.items() if split.rows}
        for folder, split in filled.items():
            content = digest([self.options, [shard.sha256 for shard in split.shards]])
            if self._content(folder) != content:
                self._replace(folder, root, split, content)
        for folder in (self.folder / name for name in SPLITS):
            if folder not in filled and is_database(folder):
                log.warning("%s is not from this dataset, and is left as it is.", folder)
        return tuple(filled)

    def _content(self, folder: Path) -> str | None:
        """The digest of our database in `folder`, or None if there is room for one."""
        if file := next((path for path in (folder.parent, folder) if path.is_file()), None):
            raise SynthkitError(f"{file} is a file; choose another --lmdb folder.")
        if not is_database(folder):
            return None
        problem = "that synthkit did not write, or that has changed since"
        with suppress(FileNotFoundError, ValueError, KeyError):
            label = json.loads((folder / LABEL).read_bytes())
            if label["view"] != self.view:
                problem = f"of {label['view']}"
            elif label["size"] == (folder / DATA).stat().st_size:
                return label["content"]
        raise SynthkitError(
            f"{folder} holds a database {problem}; remove it, or choose another --lmdb folder."
        )

    def _replace(self, folder: Path, root: Path, split: Split, content: str) -> None:
        rows, staging = StoredSplit(root, split.shards), folder / ".synthkit-staging"
        shutil.rmtree(staging, ignore_errors=True)
        needed = split.size
        if self.options.get("raw"):
            needed = split.rows * 3 * split.settings["size"] ** 2
        check_room(folder, needed, "make room, or choose another --lmdb folder")
        try:
            with progress_bar(f"LMDB {folder.name}", len(rows), self.view) as advance:
                self.writer(counted(rows, advance), staging, **self.options)
            sync(staging / DATA)
            label = {"view": self.view, "content": content, "size": (staging / DATA).stat().st_size}
            # In this order, a database is never without its own label.
            write_whole(staging / LABEL, json.dumps(label))
            (folder / DATA).unlink(missing_ok=True)
            for name in (LABEL, DATA):
                (staging / name).replace(folder / name)
        finally:
            # Trainers take every leaf folder for a database, so an empty one must not stay.
            shutil.rmtree(staging, ignore_errors=True)
            with suppress(OSError):
                folder.rmdir()


def counted(rows: Iterable[Any], advance: Callable[[float], None]) -> Iterator[Any]:
    """The rows, moving a progress bar as they pass."""
    count = 0
    for count, row in enumerate(rows, 1):
        yield row
        if not count % 100:
            advance(100)
    advance(count % 100)
