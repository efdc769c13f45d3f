"""Finding, reading and writing files."""

import hashlib
import os
import shutil
import uuid
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path

from rich.filesize import decimal

from synthtext_kit.core.errors import SynthkitError

PARTIAL = ".partial"


def shipped(folder: str) -> Path:
    """`fonts`, `wordlists` or `backgrounds`: inside an installed package, beside a checkout's."""
    package = Path(__file__).parent.parent
    return (package / "data" if (package / "data").is_dir() else package.parent) / folder


def find_files(folder: Path, suffixes: Collection[str]) -> list[str]:
    """Relative POSIX names below `folder`, sorted alike everywhere. Hidden ones are left out."""
    if not folder.is_dir():
        raise SynthkitError(f"{folder} is not a folder; check the path.")
    names, seen = [], set()
    for root, folders, files in os.walk(folder, followlinks=True):
        real = os.path.realpath(root)
        if real in seen:
            folders.clear()
            continue
        seen.add(real)
        folders[:] = sorted(name for name in folders if name[0] != "." and name != "__MACOSX")
        prefix = "".join(f"{part}/" for part in Path(root).relative_to(folder).parts)
        names += [
            prefix + name
            for name in files
            if name[0] != "." and name[name.rfind(".") :].lower() in suffixes
        ]
    return sorted(names)


def file_sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def check_room(folder: Path, needed: int, way_out: str, freed: int = 0) -> None:
    """Refuse to write `needed` bytes to a folder, existing or not, whose disk lacks the space."""
    home = next(each for each in (folder, *folder.absolute().parents) if each.exists())
    if needed > (free := shutil.disk_usage(home).free + freed):
        raise SynthkitError(
            f"This needs about {decimal(needed)} and {folder} has {decimal(free)} free; {way_out}."
        )


def sync(path: Path) -> None:
    """Wait until a file is on the disk. Until then, a power cut may leave zeros of its size."""
    with path.open("rb+") as file:
        os.fsync(file.fileno())


@contextmanager
def writing(path: Path) -> Iterator[Path]:
    """Give a hidden path to write, which becomes `path` only if the block ends well."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.{uuid.uuid4().hex[:8]}{PARTIAL}")
    try:
        yield partial
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def write_whole(path: Path, content: bytes | str) -> None:
    """Write a file that appears whole or not at all. Text is UTF-8."""
    with writing(path) as partial:
        partial.write_bytes(content.encode() if isinstance(content, str) else content)
        sync(partial)
