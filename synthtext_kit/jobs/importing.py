"""Annotated photos and labelled crops, brought into a dataset."""

import shutil
import time
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from itertools import islice
from pathlib import Path

from synthtext_kit.core.errors import SynthkitError
from synthtext_kit.core.manifest import SPLITS, Manifest, Shard, Split
from synthtext_kit.core.memory import keep_freed_memory
from synthtext_kit.core.progress import log, progress_bar
from synthtext_kit.core.samples import Row
from synthtext_kit.formats.intake import UNLABELLED, Intake
from synthtext_kit.formats.source import survey
from synthtext_kit.jobs.preview import make_preview
from synthtext_kit.jobs.summary import Summary
from synthtext_kit.store.claims import claim
from synthtext_kit.store.folder import (
    MANIFEST,
    PRIVATE,
    check_folder,
    install_view,
    read_manifest,
    update_manifest,
)
from synthtext_kit.store.location import DEFAULT_DATASET, writable
from synthtext_kit.store.shards import Tally, shard_path, write_shard

SHARD_BYTES = 32 << 20
SHARD_ROWS = 10_000
WRITERS = 2


def _plan(intake: Intake, source: Path, split: str | None) -> tuple[dict[str, list[str]], bool]:
    """The annotation files of each split, and whether those splits are the source's own.

    Train comes last, so that an image listed twice stays in the split that is held out.
    """
    files = intake.files_by_split()
    if len(files.keys() - {None}) < 2 and (split or not intake.source.export):
        return {split or "train": intake.source.files}, False
    files["train"] = list(dict.fromkeys(files.get("train", []) + files.get(None, [])))
    plan = {name: files[name] for name in reversed(SPLITS) if files.get(name)}
    if split and split not in plan:
        raise SynthkitError(
            f"{source} holds the splits {' and '.join(plan)}; leave --split out, or give the file "
            f"or folder that should become {split}."
        )
    return ({split: plan[split]} if split else plan), True


def _one_shard(rows: Iterator[Row]) -> list[Row]:
    shard, size = [], 0
    for row in islice(rows, SHARD_ROWS):
        shard.append(row)
        if (size := size + len(row.image)) >= SHARD_BYTES:
            break
    return shard


def _stage(
    intake: Intake, rows: Iterator[Row], view: str, split: str, staging: Path
) -> list[Shard]:
    """Writing and hashing release the GIL, so they go on while the next shard is being read."""
    keep_freed_memory()
    shards: list[Future[Shard]] = []
    with (
        ThreadPoolExecutor(WRITERS) as pool,
        progress_bar(f"{view}/{split}", None, "images") as advance,
    ):
        while part := _one_shard(rows):
            if len(shards) >= WRITERS:
                shards[-WRITERS].result()
            path, tally, intake.tally = shard_path(view, split, len(shards)), intake.tally, Tally()
            shards.append(pool.submit(write_shard, staging, path, part, tally))
            advance(len(part))
        return [shard.result() for shard in shards]


def _refuse(root: Path, view: str, name: str, held: Split) -> SynthkitError:
    return SynthkitError(
        f"{root} already has {held.rows:,} {held.origin} {view} in {name}; choose another --split "
        "or folder, or replace them with --overwrite."
    )


def _replaces_rows(held: Split, shards: list[Shard]) -> bool:
    """An import that was killed while its shards were moved in has nothing left to lose."""
    return held.finished and [s.sha256 for s in held.shards] != [s.sha256 for s in shards]


def _without_unused_recipe(manifest: Manifest) -> Manifest:
    if any(s.origin == "generated" for view in manifest.views.values() for s in view.values()):
        return manifest
    return Manifest(views=manifest.views)


