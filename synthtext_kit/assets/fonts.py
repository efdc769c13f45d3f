"""The faces that text is set in: the default 723, or a folder of the user's own."""

import functools
import json
from collections import Counter
from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import regex
import uharfbuzz as hb

from synthtext_kit.assets import cache
from synthtext_kit.assets.faces import Coverage, Face, Located, instance_of, locate_faces, open_face
from synthtext_kit.assets.font_index import WEB_SUFFIXES, Files, index_fonts
from synthtext_kit.core.errors import SynthkitError
from synthtext_kit.core.files import file_sha256, find_files, shipped
from synthtext_kit.core.manifest import Asset, digest
from synthtext_kit.core.settings import Settings

FONT_SUFFIXES = frozenset({".ttf", ".otf", ".ttc", ".otc"})
OPEN_FACES = 1024
_INVISIBLE = regex.compile(r"[\p{Default_Ignorable_Code_Point}--\p{L}]", regex.V1).match


class FontSettings(Settings):
    """Where the fonts come from."""

    folder: Path | None = None
    """A folder of .ttf, .otf and .ttc files, subfolders included, in place of the default fonts."""


class FontSet:
    """Faces by index. `notes` names the files that were left out."""

    def __init__(self, located: Sequence[Located], asset: Asset, notes: Sequence[str] = ()) -> None:
        self.faces: tuple[Face, ...] = tuple(item.face for item in located)
        self.asset = asset
        self.notes = list(notes)
        self._located = located
        self._coverage = Coverage([item.coverage for item in located])
        self._everyone = (1 << len(located)) - 1
        self._by_character: dict[str, int] = {}
        self._file = functools.lru_cache(OPEN_FACES)(open_face)
        self.open = functools.lru_cache(OPEN_FACES)(self._open)

    def covering(self, text: str) -> int:
        """A bit set: bit i says whether face i draws every character of NFC `text` as itself."""
        faces, known = self._everyone, self._by_character
        for character in text:
            try:
                faces &= known[character]
            except KeyError:
                needs_glyph = not _INVISIBLE(character)
                known[character] = self._coverage.of(character) if needs_glyph else self._everyone
                faces &= known[character]
        return faces

    def _open(self, index: int) -> hb.Font:
        """The face in font units. It is shared, so leave its scale and variations as they are."""
        item = self._located[index]
        return instance_of(self._file(item.path, item.member), item.axes)


def load_fonts(settings: FontSettings) -> FontSet:
    """The fonts that `settings` names. The process keeps them until one of the files changes."""
    if settings.folder is None:
        return _default_fonts()
    names = find_files(settings.folder, FONT_SUFFIXES | WEB_SUFFIXES)
    files = tuple((name, cache.stamp(settings.folder / name)) for name in names)
    return _own_fonts(settings.folder.absolute(), files)


@functools.cache
def package_folder(package: str) -> Path:
    """Where a font package is installed. None of its code runs."""
    spec = find_spec(package.replace("-", "_"))
    if spec is None or spec.origin is None:
        raise SynthkitError(
            f"The font package {package} is not installed; install synthtext-kit again with its "
            "dependencies, or give your own fonts with --fonts."
        )
    return Path(spec.origin).parent


@functools.cache
def _default_fonts() -> FontSet:
    fonts = json.loads((shipped("fonts") / "catalogue.json").read_bytes())
    paths = [package_folder(font["package"]) / font["file"] for font in fonts]
    _check_files(fonts, paths)
    located = [item for pair in zip(fonts, paths, strict=True) for item in locate_faces(*pair)]
    families = {font["family"]: font["licence"] for font in fonts}
    licences = ", ".join(
        f"{n} under {name}" for name, n in Counter(families.values()).most_common()
    )
    credit = f"{len(families)} unmodified families from Google Fonts: {licences}."
    asset = Asset(name="default fonts", sha256=_digest(located), count=len(located), credit=credit)
    return FontSet(located, asset)


def _check_files(fonts: list[dict[str, Any]], paths: list[Path]) -> None:
    key = [[str(path) for path in paths], [font["sha256"] for font in fonts]]
    stamps = [cache.stamp(path) for path in paths]
    if cache.recall("checked", key) == stamps:
        return
    for font, path in zip(fonts, paths, strict=True):
        if not path.is_file() or file_sha256(path) != font["sha256"]:
            pins = (shipped("fonts") / "requirements.txt").read_text("utf-8").split()
            pin = next(pin for pin in pins if pin.startswith(f"{font['package']}=="))
            raise SynthkitError(
                f"{path} is not the font that the catalogue lists; "
                f"run `pip install --force-reinstall {pin}`."
            )
    cache.keep("checked", key, stamps)


@functools.lru_cache(maxsize=2)
def _own_fonts(folder: Path, files: Files) -> FontSet:
    located: dict[str, Located] = {}
    seen: set[tuple[str, int]] = set()
    left_out: Counter[str] = Counter()
    notes = []
    fonts = []
    for name, found in index_fonts(folder, files).items():
        if found["fault"]:
            left_out[found["fault"]] += 1
            notes.append(f"The font {name} is left out: {found['fault']}.")
        fonts += [(font, folder / name) for font in found["fonts"]]
    # Ordered by content, so that renaming or moving a file changes nothing.
    for font, path in sorted(fonts, key=lambda f: (f[0]["family"], f[0]["sha256"], f[0]["member"])):
        if (font["sha256"], font["member"]) in seen:
            left_out["copy of another file"] += 1
            continue
        seen.add((font["sha256"], font["member"]))
        for item in locate_faces(font, path):
            name = item.face.name
            if name in located:
                name = f"{name} ({font['sha256'][:8]}-{font['member']})"
            located[name] = item._replace(face=item.face._replace(name=name))
    if not located:
        reasons = ", ".join(f"{reason}: {count}" for reason, count in left_out.items())
        raise SynthkitError(
            f"{folder} holds no usable font{f' ({reasons})' if reasons else ''}; "
            "give --fonts a folder of .ttf, .otf or .ttc text fonts."
        )
    faces = list(located.values())
    asset = Asset(
        name="the user's fonts",
        sha256=_digest(faces),
        count=len(faces),
        own=True,
        left_out=dict(sorted(left_out.items())),
    )
    return FontSet(faces, asset, notes)


def _digest(located: Sequence[Located]) -> str:
    return digest([(item.face.sha256, item.member, item.axes) for item in located])
