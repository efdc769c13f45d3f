"""A dataset in numbers, to lay beside another."""

from collections import Counter
from pathlib import Path
from typing import Any

from synthtext_kit.jobs.statistics import statistics
from synthtext_kit.store.folder import read_manifest
from synthtext_kit.store.location import DEFAULT_DATASET, locate
from synthtext_kit.store.reader import StoredSplit, usable_splits


def _characters(report: dict[str, Any]) -> Counter[str]:
    """Of the first view that has text. The views after it were mostly cut from it."""
    for splits in report["views"].values():
        if found := sum((Counter(s.get("characters")) for s in splits.values()), Counter[str]()):
            return found
    return Counter()


def _coverage(ours: Counter[str], theirs: Counter[str]) -> dict[str, Any]:
    wanted = Counter({c: count for c, count in theirs.items() if not c.isspace()})
    missing = {c: count for c, count in wanted.most_common() if c not in ours}
    share = 1 - sum(missing.values()) / wanted.total() if wanted else None
    return {"share": share, "missing": missing}


def info(
    dataset: str | Path = DEFAULT_DATASET,
    *,
    view: str | None = None,
    beside: str | Path | None = None,
) -> dict[str, Any]:
    """Plain data: `views[view][split]` has counts, spreads and characters by frequency.

    Heights are in pixels or in percent of the image's shorter side, angles in degrees clockwise
    and lengths in code points; don't-care words are counted but not measured. `unusable` says why
    a view is left out. With `beside`, that key has the other dataset's report, and `coverage` has
    the `share` of its characters that occur here too, and those `missing`.
    """
    root = locate(dataset, (view,) if view else None)
    manifest = read_manifest(root)
    views = {view: usable_splits(root, manifest, view)} if view else manifest.usable_views()
    unusable = {name: manifest.fault(name) for name in manifest.views if name not in views}
    report: dict[str, Any] = {"views": {}, "unusable": {} if view else unusable}
    for name, splits in views.items():
        report["views"][name] = {
            split_name: {
                "rows": split.rows,
                "bytes": split.size,
                "origin": split.origin,
                "settings": split.settings,
                **statistics(name, StoredSplit(root, split.shards, images=False)),
                "drops": dict(split.drops.most_common()),
            }
            for split_name, split in splits.items()
        }
    if beside is not None:
        other = info(beside, view=view)
        report |= {"beside": other, "coverage": _coverage(_characters(report), _characters(other))}
    return report
