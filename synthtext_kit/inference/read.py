"""`synthkit read`: the text of word images."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

import cv2

from synthtext_kit.core.errors import SynthkitError
from synthtext_kit.core.files import write_whole
from synthtext_kit.core.images import Pixels
from synthtext_kit.core.progress import log
from synthtext_kit.inference.inputs import (
    EXPLANATION,
    Images,
    each_image,
    find_images,
    output_stems,
)
from synthtext_kit.inference.peaks import scan, spell
from synthtext_kit.inference.reader import load_reader
from synthtext_kit.models.char_network import CharNetwork

_PART_PIXELS = 1 << 23


def _parts(paths: list[Path]) -> Iterator[dict[Path, Pixels]]:
    part, size = {}, 0
    for path, grey in each_image(paths, partial(cv2.cvtColor, code=cv2.COLOR_RGB2GRAY), "Reading"):
        part[path] = grey
        if (size := size + grey.size) >= _PART_PIXELS:
            yield part
            part, size = {}, 0
    yield part


def read(
    model: str | Path,
    images: Images,
    *,
    dictionary: str | Path | None = None,
    encoding: str = "utf-8",
    fuzzy: bool = True,
    explain: bool = False,
    out: str | Path = "synthkit-readings",
    device: str = "auto",
) -> dict[Path, str]:
    """The text of each of `images`: files of one word or line each, or folders of them.

    `dictionary` is a file of the words to prefer, one a line; for a character reader it replaces
    the English one, and `fuzzy=False` uses none. With `explain`, a character reader draws its
    curve, peaks and proposals to `out/<stem>.explained.png`. An image that cannot be opened is
    named and passed over.
    """
    names = find_images(images)
    reader = load_reader(model, dictionary, fuzzy=fuzzy, encoding=encoding, device=device)
    network, stems, texts = reader.network, output_stems(names) if explain else {}, {}
    if explain and not isinstance(network, CharNetwork):
        raise SynthkitError(f"{model} is not a character reader; leave out --explain.")
    for part in _parts(list(names)):
        if explain and isinstance(network, CharNetwork):
            from synthtext_kit.inference.explanation import explanation

            for path, word in zip(part, scan(network, list(part.values())), strict=True):
                texts[path] = spell(word, reader.dictionary)
                picture = Path(out).expanduser() / f"{stems[path]}{EXPLANATION}"
                write_whole(picture, explanation(word, texts[path]))
        else:
            texts |= zip(part, reader.read(list(part.values())), strict=True)
    if explain:
        log.info(f"The explanations are in {out}.")
    return texts
