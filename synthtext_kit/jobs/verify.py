"""Checking that a dataset is what its manifest says, and fit to train on."""

import hashlib
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from synthtext_kit.core.errors import SynthkitError
from synthtext_kit.core.files import file_sha256
from synthtext_kit.core.manifest import Manifest, Shard, Split
from synthtext_kit.core.photos import open_photo
from synthtext_kit.core.pool import usable_cores
from synthtext_kit.core.progress import progress_bar
from synthtext_kit.core.samples import Row, Sample
from synthtext_kit.formats.polygons import polygon_fault
from synthtext_kit.store.folder import mark_damaged, read_manifest
from synthtext_kit.store.location import DEFAULT_DATASET, hub_url, locate
from synthtext_kit.store.shards import ShardFile


@dataclass(frozen=True)
class Verdict:
    """`faults` has one sentence for each thing that is wrong."""

    shards: int
    rows: int
    faults: tuple[str, ...]

    @property
    def ok(self) -> bool:
        return not self.faults


def shard_fault(root: Path, shard: Shard) -> str | None:
    """How a shard's file differs from the manifest in size or hash; None if it does not."""
    path = root / shard.path
    if not path.is_file():
        return f"{shard.path} is missing"
    if (size := path.stat().st_size) != shard.size:
        return f"{shard.path} has {size:,} bytes, but the manifest says {shard.size:,}"
    if file_sha256(path) != shard.sha256:
        return f"{shard.path} does not have the sha256 that the manifest says"
    return None


def _decoded_size(data: bytes) -> tuple[int, int] | None:
    """Pillow refuses a cut-off JPEG, which OpenCV fills with grey."""
    with suppress(SynthkitError), open_photo(data) as image:
        size = image.size
        image.draft("L", (1, 1))  # All of a JPEG is still read, at a third of the cost.
        image.load()
        return size
    return None


def _row_faults(row: Row) -> Iterator[str]:
    if (size := _decoded_size(row.image)) is None:
        yield "its image does not decode"
    if not isinstance(row, Sample):
        return
    stated = (row.width, row.height)
    if size and size != stated:
        yield f"its image has {size[0]} × {size[1]} pixels, not {row.width} × {row.height}"
    if row.mask is not None and _decoded_size(row.mask) != stated:
        yield "its mask does not decode, or has another size"
    for number, word in enumerate(row.annotations.words):
        if fault := polygon_fault(word.polygon, *stated):
            yield f"the polygon of word {number} {fault}"
        if word.char_texts and "".join(word.char_texts) != word.text:
            yield f"the characters of word {number} do not join to its text"


def _inspect(root: Path, shard: Shard, marks: bool) -> tuple[list[str], list[tuple[bytes, str]]]:
    """A shard's faults, and each row's image hash and id."""
    if fault := shard_fault(root, shard):
        if marks:
            with suppress(OSError):
                mark_damaged(root, shard)
        return [f"{fault}; run the command that wrote it again."], []
    faults, rows = [], []
    try:
        for row in ShardFile(root, shard).rows():
            faults += [f"{shard.path}, row {row.id!r}: {fault}." for fault in _row_faults(row)]
            rows.append((hashlib.sha256(row.image).digest()[:12], row.id))
    except (SynthkitError, KeyError, TypeError, ValueError):
        return [f"{shard.path} is not a shard that synthkit can read."], []
    if len(rows) != shard.rows:
        faults.append(f"{shard.path} has {len(rows):,} rows, but the manifest says {shard.rows:,}.")
    return faults, rows


def _listing_faults(root: Path, manifest: Manifest) -> Iterator[str]:
    for view, splits in manifest.views.items():
        if fault := manifest.fault(view):
            yield f"The dataset {fault}."
        listed = {shard.path for split in splits.values() for shard in split.shards}
        for name in splits if not fault else ():
            for path in sorted((root / view).glob(f"{name}-*.parquet")):
                if f"{view}/{path.name}" not in listed:
                    yield f"{view}/{path.name} is not in the manifest, but would load; remove it."


def _may_repeat(view: str, split: Split) -> bool:
    """Two crops of a blank sky can be equal. Their scenes are what must differ."""
    return view != "scenes" and split.origin == "derived"


def verify(dataset: str | Path = DEFAULT_DATASET) -> Verdict:
    """Check the shards against the manifest, every image and polygon, and the splits' overlap.

    A damaged shard of a local dataset is marked, so that the command that wrote it makes it again.
    """
    root = locate(dataset)
    manifest = read_manifest(root)
    faults = list(_listing_faults(root, manifest))
    work = [
        (view, name, split, shard)
        for view, splits in manifest.views.items()
        for name, split in sorted(splits.items(), key=lambda each: each[1].rows)
        for shard in split.shards
    ]
    # A view's largest split comes last, so its images need not be remembered.
    last = {view: name for view, name, *_ in work}
    total, homes = sum(shard.rows for *_, shard in work), dict[tuple[str, bytes], tuple[str, str]]()
    pool = ThreadPoolExecutor(min(4, usable_cores()))
    try:
        with progress_bar("verify", total, "rows") as advance:
            results = pool.map(lambda each: _inspect(root, each[3], not hub_url(dataset)), work)
            for (view, name, split, shard), (found, rows) in zip(work, results, strict=True):
                faults += found
                for digest, identity in () if _may_repeat(view, split) else rows:
                    look_up = homes.get if name == last[view] else homes.setdefault
                    home, twin = look_up((view, digest), (name, identity))
                    if home != name:
                        faults.append(
                            f"{view}: row {identity!r} of {name} has the same image as row "
                            f"{twin!r} of {home}."
                        )
                advance(shard.rows)
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
    return Verdict(len(work), total, tuple(faults))
