"""A view of a dataset as the files that a trainer reads."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import Any

from synthtext_kit.core.errors import SynthkitError
from synthtext_kit.core.manifest import SPLITS, Shard
from synthtext_kit.core.progress import log, progress_bar
from synthtext_kit.formats.contract import Exported, Writer
from synthtext_kit.formats.outflow import DONT_CARE_WAYS, PARTIAL, Outflow
from synthtext_kit.formats.output_folder import OutputFolder, read_ledger
from synthtext_kit.formats.table import WRITERS
from synthtext_kit.store.folder import read_manifest
from synthtext_kit.store.location import DEFAULT_DATASET, locate
from synthtext_kit.store.reader import usable_splits
from synthtext_kit.store.shards import ShardFile


@dataclass(frozen=True)
class Export:
    """`images` are counted by split, and `notes` count what the format could not hold."""

    folder: Path
    view: str
    images: dict[str, int]
    notes: dict[str, int]
    config: str
    """The lines that point the trainer at the files."""


def _writer(dataset: str | Path, format: str, view: str | None) -> tuple[str, Writer]:
    if format not in WRITERS:
        raise SynthkitError(f"{format!r} cannot be exported; choose from {', '.join(WRITERS)}.")
    writers = WRITERS[format]
    if view is None:
        held = read_manifest(locate(dataset, ())).views
        view = next((name for name in writers if name in held), next(iter(writers)))
    if view not in writers:
        raise SynthkitError(f"{format} cannot hold {view}; --view may be {' or '.join(writers)}.")
    return view, writers[view]


def _check_folder(folder: Path, format: str, view: str) -> None:
    if folder.exists() and not folder.is_dir():
        raise SynthkitError(f"--out {folder} is a file; name a folder.")
    earlier = read_ledger(folder)
    if earlier and (earlier.get("format"), earlier.get("view")) != (format, view):
        raise SynthkitError(
            f"{folder} holds an export of {earlier.get('view')} as {earlier.get('format')}; "
            "choose another --out."
        )


def _read_ahead(
    root: Path, shards: Iterable[Shard], advance: Callable[[float], None]
) -> Iterator[Any]:
    """Arrow reads without the GIL, so the next row group is read while this one is written."""
    files = (ShardFile(root, shard) for shard in shards)
    groups = (file.group(n) for file in files for n in range(len(file.group_rows)))
    with ThreadPoolExecutor(1) as pool:
        coming = pool.submit(next, groups, None)
        while (rows := coming.result()) is not None:
            coming = pool.submit(next, groups, None)
            yield from rows
            advance(len(rows))


def _nothing_left(dataset: str | Path, view: str, notes: Counter[str]) -> SynthkitError:
    if notes[PARTIAL]:
        return SynthkitError(
            f"The scenes of {dataset} are partly labelled, so a detector would learn their other "
            "text as background; export them with --keep-partial, or their crops with --view words."
        )
    return SynthkitError(f"{dataset} has no {view} that this format can hold; choose another.")


def export_dataset(
    dataset: str | Path = DEFAULT_DATASET,
    *,
    format: str,
    out: str | Path,
    view: str | None = None,
    split: str | None = None,
    dont_care: str = "blank",
    keep_partial: bool = False,
) -> Export:
    """Write each split, or only `split`, to `out/<split>`, in place of an earlier export there.

    `view` is the first of scenes, words and chars that both the dataset and the format have.
    Where a format cannot mark don't-care regions, `dont_care` paints them over ("blank"), labels
    them as words ("text") or leaves them unlabelled ("drop"). Where it cannot say that a scene is
    partly labelled, such scenes are left out, unless `keep_partial`.
    """
    if dont_care not in DONT_CARE_WAYS:
        raise SynthkitError(f"--dont-care is {dont_care!r}, but it must be blank, text or drop.")
    format, folder = format.lower(), Path(out).expanduser()
    view, writer = _writer(dataset, format, view)
    _check_folder(folder, format, view)
    root = locate(dataset, (view,))
    splits = usable_splits(root, read_manifest(root), view, split)
    splits = {name: splits[name] for name in SPLITS if name in splits}
    total = sum(each.rows for each in splits.values())
    with OutputFolder(folder) as files:
        outflow = Outflow(writer, files, dont_care, keep_partial)
        with progress_bar(f"{view} as {format}", total, "images") as advance:
            for name, each in splits.items():
                rows = outflow.rows(_read_ahead(root, each.shards, advance))
                with suppress(StopIteration):
                    writer.write(files, name, chain([next(rows)], rows))
        if not (names := tuple(files.images)):
            raise _nothing_left(dataset, view, files.notes)
        train, val = names[0], names[min(1, len(names) - 1)]
        alphabet = "".join(sorted(outflow.characters))
        made = Exported(folder.resolve(), train, val, names, alphabet, outflow.longest)
        config = writer.finish(files, made)
        read_as = writer.read_as or format
        files.install(
            {"format": format, "view": view, "read_as": read_as, "partial": files.partial}
        )
    if train == val and "val" in config.lower().replace(str(made.folder).lower(), ""):
        log.warning("There is no second split, so this config validates on %s itself.", train)
    return Export(folder, view, dict(files.images), dict(files.notes), config)
