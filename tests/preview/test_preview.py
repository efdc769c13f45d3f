from pathlib import Path

import numpy as np
import pytest

from synthtext_kit.core.geometry import box_quad
from synthtext_kit.core.images import decode, encode_png
from synthtext_kit.core.labels import Annotations, Word
from synthtext_kit.core.samples import Sample, TextCrop, Window, WindowCrop
from synthtext_kit.jobs.preview import make_preview
from synthtext_kit.preview.captions import caption
from synthtext_kit.preview.drawing import GREEN, RED, draw_caption
from synthtext_kit.preview.sheet import GAP, contact_sheet
from tests.stored import store

BLACK = encode_png(np.zeros((780, 1040, 3), np.uint8))
SMALL = encode_png(np.zeros((8, 8, 3), np.uint8))


def scenes(root):
    words = (
        Word("Łódź", box_quad(101, 201, 401, 301)),
        Word(None, box_quad(601, 201, 801, 301), True),
    )
    return store(root, "scenes", validation=[Sample("s", BLACK, 1040, 780, Annotations(words))])


@pytest.mark.parametrize(
    "text", ["Łódź", "της", "مدرسة", "שלום 12", "क्षत्रिय", "น้ำ", "<b>₹99", "a\tb"]
)
def test_captions_are_drawn_in_the_default_scripts(text):
    assert caption(text, 14).max() > 150


@pytest.mark.parametrize("text", ["漢字", "ok \U0001f600", "\U000f0000", "\0", ""])
def test_text_that_no_font_draws_gets_no_caption(text):
    pixels = np.zeros((30, 90, 3), np.uint8)
    draw_caption(pixels, text, 0, 0)
    assert not pixels.any()


def test_mixed_directions_are_ordered_as_they_are_read():
    line, number = caption("غرفة 12", 20), caption("12", 20)
    assert np.array_equal(line[:, :22], number[:, :22])


def test_a_long_caption_stays_inside_a_small_picture():
    pixels = np.zeros((10, 200, 3), np.uint8)
    draw_caption(pixels, "long " * 9000, 500, -20)
    assert pixels.any()


def test_a_sheet_shows_every_tile_whole():
    tiles = [np.full((5 + n, 10 * n, 3), 100 + n, np.uint8) for n in range(1, 12)]
    sheet = contact_sheet(tiles, 100)
    assert [(sheet == tile[0, 0, 0]).sum() for tile in tiles] == [tile.size for tile in tiles]


def test_polygons_are_drawn_where_the_words_are(tmp_path):
    path = make_preview(scenes(tmp_path / "data"), out=tmp_path / "sheet.png")
    sheet = decode(path.read_bytes())[GAP:, GAP:].astype(int)
    assert sheet[150, 120] == pytest.approx(GREEN, abs=40)
    assert sheet[150, 350] == pytest.approx(RED, abs=40)
    assert sheet[84:99, 55:80].max() > 150 and not sheet[105:145, 60:190].any()


def test_the_command_shows_any_view_and_keeps_the_cards_picture(synthkit, tmp_path):
    root = scenes(tmp_path / "synthkit-data")
    store(root, "windows", train=[WindowCrop("w", SMALL, "s", Window(0, 0, 8, 1, 0.7))])
    for view in ("words", "chars"):
        store(root, view, train=[TextCrop(text, SMALL, text) for text in ("a", "", "漢")])
    assert synthkit("preview").out == f"{Path('synthkit-data', 'preview.jpg')}\n"
    first = (root / "preview.jpg").read_bytes()
    for view in ("windows", "words", "chars"):
        assert decode(
            (tmp_path / synthkit("preview", "--view", view).out.strip()).read_bytes()
        ).any()
    assert (root / "preview.jpg").read_bytes() == first


@pytest.mark.parametrize(
    ("options", "named"),
    [
        (["--view", "words"], "synthkit words"),
        (["--view", "nothing"], "scenes, windows"),
        (["--view", "a/b"], "scenes, windows"),
        (["--split", "test"], "validation"),
        (["--out", "notes.txt"], ".jpg"),
        (["--n", "0"], "--n"),
    ],
)
def test_a_wrong_option_is_named(synthkit, tmp_path, options, named):
    scenes(tmp_path / "synthkit-data")
    result = synthkit("preview", *options)
    assert result.code and named in result.err
