"""Reading a stored view."""

from bisect import bisect
from collections import OrderedDict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import accumulate
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from synthtext_kit.core.errors import SynthkitError
from synthtext_kit.core.manifest import VIEWS, Manifest, Shard, Split
from synthtext_kit.store.columns import from_table
from synthtext_kit.store.folder import read_manifest
from synthtext_kit.store.location import DEFAULT_DATASET, locate
from synthtext_kit.store.schema import COLUMNS
from synthtext_kit.store.shards import ShardFile, label_columns, read_span

LABEL_CACHE_BYTES = 256 << 20


class _IndexedShard:
    """Single rows of a shard. A row group is read whole once, to learn where its images lie."""

    def __init__(self, root: Path, shard: Shard) -> None:
        self.root, self.shard, self.path = root, shard, root / shard.path
        self._stamp = self._file_stamp() if self.path.exists() else None
        file = ShardFile(root, shard)
        self.view, self.starts = file.view, list(accumulate(file.group_rows, initial=0))
        self._spans: dict[int, NDArray[np.int64]] = {}

    def _file_stamp(self) -> tuple[int, int]:
        status = self.path.stat()
        return status.st_size, status.st_mtime_ns

    def labels(self, group: int, images: bool) -> pa.Table:
        """With `images`, all but the bytes of the `image` column: its names, and the masks."""
        file = ShardFile(self.root, self.shard)
        if not images:
            return file.table(group, label_columns(self.view))
        columns = ["image.path" if name == "image" else name for name in COLUMNS[self.view]]
        table = file.table(group, columns)
        names = table["image"].flatten()[0].combine_chunks()
        blank = pa.StructArray.from_arrays([pa.nulls(len(names)), names], ["bytes", "path"])
        return table.set_column(table.column_names.index("image"), "image", blank)

    def image(self, group: int, row: int) -> bytes:
        if group not in self._spans:
            self._spans[group] = ShardFile(self.root, self.shard).image_spans(group)
        image = read_span(self.path, *self._spans[group][row].tolist())
        if self._file_stamp() != self._stamp:
            raise SynthkitError(f"{self.path} changed while it was being read; open it again.")
        return image


class StoredSplit(Sequence[Any]):
    """The rows of one split, in order or by index.

    It holds no open file between reads, so it can be pickled, forked and shared by threads.
    """

    def __init__(self, root: Path, shards: Sequence[Shard], images: bool = True) -> None:
        self.root, self.shards, self.images = root, tuple(shards), images
        self._starts = [0, *accumulate(shard.rows for shard in shards)]
        self._indexed: dict[int, _IndexedShard] = {}
        self._labels: OrderedDict[tuple[int, int], tuple[pa.Table, int]] = OrderedDict()
        self._label_bytes = 0

    def __reduce__(self) -> tuple[Any, ...]:
        return StoredSplit, (self.root, self.shards, self.images)

    def __len__(self) -> int:
        return self._starts[-1]

    def __iter__(self) -> Iterator[Any]:
        for shard in self.shards:
            yield from ShardFile(self.root, shard).rows(self.images)

    def __getitem__(self, index: Any) -> Any:
        try:
            position = range(len(self))[index]
        except IndexError:
            raise IndexError(f"There is no row {index} among {len(self):,}.") from None
        if isinstance(position, range):
            return [self[each] for each in position]
        number = bisect(self._starts, position) - 1
        if number not in self._indexed:
            self._indexed[number] = _IndexedShard(self.root, self.shards[number])
        shard, position = self._indexed[number], position - self._starts[number]
        group = bisect(shard.starts, position) - 1
        position -= shard.starts[group]
        (row,) = from_table(shard.view, self._group_labels(number, group).slice(position, 1))
        return replace(row, image=shard.image(group, position)) if self.images else row

    def _group_labels(self, number: int, group: int) -> pa.Table:
        entry = self._labels.get((number, group))
        if entry is None:
            table = self._indexed[number].labels(group, self.images)
            entry = self._labels[number, group] = table, table.get_total_buffer_size()
            self._label_bytes += entry[1]
            while self._label_bytes > LABEL_CACHE_BYTES and len(self._labels) > 1:
                self._label_bytes -= self._labels.popitem(last=False)[1][1]
        return entry[0]


def usable_splits(
    root: Path, manifest: Manifest, view: str, split: str | None = None
) -> dict[str, Split]:
    """The splits of a view, or only `split`, unless it is absent, unfinished or out of date."""
    if view not in VIEWS:
        raise SynthkitError(f"There is no view {view!r}; choose from {', '.join(VIEWS)}.")
    if fault := manifest.fault(view):
        raise SynthkitError(f"{root} {fault}.")
    splits = manifest.views[view]
    if split is not None and split not in splits:
        raise SynthkitError(f"{root} has no {split} split of {view}; it has {', '.join(splits)}.")
    return splits if split is None else {split: splits[split]}


def open_dataset(
    dataset: str | Path = DEFAULT_DATASET,
    view: str = "scenes",
    split: str | None = "train",
    *,
    images: bool = True,
) -> StoredSplit:
    """A sequence of `Sample` (scenes), `WindowCrop` (windows) or `TextCrop` (words, chars).

    `split=None` gives all splits, one after another. `images=False` reads the labels alone,
    which is much faster. Rows may be read in any order, in the workers of a `DataLoader` too.
    """
    root = locate(dataset, (view,))
    chosen = usable_splits(root, read_manifest(root), view, split).values()
    return StoredSplit(root, [shard for each in chosen for shard in each.shards], images)
