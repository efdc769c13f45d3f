"""A contact sheet of a dataset, with its labels drawn."""

from pathlib import Path

from synthtext_kit.core.errors import SynthkitError
from synthtext_kit.core.files import write_whole
from synthtext_kit.core.images import encode_jpeg, encode_png
from synthtext_kit.preview.sheet import contact_sheet
from synthtext_kit.preview.tiles import TILINGS
from synthtext_kit.store.folder import PREVIEW, read_manifest
from synthtext_kit.store.location import DEFAULT_DATASET, hub_url, locate
from synthtext_kit.store.reader import open_dataset

MAX_ROWS = 300
_ENCODERS = {".jpg": encode_jpeg, ".jpeg": encode_jpeg, ".png": encode_png}


def make_preview(
    dataset: str | Path = DEFAULT_DATASET,
    view: str | None = None,
    split: str | None = None,
    out: str | Path | None = None,
    *,
    n: int | None = None,
) -> Path:
    """Draw `n` rows of a view with their labels, and give the sheet's path.

    By default it shows the first view, from its first split on, in the dataset's preview.jpg. A
    chosen view or split is added to that name, so that the card's picture stays as it is. `out`
    is a .jpg or .png file, or a folder.
    """
    root = locate(dataset, ())
    name = "-".join(filter(None, (Path(PREVIEW).stem, view, split))) + ".jpg"
    home = Path(f"synthkit-{name}") if hub_url(dataset) else root / name
    path = home if out is None else Path(out).expanduser()
    path = path / name if path.is_dir() else path
    if path.suffix.lower() not in _ENCODERS:
        raise SynthkitError(f"--out {out} is not a picture's name; end it in .jpg or .png.")
    if n is not None and not 1 <= n <= MAX_ROWS:
        raise SynthkitError(f"--n is {n}; choose 1 to {MAX_ROWS} rows.")

    view = view or next(iter(read_manifest(root).usable_views()), "scenes")
    rows = open_dataset(dataset, view, split)
    if not rows:
        raise SynthkitError(f"{dataset} has no rows in {view}, so there is nothing to show.")
    tiling = TILINGS[view]
    count = min(n or tiling.rows, len(rows))
    among = min(max(tiling.among, count), len(rows))
    sheet = contact_sheet(tiling.tile(rows[each * among // count]) for each in range(count))
    write_whole(path, _ENCODERS[path.suffix.lower()](sheet))
    return path