@contextmanager
def _staging(root: Path, view: str) -> Iterator[Path]:
    """A failed import leaves nothing, not even the folder that it made."""
    fresh, staging = not root.exists(), root / PRIVATE / f"import-{view}"
    with claim(root, view):
        shutil.rmtree(staging, ignore_errors=True)
        try:
            yield staging
        finally:
            shutil.rmtree(staging, ignore_errors=True)
            if fresh and not (root / MANIFEST).exists():
                shutil.rmtree(root / PRIVATE, ignore_errors=True)
                with suppress(OSError):
                    root.rmdir()


def _view(intake: Intake, source: Path, asked: str | None) -> str:
    found = intake.view()
    if asked and (asked == "scenes") != (found == "scenes"):
        raise SynthkitError(f"{source} describes {found}, not {asked}; leave --view out.")
    return asked or found


def import_dataset(
    source: str | Path,
    dataset: str | Path = DEFAULT_DATASET,
    *,
    format: str | None = None,
    images: str | Path | None = None,
    split: str | None = None,
    view: str | None = None,
    text_field: str | None = None,
    complete: bool | None = None,
    skip_missing: bool = False,
    overwrite: bool = False,
    preview: bool = True,
) -> Summary:
    """Import an annotation file or a folder. The result has the `view` and `splits` written.

    `format` is found from the files, and the photos near them or below `images`. Rows go to
    `split`, or to train; a source with several splits keeps them, and `split` then picks one.
    Photos become `scenes`. Crops become `words` or, if all are single characters, `chars`, unless
    `view` says which. `text_field` names the field in which a labelling tool holds the text.
    `complete` overrules the format on whether all text is labelled. A missing or damaged image
    stops the import, unless `skip_missing`. A split's rows are replaced only with `overwrite`.
    """
    start, root, source = time.perf_counter(), writable(dataset), Path(source).expanduser()
    if split not in (None, *SPLITS):
        raise SynthkitError(f"There is no split {split!r}; choose from {', '.join(SPLITS)}.")
    if view not in (None, "scenes", "words", "chars"):
        raise SynthkitError(f"--view is {view!r}, but it must be scenes, words or chars.")
    check_folder(root)
    folder = Path(images).expanduser() if images else None
    found = survey(source, format and format.lower(), folder, root)
    intake = Intake(found, skip_missing, complete, text_field)
    view, (plan, own) = _view(intake, source, view), _plan(intake, source, split)
    log.info("Reading %s as %s.", source, found.format)
    with _staging(root, view) as staging:
        before = read_manifest(root, missing_ok=True).views.get(view, {})
        guarded = {name: before[name] for name in plan if name in before and not overwrite}
        for name, held in guarded.items():
            if held.origin != "imported":
                raise _refuse(root, view, name, held)
        staged = {}
        for name, files in plan.items():
            if shards := _stage(intake, intake.rows(files, view, name, own), view, name, staging):
                staged[name] = shards
                if name in guarded and _replaces_rows(guarded[name], shards):
                    raise _refuse(root, view, name, guarded[name])
        if not staged:
            raise SynthkitError(f"{source} labels no image as {found.format}; check the path.")
        if text_field and view == "scenes" and not intake.has_text:
            raise SynthkitError(
                f"No region of {source} has text in {text_field!r}; correct --text-field, or leave "
                "it out."
            )
        if not (split and own):
            intake.tally.drops[UNLABELLED] += found.photos.count - len(intake.used)
        last = staged[list(staged)[-1]]
        drops = dict(Counter(last[-1].drops) + intake.tally.drops)
        last[-1] = last[-1].model_copy(update={"drops": drops})
        settings = {"format": found.format}
        made = {
            name: Split(origin="imported", settings=settings, shards=tuple(staged[name]))
            for name in SPLITS
            if name in staged
        }
        manifest = install_view(root, view, before | made, staging)
        if _without_unused_recipe(manifest) != manifest:
            update_manifest(root, _without_unused_recipe)
        if preview and not manifest.fault(view):
            make_preview(root)
    rows = sum(each.rows for each in made.values())
    return Summary(root, view, made, rows, time.perf_counter() - start)
