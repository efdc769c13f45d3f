import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from synthtext_kit import info
from synthtext_kit.core.geometry import box_quad, turned, word_angle, word_size
from synthtext_kit.core.labels import Annotations, Word
from synthtext_kit.core.samples import Sample, TextCrop, Window, WindowCrop
from synthtext_kit.jobs.statistics import _height_and_angle
from tests.formats.annotated import photo
from tests.stored import store


@pytest.fixture
def root(tmp_path):
    words = (
        Word("ab", box_quad(0, 0, 50, 10)),
        Word("[b]\x1b", turned(box_quad(50, 20, 110, 40), np.radians(30), np.array([80, 30]))),
        Word(None, box_quad(0, 50, 90, 90)),
        Word("###", box_quad(0, 0, 5, 2), True),
    )
    root = store(
        tmp_path / "d", "scenes", train=[Sample("s", photo(), 200, 100, Annotations(words))]
    )
    windows = [WindowCrop("w", photo(), "s", Window(0, 0, 20, n % 2, n % 2)) for n in range(3)]
    store(root, "windows", train=windows)
    store(root, "words", test=[TextCrop("t", photo(size=(60, 32)), "abc")])
    return store(root, "chars", train=[TextCrop("c", photo(), "a"), TextCrop("n", photo(), "")])


def test_every_view_is_counted_and_measured(synthkit, root):
    views = json.loads(synthkit("info", root, "--json").out)["views"]
    scenes, words = views["scenes"]["train"], views["words"]["test"]
    assert [scenes[key] for key in ("rows", "words", "ignored", "without_text")] == [1, 4, 1, 1]
    assert [scenes["text_height"][key] for key in ("min", "median", "max")] == [10, 20, 40]
    assert (scenes["angle"]["max"], scenes["word_length"]["mean"]) == (30, 3)
    assert scenes["characters"] == {"b": 2, "a": 1, "[": 1, "]": 1, "\x1b": 1}
    assert (views["windows"]["train"]["text"], views["windows"]["train"]["not_text"]) == (1, 2)
    assert (words["image_height"]["median"], words["word_length"]["max"]) == (32, 3)
    assert views["chars"]["train"]["negatives"] == 1


def test_two_datasets_stand_side_by_side_with_the_characters_that_one_lacks(
    synthkit, root, tmp_path
):
    store(tmp_path / "real", "words", train=[TextCrop("r", photo(), "aab é")])
    assert info(root, beside=tmp_path / "real")["coverage"] == {"share": 0.75, "missing": {"é": 1}}
    out = synthkit("info", "d", "--beside", "real").out
    assert ["words", "d", "test", "real", "train"] in [line.split() for line in out.splitlines()]
    assert "20 (10 to 40)" in out and "75.00% of the text of real; it lacks é" in out
    assert "\x1b" not in out and "<U+001B>[]ab" in out


def test_an_empty_split_has_no_spreads(synthkit, tmp_path):
    store(tmp_path / "d", "words", train=[])
    assert info(tmp_path / "d", view="words")["views"]["words"]["train"]["word_length"] is None
    assert synthkit("info", "d").code == 0


@given(st.lists(st.floats(-20, 20), min_size=8, max_size=8))
def test_the_quick_measure_of_a_quad_agrees_with_the_general_one(jitter):
    quad = box_quad(0, 0, 100, 50) + np.reshape(jitter, (4, 2))
    np.testing.assert_allclose(_height_and_angle(quad), (word_size(quad)[1], word_angle(quad)))
