from dataclasses import replace

import cv2
import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from synthtext_kit import SynthkitError
from synthtext_kit.core.geometry import box_quad
from synthtext_kit.core.images import encode_png
from synthtext_kit.core.labels import Annotations, Word
from synthtext_kit.core.manifest import Manifest
from synthtext_kit.core.samples import Sample, TextCrop
from synthtext_kit.models.network import Crops
from synthtext_kit.models.table import build
from synthtext_kit.training.augment import add_reflections
from synthtext_kit.training.data import Data, tenth_of_scenes, training_data
from synthtext_kit.training.pool import DevicePool, HostPool
from synthtext_kit.training.regions import Regions
from synthtext_kit.training.supply import Supply
from synthtext_kit.training.window_feeds import ListedWindows, windows_of
from synthtext_kit.views.windows import WindowSettings, cut_window
from tests.stored import store
from tests.striped import striped_scene

CPU = torch.device("cpu")


def ramp(width, height):
    """Red is a pixel's column and green its row, so a cut says where it was taken."""
    y, x = np.mgrid[:height, :width]
    return np.dstack([x, y, np.full_like(x, width)]).astype(np.uint8)


def check_pool(pool, step, angle, x, y):
    cos, sin = step * np.cos(angle), step * np.sin(angle)
    matrix = np.array([[cos, -sin, x], [sin, cos, y]])
    swap = np.array([[[0.0, 1, 0, 0], [1, 0, 0, 0], [0, 0, 0.5, 10]]])
    cut = pool(np.array([1]), matrix[None], 8, swap)[0].permute(1, 2, 0).cpu().numpy()
    rows, columns = np.mgrid[:8, :8] + 0.5
    wanted = np.dstack([columns, rows, np.ones((8, 8))]) @ matrix.T - 0.5
    assert np.abs(cut[..., 1::-1] - wanted).max() < 1.6
    assert np.abs(cut[..., 2] - 130).max() < 0.01


@pytest.mark.parametrize("pool", [HostPool, DevicePool])
@given(st.floats(0.3, 7), st.floats(-3, 3), st.floats(100, 140), st.floats(90, 110))
def test_pools_cut_where_the_matrix_says(pool, step, angle, x, y):
    check_pool(pool([ramp(30, 50), ramp(240, 200)], CPU), step, angle, x, y)


@pytest.mark.gpu
@pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a CUDA device")
def test_the_device_pool_cuts_on_cuda():
    check_pool(DevicePool([ramp(30, 50), ramp(240, 200)], torch.device("cuda")), 3, 1, 120, 100)


@pytest.mark.parametrize("pool", [HostPool, DevicePool])
def test_pools_average_fine_stripes_and_never_read_a_neighbour(pool):
    stripes = np.zeros((64, 64, 3), np.uint8)
    stripes[:, ::2] = 200
    cut = pool([np.full((64, 64, 3), 255, np.uint8), stripes, np.zeros((9, 9, 3), np.uint8)], CPU)
    shrunk = cut(np.array([1]), np.array([[[3.0, 0, 8], [0, 3, 8]]]), 16)
    assert (shrunk - 100).abs().max() <= 35
    assert cut(np.array([2]), np.array([[[2.0, 0, -12], [0, 2, -12]]]), 16).max() == 0


