import json
import time
from pathlib import Path, PurePosixPath

import cv2
import numpy as np
import pytest
import shapely
import torch
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from synthtext_kit import SynthkitError, detect
from synthtext_kit.core.geometry import signed_area, word_angle
from synthtext_kit.core.grid import pyramid_sides, window_grid
from synthtext_kit.inference.inputs import output_stems
from synthtext_kit.inference.pyramid import detect_pyramid, scale_maps
from synthtext_kit.inference.words import CORE_INSET, find_words
from synthtext_kit.metrics.pixels import fill
from synthtext_kit.models.folder import ModelConfig, save_model
from synthtext_kit.models.network import Pyramid, WindowNetwork
from synthtext_kit.models.table import build


class Brightness(WindowNetwork):
    """Its probability of text is a window's mean brightness."""

    side = 40

    def __init__(self):
        super().__init__()
        self.unused = torch.nn.Parameter(torch.zeros(1))

    def forward(self, pixels):
        share = pixels.mean((1, 2, 3)) / 255
        return torch.stack([1 - share, share], 1).clamp(min=1e-6).log()


def published_maps(grey):
    """The published method, one window at a time."""
    height, width = grey.shape
    for side in pyramid_sides(width, height):
        total, count = np.zeros(grey.shape), np.zeros(grey.shape)
        for x, y, size in window_grid(width, height, side, side / 2):
            total[y : y + size, x : x + size] += grey[y : y + size, x : x + size].mean() / 255
            count[y : y + size, x : x + size] += 1
        yield total / count.clip(1)


@pytest.mark.parametrize("size", [(640, 480), (320, 500)])
def test_the_pyramid_equals_the_published_method(size):
    blobs = np.random.default_rng(0).integers(0, 2, (6, 8), np.uint8) * 255
    grey = cv2.resize(blobs, size)
    pixels, wanted = np.dstack([grey] * 3), np.stack(list(published_maps(grey)))
    assert np.abs(scale_maps(Brightness(), pixels, Pyramid()) - wanted).mean() < 0.006
    votes = (wanted >= 0.5).sum(0) >= 2
    assert (detect_pyramid(Brightness(), pixels).mask == votes).mean() > 0.98


def test_a_focused_pyramid_reaches_the_edges_and_keeps_its_place():
    pixels = np.zeros((300, 400, 3), np.uint8)
    pixels[100:, 200:] = 255
    settings = Pyramid(strides=4, focus=2, combine="mean")
    mask = detect_pyramid(Brightness(), pixels, settings).mask
    assert mask[115:, 215:].all()
    assert not mask[:97].any()
    assert not mask[:, :197].any()


def words_from(shapes, thickness):
    def drawn(inset):
        return fill(
            [shapely.get_coordinates(s.buffer(-inset, join_style="mitre")) for s in shapes],
            200,
            200,
        )

    cores = drawn(CORE_INSET * thickness)
    return find_words(drawn(0), cores, cores.astype(np.float32), (400, 400))


@given(st.floats(-80, 80), st.integers(12, 30))
def test_turned_words_that_touch_are_parted_and_run_clockwise(angle, height):
    level = [shapely.box(40, 100 + n * height, 160, 100 + (n + 1) * height) for n in (-1, 0)]
    shapes = [shapely.affinity.rotate(box, angle, (100, 100)) for box in level]
    found = words_from(shapes, height)
    assert len(found) == 2
    for word in found:
        ours = shapely.Polygon(word.polygon / 2)
        assert max((ours & shape).area / (ours | shape).area for shape in shapes) > 0.8
        assert signed_area(word.polygon) > 0
        assert word_angle(word.polygon) == pytest.approx(angle, abs=3)


def test_patches_that_need_not_grow_give_the_words_that_growing_does():
    scores = cv2.resize(np.random.default_rng(0).random((9, 12), np.float32), (120, 90))
    text = scores > 0.6
    quick, grown = (find_words(text, cores, scores, (240, 180)) for cores in (text, text.copy()))
    assert len(quick) > 3
    np.testing.assert_equal(quick, grown)


@pytest.fixture(params=["compact", "dense"])
def model(request, tmp_path):
    """It calls everything text."""
    network = build(request.param)
    last = [layer for layer in network.modules() if isinstance(layer, torch.nn.Conv2d)][-1]
    last.bias.data = torch.tensor([20.0, 40.0])
    save_model(tmp_path / "model", network, ModelConfig(model=network.name, kind=network.kind))
    return tmp_path / "model"


def test_outputs_mirror_the_folders_and_lose_no_photo(synthkit, model, tmp_path):
    photos = tmp_path / "photos"
    (photos / "sub").mkdir(parents=True)
    turned = Image.Exif()
    turned[274] = 6
    Image.new("RGB", (90, 60)).save(photos / "a.JPG", exif=turned)
    for name in ("sub/a.jpg", "sub/a.png"):
        Image.new("L", (90, 60)).save(photos / name)
    Image.new("RGB", (1, 1)).save(photos / "speck.png")
    (photos / "notes.txt").write_text("not an image")
    (photos / "broken.jpg").write_bytes(b"\xff\xd8")
    for _ in range(2):
        result = synthkit("detect", model, photos, "--out", photos)
    assert (result.code, "broken.jpg" in result.err) == (0, True)
    names = {path.relative_to(photos).as_posix() for path in photos.rglob("*.json")}
    assert names == {"a.json", "speck.json", "sub/a.jpg.json", "sub/a.png.json"}
    mask = np.asarray(Image.open(photos / "a.mask.png"))
    assert (mask.shape, mask.max()) == ((90, 60), 255)
    assert Image.open(photos / "a.overlay.jpg").size == (60, 90)
    (word,) = json.loads((photos / "a.json").read_text())["words"]
    assert word == {
        "polygon": pytest.approx([0, 0, 60, 0, 60, 90, 0, 90], abs=3),
        "score": pytest.approx(1, abs=0.01),
        "text": None,
    }


@pytest.mark.parametrize("names", [["a.json"], ["a.mask.png"], ["a.json", "a.mask.png"]])
def test_labels_beside_the_photos_are_never_overwritten(model, tmp_path, names):
    Image.new("RGB", (90, 60)).save(tmp_path / "a.jpg")
    for name in names:
        (tmp_path / name).write_text("{}")
    with pytest.raises(SynthkitError, match="another --out"):
        detect(model, tmp_path / "a.jpg", out=tmp_path)


def test_many_images_of_one_name_are_numbered_without_a_search():
    names = {Path(f"{n}/a.jpg"): PurePosixPath("a.jpg") for n in range(10_000)}
    start = time.process_time()
    stems = list(output_stems(names).values())
    assert time.process_time() - start < 2
    assert stems == ["a.jpg", *(f"a.jpg-{n}" for n in range(2, 10_001))]
