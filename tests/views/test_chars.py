import tracemalloc

import cv2
import numpy as np
import pytest

from synthtext_kit.core.geometry import box_quad
from synthtext_kit.core.images import encode_png
from synthtext_kit.core.labels import Annotations, Word
from synthtext_kit.core.samples import Sample
from synthtext_kit.store.shards import Tally
from synthtext_kit.views.chars import CharSettings, char_crops

SHADES = {"a": 100, "b": 150, "c": 200, "d": 250}


def scene(degrees=0, stacked=False, scale=1, complete=True, **changes):
    """Four blocks as characters. The upper half of each is red too."""
    step = np.array((0, 44) if stacked else (30, 0))
    quads = np.array([box_quad(130, 130, 150, 166) + n * step for n in range(4)])
    matrix = cv2.getRotationMatrix2D((180, 180), degrees, 1) * scale
    polygon = cv2.transform(box_quad(*quads[0, 0], *quads[-1, 2])[None], matrix)[0]
    quads, side = cv2.transform(quads, matrix), 360 * scale
    pixels = np.zeros((side, side, 3), np.uint8)
    for shade, quad in zip(SHADES.values(), quads, strict=True):
        upper = np.array([quad[0], quad[1], (quad[1] + quad[2]) / 2, (quad[0] + quad[3]) / 2])
        for ring, colour in ((quad, (0, shade, 0)), (upper, (255, shade, 0))):
            cv2.fillPoly(pixels, [np.rint(ring - 0.5).astype(np.int32)], colour)
    word = Word("abcd", polygon, char_texts=tuple(SHADES), char_polygons=quads)._replace(**changes)
    return Sample("s", encode_png(pixels), side, side, Annotations((word,), complete))


def cut(sample, seed=0, **options):
    tally = Tally()
    rows = list(char_crops(sample, CharSettings(**{"negatives": 1} | options), seed, tally))
    assert len({row.id for row in rows}) == len(rows) == tally.counts.total()
    return rows, tally


@pytest.mark.parametrize("close_ups", [0, 1])
@pytest.mark.parametrize("how", [{}, {"degrees": 130}, {"stacked": True}, {"scale": 4}])
def test_each_character_is_centred_and_upright(how, close_ups):
    rows = [row for row in cut(scene(**how), close_ups=close_ups)[0] if row.text]
    assert [row.text for row in rows] == list(SHADES)
    for row in rows:
        pixels = row.pixels().astype(int)
        assert pixels.shape == (32, 32, 3)
        assert pixels[10, 16, 0] > 200 > 50 > pixels[22, 16, 0]
        assert pixels[22, 16, 1] == pytest.approx(SHADES[row.text], abs=12)
        _, parts, _, centres = cv2.connectedComponentsWithStats(np.uint8(pixels[..., 1] > 60))
        assert centres[parts[16, 16]] == pytest.approx((15.5, 15.5), abs=1.2)


@pytest.mark.parametrize("degrees", [0, 40])
def test_the_three_kinds_of_negatives_have_no_character_in_the_centre(degrees):
    rows = [row for seed in range(8) for row in cut(scene(degrees), seed)[0] if not row.text]
    kinds = {"gap": [], "edge": [], "free": []}
    for row in rows:
        kinds[row.id.rpartition("-")[2]].append(row.pixels()[..., 1] > 60)
    assert all(kinds.values())
    assert not np.any(kinds["free"])
    for ink in kinds["gap"]:
        assert ink[20, :14].any() and not ink[20, 13:19].all() and ink[20, 18:].any()
    for ink in kinds["edge"] + kinds["gap"]:
        count, _, _, centres = cv2.connectedComponentsWithStats(np.uint8(ink))
        assert count > 1 and np.abs(centres[1:] - 15.5).max(axis=1).min() > 2.5


def test_no_character_is_invented_for_a_word_without_character_polygons():
    rows, tally = cut(scene(char_texts=(), char_polygons=np.zeros((0, 4, 2))))
    assert (rows, tally.drops) == ([], {"word without character polygons": 1})


def test_ignored_words_and_spaces_give_no_character():
    assert not cut(scene(ignore=True))[0]
    rows, _ = cut(scene(char_texts=("a", " ", "c", "d")))
    assert "".join(row.text for row in rows) == "acd"


def test_a_partly_labelled_scene_gives_no_negative():
    assert [row.text for row in cut(scene(complete=False))[0]] == list(SHADES)


def test_the_same_seed_gives_the_same_rows():
    assert cut(scene(), size=48)[0] == cut(scene(), size=48)[0] != cut(scene(), 1, size=48)[0]


def test_memory_does_not_grow_with_the_square_of_the_characters():
    words = []
    for corner in np.mgrid[:1200:120, :1200:30].reshape(2, -1).T:
        quads = np.array([box_quad(n * 25, 0, n * 25 + 20, 20) for n in range(4)]) + corner
        polygon = box_quad(*quads[0, 0], *quads[-1, 2])
        words.append(Word("abcd", polygon, char_texts=tuple("abcd"), char_polygons=quads))
    image = encode_png(np.zeros((1200, 1200, 3), np.uint8))
    tracemalloc.start()
    cut(Sample("s", image, 1200, 1200, Annotations(tuple(words))), size=8)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 50_000_000
