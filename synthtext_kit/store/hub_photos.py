"""A photo set on the Hub as a local folder of image files."""

import json
from collections.abc import Iterator
from itertools import count
from pathlib import Path, PurePosixPath

import pyarrow as pa
import pyarrow.parquet as pq
from filelock import FileLock
from huggingface_hub import HfUri, cached_assets_path

from synthtext_kit.core.errors import SynthkitError
from synthtext_kit.core.files import check_room, write_whole
from synthtext_kit.core.manifest import digest
from synthtext_kit.core.photos import PHOTO_SUFFIXES
from synthtext_kit.core.progress import progress_bar
from synthtext_kit.store.hub_files import MOVE_CACHE, download, list_files, pin
from synthtext_kit.store.location import hub_url


def _sizes(uri: HfUri, cache: Path) -> dict[str, int]:
    """The files at or below the address. A commit never changes, so the list is kept."""
    listing = cache / "files.json"
    if not listing.exists():
        sizes = {
            name: file.size
            for name, file in sorted(list_files(uri).items())
            if PurePosixPath(name).is_relative_to(uri.path_in_repo)
            and not any(part.startswith(".") for part in name.split("/"))
        }
        write_whole(listing, json.dumps(sizes))
    return json.loads(listing.read_bytes())


def _image_column(path: Path) -> str | None:
    """`image`, or else the first column of images: later ones are usually masks."""
    names = [
        field.name
        for field in pq.read_schema(path)
        if pa.types.is_struct(field.type) and "bytes" in field.type.names
    ]
    return "image" if "image" in names else next(iter(names), None)


def _images(path: Path) -> Iterator[bytes]:
    if column := _image_column(path):
        with pq.ParquetFile(path, pre_buffer=False, buffer_size=1 << 20) as file:
            for batch in file.iter_batches(16, columns=[column], use_threads=False):
                yield from filter(None, batch[column].field("bytes").to_pylist())


def _unpack(uri: HfUri, tables: dict[str, int], folder: Path) -> None:
    """Write the images of Parquet files as they are, numbered in the order of their rows."""
    root, numbers = download(uri, tables), count()
    check_room(folder, sum(tables.values()), MOVE_CACHE)
    with progress_bar("Unpacking photos", len(tables), "files") as advance:
        for table in tables:
            for image in _images(root / table):
                # Photos are told apart by content, so one suffix serves every format.
                path = folder / f"{(number := next(numbers)) // 1000:05d}" / f"{number:08d}.jpg"
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(image)
            advance(1)


def _from_tables(uri: HfUri, tables: dict[str, int], cache: Path) -> Path | None:
    folder, staging = cache / "photos", cache / "unpacking"
    with FileLock(cache / "lock"):
        if not folder.exists():
            first = next(iter(tables))
            try:
                if next(_images(download(uri, {first: tables[first]}) / first), None) is None:
                    return None
                _unpack(uri, tables, staging)
            except pa.ArrowException:
                raise SynthkitError(
                    f"{uri.id} holds a damaged Parquet file; choose another revision or folder."
                ) from None
            staging.rename(folder)
    return folder


def fetch_photos(url: str) -> tuple[Path, str]:
    """Download `hf://datasets/USER/NAME[@REVISION][/PATH]`, or find it in the cache.

    The photos are a Parquet image column if there is one, and otherwise the image files. Gives
    their folder, and the address pinned to its commit.
    """
    uri = pin(hub_url(url) or url)
    cache = cached_assets_path("synthkit", uri.id, digest(uri.to_uri())[:16])
    sizes = _sizes(uri, cache)
    suffixes = {name: PurePosixPath(name).suffix.lower() for name in sizes}
    tables = {name: sizes[name] for name in sizes if suffixes[name] == ".parquet"}
    if tables and (folder := _from_tables(uri, tables, cache)):
        return folder, uri.to_uri()
    photos = {name: sizes[name] for name in sizes if suffixes[name] in PHOTO_SUFFIXES}
    if not photos or uri.path_in_repo in photos:
        raise SynthkitError(
            f"{url} is neither a folder of image files nor Parquet with an image column; check the "
            "path, or unpack the photos yourself and name their folder."
        )
    return download(uri, photos) / uri.path_in_repo, uri.to_uri()
