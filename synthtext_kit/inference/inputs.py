"""The image files that `detect` and `read` are given, and the names of their outputs."""

from collections import Counter
from collections.abc import Callable, Collection, Iterator, Sequence
from pathlib import Path, PurePosixPath
from typing import TypeVar

from synthtext_kit.core.errors import SynthkitError
from synthtext_kit.core.files import find_files
from synthtext_kit.core.images import Pixels
from synthtext_kit.core.photos import PHOTO_SUFFIXES, read_photo
from synthtext_kit.core.progress import log, progress_bar

MASK, OVERLAY, EXPLANATION = _OUTPUTS = ".mask.png", ".overlay.jpg", ".explained.png"

Images = str | Path | Sequence[str | Path]
T = TypeVar("T")


def find_images(images: Images) -> dict[Path, PurePosixPath]:
    """The images among files and folders, with their relative names. Our outputs are left out."""
    names: dict[Path, PurePosixPath] = {}
    for given in [images] if isinstance(images, str | Path) else images:
        path = Path(given).expanduser()
        if path.is_dir():
            names |= {path / n: PurePosixPath(n) for n in find_files(path, PHOTO_SUFFIXES)}
        elif not path.exists():
            raise SynthkitError(f"{path} does not exist; check the path.")
        elif path.suffix.lower() in PHOTO_SUFFIXES:
            names[path] = PurePosixPath(path.name)
    names = {path: name for path, name in names.items() if not path.name.endswith(_OUTPUTS)}
    if not names:
        raise SynthkitError("IMAGES holds no image; give photos, or folders of them.")
    return names


def output_stems(names: dict[Path, PurePosixPath]) -> dict[Path, str]:
    """Images whose outputs would have one name keep their suffix, and then get a number."""
    bare = {path: str(name.with_suffix("")) for path, name in names.items()}
    uses = Counter(stem.lower() for stem in bare.values())
    stems, taken = {}, set()
    numbers: dict[str, int] = {}
    for path, name in names.items():
        stem = first = str(name) if uses[bare[path].lower()] > 1 else bare[path]
        while stem.lower() in taken:
            numbers[first.lower()] = number = numbers.get(first.lower(), 1) + 1
            stem = f"{first}-{number}"
        taken.add(stem.lower())
        stems[path] = stem
    return stems


def each_image(
    paths: Collection[Path], work: Callable[[Pixels], T], title: str
) -> Iterator[tuple[Path, T]]:
    """What `work` makes of each photo. One at fault is named and passed over, unless all are."""
    usable = False
    with progress_bar(title, len(paths), "images") as advance:
        for path in paths:
            advance(1)
            try:
                result = work(read_photo(path))
            except SynthkitError as error:
                if len(paths) == 1:
                    raise
                log.warning(f"Left out {path.name}: {error}")
                continue
            usable = True
            yield path, result
    if not usable:
        raise SynthkitError("None of the images could be opened; replace them.")
