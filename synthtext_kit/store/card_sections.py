"""The paragraphs of a dataset card that follow from the manifest alone."""

from collections import Counter
from collections.abc import Iterator, Sequence

from rich.filesize import decimal

from synthtext_kit.core.manifest import Asset, Manifest, Split
from synthtext_kit.store.markdown import commands, table, text
from synthtext_kit.store.schema import COLUMNS

Views = dict[str, dict[str, Split]]

_MEANINGS = {
    "id": "The row's name",
    "image": "The picture",
    "width": "In pixels",
    "height": "In pixels",
    "words": "For each word: text, polygon, ignore (a don't-care region), line, font, and chars "
    "(the text and polygon of each character)",
    "complete": "Whether all the text in the picture is labelled",
    "mask": "The ink, where it was stored",
    "label": "0 is not_text, 1 is text",
    "scene": "The id of the scene that it was cut from",
    "box": "x, y and side, in the scene's pixels",
    "coverage": "The share of the window that lies inside words",
    "text": "What it reads; empty for a negative in chars",
    "font": "The face that it is set in",
}
_OWN_OPTIONS = {
    "fonts": ("--fonts", "DIR"),
    "text": ("--words", "FILE"),
    "backgrounds": ("--backgrounds", "DIR"),
}


def filled_views(manifest: Manifest) -> Views:
    """The usable views. `datasets` cannot load a split with no rows, so those are left out."""
    views = {
        view: {name: split for name, split in splits.items() if split.rows}
        for view, splits in manifest.usable_views().items()
    }
    return {view: splits for view, splits in views.items() if splits}


def imported(manifest: Manifest) -> list[str]:
    """The splits that hold imported photos, as `view/split`."""
    return [
        f"{view}/{name}"
        for view, splits in manifest.views.items()
        for name, split in splits.items()
        if split.origin == "imported"
    ]


def _contents(views: Views) -> Iterator[str]:
    yield "## Views"
    yield table(
        ["View", "Split", "Rows", "Size", "Origin"],
        [
            (view, name, split.rows, decimal(split.size), split.origin)
            for view, splits in views.items()
            for name, split in splits.items()
        ],
    )
    yield "No crop comes from a scene of another split."
    yield table(
        ["Column", "Views", "Meaning"],
        [
            (column, ", ".join(holders), meaning)
            for column, meaning in _MEANINGS.items()
            if (holders := [view for view in views if column in COLUMNS[view]])
        ],
    )
    if "scenes" in views:
        yield (
            "A polygon is x0, y0, x1, y1, … in pixels from the picture's top-left corner, "
            "clockwise from the top-left of the text as a reader holds it."
        )


def _statistics(views: Views) -> Iterator[str]:
    rows = []
    for view, splits in views.items():
        totals: Counter[str] = Counter()
        for split in splits.values():
            totals.update(split.counts)
            totals.update({f"left out: {reason}": n for reason, n in split.drops.items()})
        order = sorted(totals, key=lambda name: (name.startswith("left out"), name))
        rows += [(view, name, totals[name]) for name in order]
    if rows:
        yield "## Statistics"
        yield table(["View", "What", "Count"], rows)


def _credit(kind: str, asset: Asset) -> str:
    line = text(f"{kind.capitalize()}: {asset.name} ({asset.count:,}). {asset.credit}")
    if not asset.own:
        return f"- {line}"
    owner = "That repository's" if asset.name.startswith("hf://") else "Their owner's"
    return f"- {line} {owner} terms apply; synthkit claims no licence for them."


def _credits(manifest: Manifest) -> Iterator[str]:
    yield "## Credits and licences"
    if manifest.assets:
        yield "\n".join(_credit(*pair) for pair in sorted(manifest.assets.items()))
    if splits := imported(manifest):
        yield (
            f"The photos and labels of {text(', '.join(splits))} were imported by the dataset's "
            "author. synthkit claims no licence for them, or for what is cut from them."
        )


def remake_commands(manifest: Manifest, source: str) -> list[list[object]]:
    """The commands that make the generated and derived views again, from the manifest `source`."""
    lines: list[list[object]] = []
    for view, splits in manifest.usable_views().items():
        made = {name: split.rows for name, split in splits.items() if split.origin == "generated"}
        cut = [split for split in splits.values() if split.origin == "derived"]
        if made:
            line = ["synthkit", "generate", "remade", "--recipe", source]
            sizes = ["--n", made.get("train", 0), "--val", made.get("validation", 0)]
            own = [
                word
                for kind, asset in manifest.assets.items()
                if asset.own and not asset.name.startswith("hf://")
                for word in _OWN_OPTIONS.get(kind.partition(" ")[0], ())
            ]
            lines.append([*line, *sizes, "--seed", manifest.seed, *own])
        elif cut and lines:
            options = [
                word
                for key, value in cut[0].settings.items()
                if value is not None
                for word in (f"--{key.replace('_', '-')}", value)
            ]
            lines.append(["synthkit", view, "remade", *options])
    return lines


def _remaking(manifest: Manifest, source: str) -> Iterator[str]:
    if not (lines := remake_commands(manifest, source)):
        return
    yield "## Remaking it"
    yield commands(lines)
    if {"DIR", "FILE"} & set(map(str, lines[0])):
        yield "DIR and FILE stand for the author's own assets, which are not part of this dataset."
    if imported(manifest):
        yield "The imported splits cannot be remade."
    if manifest.environment:
        versions = ", ".join(f"{name} {version}" for name, version in manifest.environment.items())
        yield f"The bytes are the same with: {text(versions)}."


def sections(
    manifest: Manifest,
    repo: str | None = None,
    *,
    findings: Sequence[str] = (),
    credits: Sequence[str] = (),
) -> list[str]:
    """The card's paragraphs, for a folder or for `repo`. Publishing adds the last two."""
    views = filled_views(manifest)
    if not views:
        return ["No view of this dataset is finished yet."]
    name, source = (repo, f"hf://datasets/{repo}") if repo else ("FOLDER", "manifest.json")
    loads = "".join(f'{view} = datasets.load_dataset("{name}", "{view}")\n' for view in views)
    return [
        "Labelled pictures of text for training detectors and recognisers, built with synthkit.",
        "![Rows of the dataset with their labels drawn](preview.jpg)",
        f"```python\nimport datasets\n{loads}```",
        *_contents(views),
        *_statistics(views),
        *findings,
        *_credits(manifest),
        *credits,
        *_remaking(manifest, source),
    ]