def lit_scene(width, height, complete=True):
    """White where the word is, red where the don't-care region is."""
    pixels = np.zeros((height, width, 3), np.uint8)
    word = np.array([[0.1, 0.3], [0.6, 0.1], [0.7, 0.4], [0.2, 0.6]]) * (width, height)
    cv2.fillPoly(pixels, [word.astype(np.int32)], (255, 255, 255))
    pixels[height * 3 // 4 :, : width // 2] = (255, 0, 0)
    unsure = Word(None, box_quad(0, height * 3 // 4, width // 2, height), ignore=True)
    annotations = Annotations((Word("a", word), unsure), complete)
    return Sample("lit", encode_png(pixels), width, height, annotations)


@pytest.mark.parametrize("complete", [True, False])
def test_maps_lie_on_the_pixels_of_photos_of_any_size(monkeypatch, complete):
    monkeypatch.setattr("synthtext_kit.training.regions.colour_changes", lambda *_: None)
    scenes = [lit_scene(200, 150, complete), lit_scene(900, 1200, complete)]
    feed = Regions(scenes, Crops(64, (0.3, 1.2), True, 0.5), 4, True, CPU)
    pixels, maps = feed(np.random.default_rng(0), 32, True)
    red, green, _ = (torch.nn.functional.avg_pool2d(pixels, 4) / 255).unbind(1)
    text, cores, known = maps.unbind(1)
    assert (text - green)[known == 1].abs().mean() < 0.03
    assert 0.2 < cores.sum() / text.sum() < 0.7
    assert (green[cores > 0] > 0.5).all()
    assert known[(red == 1) & (green == 0)].mean() < 0.01
    assert (known[red == 0].mean() > 0.8) if complete else (known[red == 0].mean() < 0.02)


@given(st.integers(0, 999), st.lists(st.booleans(), min_size=8, max_size=8))
def test_only_squares_clear_of_text_are_reflected(seed, clear):
    # Clear squares vary only from side to side, and the others only from top to bottom.
    wave = 128 + 30 * torch.arange(16.0).sin().expand(3, 16, 16)
    before = torch.stack([wave if each else wave.mT for each in clear])
    after = before.clone()
    add_reflections(np.random.default_rng(seed), after, torch.tensor(clear), 1.0)
    added = after - before
    assert added.diff(dim=2).abs().max() < 1e-3
    assert added.any() == any(clear)


def test_listed_windows_are_those_of_the_windows_view():
    scene, network = striped_scene(0, 640, 480), build("compact")
    network.side = 64
    stored = {
        cut_window(scene.pixels(), window, 64).tobytes(): window.label
        for window in windows_of(scene, WindowSettings(), 0)
    }
    lesson = ListedWindows(network, [scene], Manifest())(np.random.default_rng(0), 50, True)
    cuts = lesson.pixels.permute(0, 2, 3, 1).byte().numpy()
    assert [stored[cut.tobytes()] for cut in cuts] == lesson.truth.tolist()


@given(st.integers(2, 300))
def test_a_tenth_of_the_scenes_is_held_out_with_all_their_crops(count):
    crops = [TextCrop(f"{n}-{k}", b"", "a", f"train-{n:08d}") for n in range(count) for k in (0, 1)]
    held = list(filter(tenth_of_scenes(crops), crops))
    assert len(held) == 2 * len({crop.scene for crop in held}) == 2 * max(1, round(count / 10))


def test_with_a_validation_split_all_of_train_is_trained_on(tmp_path):
    scenes = [striped_scene(n) for n in range(12)]
    data = training_data(
        store(tmp_path, "scenes", train=scenes[:10], validation=scenes[10:]), "scenes"
    )
    assert len(list(data.training_rows())) == 10
    assert [row.id for row in data.held_rows()] == ["scene10", "scene11"]


class RowsAsFeed:
    draws_per_row = 1

    def row_bytes(self, network, row, data):
        return 1

    def load(self, network, rows, data):
        return rows


def test_a_set_larger_than_memory_is_read_in_parts_that_cover_it():
    data = replace(Data("", "", range(1000)), is_held=lambda row: row % 10 == 0)

    def supply():
        return Supply(RowsAsFeed(), build("compact"), data, batch=50, seed=0, memory=200)

    unbroken = supply()
    parts = [unbroken.at(step) for step in range(20)]
    assert max(map(len, parts)) <= 102
    assert sorted(row for part in parts[::2] for row in part) == [n for n in range(1000) if n % 10]
    assert supply().at(13) == parts[13]


def test_files_that_are_larger_than_their_shrunk_pixels_count_against_the_memory():
    data = Data("", "", [TextCrop(str(n), bytes(100), "a") for n in range(50)])
    assert len(Supply(RowsAsFeed(), build("compact"), data, 1, 0, memory=1000).at(0)) == 5


def test_crops_that_are_all_held_out_are_named():
    data = Data("few", "", range(3), is_held=lambda row: True)
    with pytest.raises(SynthkitError, match="few has too few rows"):
        Supply(RowsAsFeed(), build("compact"), data, 1, 0, memory=1000).at(0)
