import cv2
import numpy as np
import pytest
from bidi import get_display
from hypothesis import given
from hypothesis import strategies as st

from synthtext_kit.assets.itemizing import itemize
from tests.synthesis.drawing import draw, face, face_for, kit, line


def shape(text, name=None, **options):
    return kit().shaper.shape(text, face(name) if name else face_for(text), **options)


def left_to_right(shaped):
    return "".join(c for _, c in sorted(zip(shaped.boxes, shaped.clusters, strict=True)))


def pieces_of_ink(shaped, **options):
    mask = draw(line(shaped, 70, **options)).mask
    return cv2.connectedComponents((mask > 100).astype(np.uint8))[0] - 1


@pytest.mark.parametrize(
    ("text", "seen"),
    [
        ("שלום", "םולש"),
        ("مدرسة", "ةسردم"),
        ("غرفة 12", "12 ةفرغ"),
        ("שלום abc 12", "abc 12 םולש"),
        ("abc שלום 12", "abc 12 םולש"),
        ("שלום (ab)", ")ab( םולש"),
    ],
)
def test_right_to_left_text_is_ordered_and_labelled_as_typed(text, seen):
    shaped = shape(text)
    assert left_to_right(shaped) == seen
    assert "".join(shaped.clusters) == text


@given(st.text("abאבجد12٣ .-()", min_size=1, max_size=10))
def test_pieces_are_in_the_order_that_the_bidi_library_displays(text):
    shown = "".join(text[p.start : p.end][:: -1 if p.level % 2 else 1] for p in itemize(text))
    unmirrored = str.maketrans(")", "(")
    assert shown.translate(unmirrored) == get_display(text).translate(unmirrored)


@pytest.mark.parametrize("options", [{}, {"bend": 0.3}, {"tilt": (0.08, 0), "angle": 30}])
def test_arabic_stays_joined_on_a_curve_and_with_wide_spacing(options):
    assert pieces_of_ink(shape("سلسل", "Amiri Regular", spacing=0.3), **options) == 1


@pytest.mark.parametrize(
    ("text", "clusters"),
    [
        ("क्षत्रिय", ("क्ष", "त्रि", "य")),
        ("বিদ্যালয়", ("বি", "দ্যা", "ল", "য়")),
        ("น้ำ", ("น้ำ",)),
        ("می\u200cروم", ("م", "ی\u200c", "ر", "و", "م")),
    ],
)
def test_conjuncts_marks_and_joiners_stay_in_their_cluster(text, clusters):
    assert shape(text).clusters == clusters
    assert shape(text, spacing=0.3, upright=True) == shape(text)


def test_a_ligature_is_one_cluster_until_the_letters_are_spaced():
    assert shape("office", "Roboto Regular").clusters == ("o", "ffi", "c", "e")
    assert shape("office", "Roboto Regular", spacing=0.2).clusters == tuple("office")


def test_no_face_turns_punctuation_into_another_sign():
    for text in ("a->b", "3x3", "x!=y"):
        for index in range(len(kit().fonts.faces)):
            if kit().fonts.covering(text) >> index & 1:
                shaped, font = kit().shaper.shape(text, index), kit().fonts.open(index)
                assert shaped.clusters == tuple(text)
                drawn, plain = shaped.glyphs[1][0], font.get_nominal_glyph(ord(text[1]))
                # A face may have several cuts of one sign, but they are of like size.
                sizes = [font.get_glyph_extents(glyph)[2:] for glyph in (drawn, plain)]
                assert np.abs(np.subtract(*sizes)).max() < 0.1 * font.face.upem


def test_each_script_of_a_line_is_shaped_by_its_own_rules():
    index = face_for("ab क्षि")
    alone, mixed = (kit().shaper.shape(text, index) for text in ("क्षि", "ab क्षि"))
    assert [g[0] for g in mixed.glyphs[2:]] == [g[0] for g in alone.glyphs]


def test_a_missing_glyph_is_never_drawn():
    assert shape("aشb", "Lobster Regular") is None


def test_stacked_letters_run_downwards_about_one_axis():
    shaped = shape("HOTEL", "Roboto Bold", upright=True)
    boxes = np.array(shaped.boxes)
    assert (boxes[1:, 1] > boxes[:-1, 3]).all()
    assert np.abs(boxes[:, 0] + boxes[:, 2]).max() < 0.1


def test_a_space_has_the_gap_between_its_neighbours_as_its_box():
    before, gap, after = shape("H H", "Roboto Bold").boxes
    assert before[2] <= gap[0] < gap[2] <= after[0]
