"""The cached descriptions of a folder of the user's font files."""

from contextlib import closing
from pathlib import Path
from typing import Any

import PIL
import uharfbuzz as hb

from synthtext_kit.assets import cache
from synthtext_kit.core.pool import Pool, usable_cores
from synthtext_kit.core.progress import progress_bar

WEB_SUFFIXES = frozenset({".woff", ".woff2"})
FILES_A_WORKER = 100
"""Fewer do not repay a worker's start."""

Files = tuple[tuple[str, str], ...]
"""Relative names, each with its stamp."""


def _examine(path: Path, _report: object = None) -> dict[str, Any]:
    from synthtext_kit.assets.describe import describe

    return describe(path)


def index_fonts(folder: Path, files: Files) -> dict[str, dict[str, Any]]:
    """What `describe` says of each file. Only new and changed files are examined."""
    key = [str(folder.resolve()), hb.version_string(), PIL.__version__]
    key += cache.rules_key(["describe", "glyphs", "likeness", "faces"])
    known = cache.recall("fonts", key) or {}
    found: dict[str, dict[str, Any]] = {}
    new = []
    for name, stamp in files:
        if Path(name).suffix.lower() in WEB_SUFFIXES:
            found[name] = {"fonts": [], "fault": "web font, to be converted to .ttf or .otf"}
        elif name in known and known[name]["stamp"] == stamp:
            found[name] = known[name]
        else:
            found[name] = {"stamp": stamp}
            new.append(name)
    if not new:
        return found
    names = {folder / name: name for name in new}
    try:
        with closing(Pool(_examine, min(usable_cores(), len(new) // FILES_A_WORKER))) as pool:
            pool.submit(list(names))
            with progress_bar("Reading fonts", len(new), "files") as advance:
                for _ in new:
                    path, description = pool.next_outcome(lambda *_: None)
                    # If its worker died, the cause shows here.
                    found[names[path]] |= description or _examine(path)
                    advance(1)
    finally:  # After Ctrl-C, the next run goes on from here.
        done = {name: item for name, item in found.items() if {"stamp", "fonts"} <= item.keys()}
        cache.keep("fonts", key, done)
    return found
