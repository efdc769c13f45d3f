"""The one rule that finds the image an annotation names.

A name is only ever looked up among the images of one folder tree. It is never opened as a path,
so `../../x.jpg` and `/home/x.jpg` reach nothing outside that tree.
"""

import re
from collections.abc import Iterable
from functools import lru_cache
from itertools import takewhile
from pathlib import Path
from unicodedata import normalize

from synthtext_kit.core.files import find_files
from synthtext_kit.core.manifest import SPLITS
from synthtext_kit.core.photos import PHOTO_SUFFIXES

_LABEL_FOLDER = re.compile(
    r"(.*[\W_])?(gts?|labels?|ann(os?|otations?|s)?|ground.?truth)([\W_].*)?"
)
_IMAGE_FOLDER = re.compile(
    r"(.*[\W_]|jpeg)?(imgs?|images?|photos|crops)([\W_].*)?|(train|val|test)\d*"
)
_SPLIT = re.compile(r"(?<![a-z])(?:(train)(?:ing)?|(val)(?:id|idation)?|(test)(?:ing)?)(?![a-z])")


@lru_cache(256)
def split_named(name: str) -> str | None:
    """The split that a name such as `ch4_training_gt` or `valid/labels` speaks of."""
    found = (_SPLIT.search(part) for part in reversed(name.lower().split("/")))
    return next((SPLITS[match.lastindex - 1] for match in found if match and match.lastindex), None)


def sibling_photos(folder: Path) -> tuple[Path, list[str]]:
    """For a folder such as `gt` or `labels/train`: its base, and the images beside it."""
    folder = folder.resolve()
    labels = folder.parent if folder.parent.name.lower() in ("labels", "annotations") else folder
    if not _LABEL_FOLDER.fullmatch(labels.name.lower()) or labels.parent == Path.home():
        return folder, []
    beside = [
        f for f in labels.parent.iterdir() if _IMAGE_FOLDER.fullmatch(f.name.lower()) and f.is_dir()
    ]
    names = [f"{f.name}/{name}" for f in beside for name in find_files(f, PHOTO_SUFFIXES)]
    return labels.parent, sorted(names)


def _stem(name: str) -> str:
    """The lower-case file name, without its suffix if that is an image's."""
    name = normalize("NFC", name[name.rfind("/") + 1 :].lower())
    dot = name.rfind(".")
    return name[:dot] if name[dot:] in PHOTO_SUFFIXES else name


@lru_cache(256)
def _parts(folder: str) -> tuple[str, ...]:
    return tuple(
        part for part in normalize("NFC", folder.lower()).split("/") if part not in ("", ".", "..")
    )


@lru_cache(256)
def _tokens(folder: str) -> frozenset[str]:
    return frozenset(re.findall(r"[^\W_]+", folder.lower()))


class Ambiguous(Exception):
    """Names the images that fit equally well."""


class PhotoFinder:
    """`names` are the images below `root`."""

    def __init__(self, root: Path, names: Iterable[str]) -> None:
        self.root, self.count = root, 0
        self._by_stem: dict[str, list[str]] = {}
        self._folders: set[str] = set()
        self._fits = lru_cache(4096)(self._fit)
        for name in names:
            self._by_stem.setdefault(_stem(name), []).append(name)
            self._folders.update(_parts(name.rpartition("/")[0]))
            self.count += 1
        # Thousands of folders may each hold a 1.jpg. Where the path is exact, none of them wins.
        self._by_place: dict[tuple[tuple[str, ...], str], list[str]] = {}
        for stem, namesakes in self._by_stem.items():
            for name in namesakes if len(namesakes) > 1 else ():
                self._by_place.setdefault((_parts(name.rpartition("/")[0]), stem), []).append(name)

    def _fit(self, home: str, folder: str, near: str) -> tuple[int, ...] | None:
        """How well an image's `home` fits the `folder` that is written; None if it cannot be it."""
        has, wanted = _parts(home), _parts(folder)
        shared = sum(takewhile(bool, map(str.__eq__, has[::-1], wanted[::-1])))
        if shared < min(len(wanted), len(has) or 1) and wanted[-1 - shared] in self._folders:
            return None  # The stated folder is here, and it lacks the image.
        if len({split_named(home), split_named(f"{near}/{folder}")} - {None}) == 2:
            return None
        exact = has == _parts(near) + wanted
        return shared, exact, len(_tokens(home) & _tokens(near)), bool(wanted) and has == wanted

    def find(self, written: str, near: str) -> str | None:
        """The image that a file in the folder `near` calls `written`, relative to `root`.

        The best match has the most folders in common with the end of `written`, then the most in
        common with `near`, then the same spelling.
        """
        folder, _, file = written.strip().replace("\\", "/").rpartition("/")
        stem, ranks = _stem(file), {}
        if stem not in self._by_stem:  # a.png.txt may be named after a.png.jpg.
            stem = _stem(f"{file}.jpg")
        exact = self._by_place.get((_parts(near) + _parts(folder), stem))
        for name in exact or self._by_stem.get(stem) or ():
            home, _, own = name.rpartition("/")
            if fit := self._fits(home, folder, near):
                ranks[name] = (fit, own.lower() == file.lower(), own == file)
        if len(ranks) < 2:
            return next(iter(ranks), None)
        top = max(ranks.values())
        best = [name for name, rank in ranks.items() if rank == top]
        if len(best) > 1:
            raise Ambiguous(f"{written} could be {' or '.join(best[:4])} in {self.root}")
        return best[0]
