"""`synthkit detect`: masks, word polygons and overlays for photos."""

import json
from collections.abc import Callable
from functools import partial
from pathlib import Path
from pkgutil import resolve_name

import numpy as np

from synthtext_kit.core.errors import SynthkitError
from synthtext_kit.core.files import write_whole
from synthtext_kit.core.images import Pixels, encode_jpeg, encode_png
from synthtext_kit.inference.detection import Detection, Found
from synthtext_kit.inference.inputs import (
    MASK,
    OVERLAY,
    Images,
    each_image,
    find_images,
    output_stems,
)
from synthtext_kit.inference.overlay import overlay
from synthtext_kit.inference.reader import load_reader
from synthtext_kit.models.folder import load_model, read_config
from synthtext_kit.models.network import Pyramid, WindowNetwork

DETECTORS = {
    "pixels": "dense:detect_dense",
    "windows": "pyramid:detect_pyramid",
    "chars": "rows:detect_rows",
}
"""For each kind of network that finds text, a function of (network, pixels)."""

_JSON_START = b'{"words": ['


def load_detector(
    model: str | Path, device: str = "auto", *, published: bool = False
) -> Callable[[Pixels], Detection]:
    """A function of (height, width, 3) RGB pixels. `published` uses the published pyramid."""
    network = load_model(model, device)
    if network.kind not in DETECTORS:
        raise SynthkitError(f"{model} is a {network.name} model and finds no text; use a detector.")
    if published:
        if not isinstance(network, WindowNetwork):
            raise SynthkitError(f"{model} is not a window classifier; leave out --published.")
        network.pyramid = Pyramid()
    return partial(resolve_name(f"synthtext_kit.inference.{DETECTORS[network.kind]}"), network)


def _claim(out: Path, stem: str) -> None:
    """Labelling tools keep `<stem>.json` and masks beside the photo. Our JSON is written first."""
    words = out / f"{stem}.json"
    if words.is_file():
        with words.open("rb") as file:
            if file.read(len(_JSON_START)) == _JSON_START:
                return
    for path in (words, out / f"{stem}{MASK}", out / f"{stem}{OVERLAY}"):
        if path.exists():
            raise SynthkitError(f"{path} is not from a detection; choose another --out.")


def write_detection(out: Path, stem: str, pixels: Pixels, detection: Detection) -> None:
    words = [
        {"polygon": w.polygon.ravel().round(1).tolist(), "score": round(w.score, 4), "text": w.text}
        for w in detection.words
    ]
    write_whole(out / f"{stem}.json", json.dumps({"words": words}, ensure_ascii=False) + "\n")
    write_whole(out / f"{stem}{MASK}", encode_png(detection.mask.view(np.uint8) * np.uint8(255)))
    write_whole(out / f"{stem}{OVERLAY}", encode_jpeg(overlay(pixels, detection)))


def detect(
    model: str | Path,
    images: Images,
    *,
    out: str | Path | None = "synthkit-detections",
    reader: str | Path | None = None,
    dictionary: str | Path | None = None,
    encoding: str = "utf-8",
    published: bool = False,
    device: str = "auto",
) -> dict[Path, list[Found]]:
    """The words in each of `images`, which are files or folders, as the photo is shown.

    Unless `out` is None, each also gets `<stem>.mask.png`, `<stem>.json` and `<stem>.overlay.jpg`
    there, in the same subfolders. An image that cannot be opened is named and passed over.
    `reader` is a model that gives each word its text, preferring those in the file `dictionary`.
    A character reader reads the words that it finds itself.
    """
    stems = output_stems(find_images(images))
    folder = Path(out).expanduser() if out is not None else None
    if folder:
        for stem in stems.values():
            _claim(folder, stem)
    detector, found = load_detector(model, device, published=published), {}
    reader = reader or (model if read_config(model).kind == "chars" else None)
    if dictionary and not reader:
        raise SynthkitError("--dictionary is for a reader; give one with --reader.")
    reading = load_reader(reader, dictionary, encoding=encoding, device=device) if reader else None
    for path, (pixels, detection) in each_image(stems, lambda p: (p, detector(p)), "Detecting"):
        if reading:
            detection = detection._replace(words=reading.read_found(pixels, detection.words))
        found[path] = detection.words
        if folder:
            write_detection(folder, stems[path], pixels, detection)
    return found
