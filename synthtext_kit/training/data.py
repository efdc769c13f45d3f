"""The rows that a model learns from or is scored on, and which of them are held out."""

import hashlib
import tempfile
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from typing import Any

from synthtext_kit.core.errors import SynthkitError
from synthtext_kit.core.manifest import Manifest
from synthtext_kit.jobs.importing import import_dataset
from synthtext_kit.store.folder import MANIFEST, read_manifest
from synthtext_kit.store.location import hub_url, locate
from synthtext_kit.store.reader import open_dataset

_SAMPLE_ROWS = 5000


@dataclass(frozen=True)
class Data:
    """Rows of one view. `name` is for people, and holds no local path."""

    name: str
    digest: str
    rows: Sequence[Any]
    validation: Sequence[Any] = ()
    is_held: Callable[[Any], bool] = lambda _: False
    """Which of `rows` stand in for a validation split, and so are never trained on."""
    real: bool = False
    endless: bool = False
    """Whether rows are made on demand, so that none need be seen twice."""
    manifest: Manifest = field(default_factory=Manifest)
    sources: tuple[str, ...] = ()
    """Digests of the split that the rows were cut or chosen from, and of the first image."""

    @property
    def digests(self) -> tuple[str, ...]:
        """What a model keeps, so that it is not scored on what it learnt from."""
        return tuple(dict.fromkeys((self.digest, *self.sources)))

    def held_rows(self) -> Iterator[Any]:
        return iter(self.validation) if self.validation else filter(self.is_held, self.rows)

    def training_rows(self) -> Iterator[Any]:
        return (row for row in self.rows if not self.is_held(row))


def _lot(row: Any) -> int:
    return zlib.crc32((getattr(row, "scene", None) or row.id).encode()[::-1])


def tenth_of_scenes(rows: Sequence[Any]) -> Callable[[Any], bool]:
    """Picks a tenth of the scenes with all their crops, and at least one if there are two."""
    lots = sorted({_lot(row) for row in islice(rows, _SAMPLE_ROWS)})
    limit = lots[max(1, round(len(lots) / 10))] if len(lots) > 1 else 0
    return lambda row: _lot(row) < limit


def short_name(dataset: str | Path) -> str:
    """The name of its folder."""
    path = Path(dataset).expanduser().resolve()
    return path.parent.name if path.is_file() else path.name


def training_data(dataset: str | Path, view: str, *, hold_out: bool = True) -> Data:
    """The train split of a view, with its validation split or else a tenth of its scenes."""
    rows = open_dataset(dataset, view)
    if not rows:
        raise SynthkitError(f"{dataset} has no {view} to train on; add some first.")
    manifest = read_manifest(rows.root)
    splits, source = manifest.views[view], source_view(manifest, view, "train")
    validation = open_dataset(dataset, view, "validation") if "validation" in splits else ()
    held: dict[str, Any] = {}
    if hold_out and not validation:
        held["is_held"] = tenth_of_scenes(open_dataset(dataset, source, images=False))
    return Data(
        short_name(dataset),
        split_digest(manifest, view, "train"),
        rows,
        validation if hold_out else (),
        real=manifest.views[source]["train"].origin == "imported",
        sources=(split_digest(manifest, source, "train"), first_image_digest(rows)),
        manifest=manifest,
        **held,
    )


def has_rows(manifest: Manifest, view: str) -> bool:
    """A view that is out of date counts, so that its fault is named when it is opened."""
    return any(split.rows for split in manifest.views.get(view, {}).values())


def source_view(manifest: Manifest, view: str, split: str) -> str:
    """`scenes` if the split was cut from them, or else its own view."""
    return "scenes" if manifest.views[view][split].origin == "derived" else view


def first_image_digest(rows: Sequence[Any]) -> str:
    """Stays as it is when a split is extended, or imported again under another name."""
    return hashlib.sha256(rows[0].image).hexdigest()


def split_digest(manifest: Manifest, view: str, split: str) -> str:
    """Changes whenever a row of the split does."""
    return Manifest(views={view: {split: manifest.views[view][split]}}).view_digest(view)


@contextmanager
def as_dataset(source: str | Path) -> Iterator[Path]:
    """The folder of a dataset, or a temporary one of anything that `import` reads."""
    if hub_url(source) or (Path(source).expanduser() / MANIFEST).is_file():
        yield locate(source)
        return
    with tempfile.TemporaryDirectory(prefix="synthkit-") as scratch:
        folder = Path(scratch) / short_name(source)
        import_dataset(source, folder, preview=False)
        yield folder
