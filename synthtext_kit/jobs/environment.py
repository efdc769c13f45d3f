"""What the bytes of a shard depend on besides the recipe, and naming what differs."""

import platform
from collections.abc import Iterator, Mapping
from functools import cache
from importlib.metadata import version
from typing import Any

import cv2
import numpy as np

from synthtext_kit import __version__
from synthtext_kit.core.manifest import Manifest

LIBRARIES = ("numpy", "pillow", "pyarrow", "python-bidi", "regex", "uharfbuzz", "wordfreq")
PROCESSOR = "processor"


@cache
def environment() -> dict[str, str]:
    """Library versions, and the processor with the vector instructions that NumPy uses on it."""
    vectors = np.show_config("dicts")["SIMD Extensions"].get("found", [])
    return {
        "synthtext-kit": __version__,
        "opencv": cv2.__version__,
        **{library: version(library) for library in LIBRARIES},
        PROCESSOR: " ".join([platform.machine(), *vectors[-1:]]),
    }


def ingredients(manifest: Manifest) -> dict[str, str]:
    """The assets and libraries that must match for rows to be the same.

    The processor is left out: another kind changes at most the last bits of some numbers, and
    clusters mix kinds.
    """
    assets = {
        f"the {kind} asset": f"{asset.name} ({asset.count:,}, sha256 {asset.sha256[:12]})"
        for kind, asset in manifest.assets.items()
    }
    return assets | {
        name: value for name, value in manifest.environment.items() if name != PROCESSOR
    }


def identity(manifest: Manifest) -> dict[str, object]:
    """All that a generated row depends on, but for its split and index."""
    return {"seed": manifest.seed, **(manifest.recipe or {}), **ingredients(manifest)}


def _differences(there: Any, here: Any, key: str) -> Iterator[tuple[str, Any, Any]]:
    if isinstance(there, Mapping) and isinstance(here, Mapping):
        for name in {**there, **here}:
            yield from _differences(there.get(name), here.get(name), f"{key}.{name}".lstrip("."))
    elif there != here:
        yield key, there, here


def difference(there: Mapping[str, Any], here: Mapping[str, Any], where: str = "now") -> str | None:
    """The first few differences as a phrase, such as `seed was 0 and is now 1`; None if none."""

    def shown(value: Any) -> str:
        text = "unset" if value is None else str(value)
        return text if len(text) <= 120 else f"{text[:119]}…"

    found = [
        f"{key} was {shown(before)} and is {where} {shown(after)}"
        for key, before, after in _differences(there, here, "")
    ]
    more = [f"and {len(found) - 3} more"] if len(found) > 3 else []
    return "; ".join(found[:3] + more) or None
