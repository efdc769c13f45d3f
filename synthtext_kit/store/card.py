"""README.md: the dataset card, whose front matter tells `datasets` what the folder holds."""

from functools import cache
from pathlib import Path
from typing import Any

import yaml

from synthtext_kit.core.files import write_whole
from synthtext_kit.core.manifest import Manifest
from synthtext_kit.core.progress import log
from synthtext_kit.store.card_edits import KEYS_NOTE, NO_VIEW, Edits, compose, find_edits, is_ours
from synthtext_kit.store.card_sections import filled_views, sections
from synthtext_kit.store.schema import COLUMNS, card_features

CARD = "README.md"
SIDE_CARD = ".huggingface.yaml"
"""`datasets` also reads front matter from here. It serves where README.md is someone else's."""

FIRST_EDITS = Edits(
    keys=["task_categories:\n- image-to-text\n", "tags:\n- ocr\n- scene-text\n- synthkit\n"],
    above=["# Scene-text data"],
)
"""What a new card starts with. From then on it is the user's to change."""


def front_matter(manifest: Manifest) -> dict[str, Any]:
    """One config for each usable view."""
    configs: list[dict[str, Any]] = []
    infos = []
    for view, splits in filled_views(manifest).items():
        files = [{"split": name, "path": f"{view}/{name}-*.parquet"} for name in splits]
        sizes = [
            {"name": name, "num_bytes": split.size, "num_examples": split.rows}
            for name, split in splits.items()
        ]
        # `datasets` keys its cache of a folder on the front matter, never on the files. Without
        # the digest it would serve the old rows of a view that was replaced by one of equal size.
        description = f"synthkit view {manifest.view_digest(view)[:16]}"
        config = {"config_name": view, "description": description, "data_files": files}
        configs.append(config if configs else config | {"default": True})
        infos.append(
            {"config_name": view, "features": card_features(COLUMNS[view]), "splits": sizes}
        )
    if not configs:
        # With no config at all, `datasets` would load whatever shards it finds.
        return {"configs": [{"config_name": NO_VIEW, "data_files": "no-view-is-finished"}]}
    return {"dataset_info": infos, "configs": configs}


def header(manifest: Manifest) -> str:
    return yaml.safe_dump(front_matter(manifest), sort_keys=False)


def read_edits(root: Path) -> Edits | None:
    """What the user added to the folder's card; None if README.md is not a card of ours."""
    try:
        card = (root / CARD).read_text("utf-8-sig")
    except FileNotFoundError:
        return FIRST_EDITS
    except UnicodeDecodeError:
        return None
    if not card.strip():
        return FIRST_EDITS
    return find_edits(card) if is_ours(card) else None


@cache
def _warn_once(path: Path) -> None:
    log.warning("%s is not a synthkit card in UTF-8, so it is left as it is.", path)


def write_card(root: Path, manifest: Manifest) -> None:
    """Bring the folder's card up to date, keeping what the user added to it."""
    edits, side = read_edits(root), root / SIDE_CARD
    side_is_ours = not side.exists() or side.read_bytes().startswith(KEYS_NOTE.encode())
    if edits is None:
        _warn_once(root / CARD)
        if side_is_ours:
            write_whole(side, KEYS_NOTE + header(manifest))
        return
    write_whole(root / CARD, compose(header(manifest), sections(manifest), edits))
    if side_is_ours:
        side.unlink(missing_ok=True)
