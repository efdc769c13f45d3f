import json
import pickle
import re
from collections import Counter
from itertools import combinations

import cv2
import numpy as np
import pytest
import shapely
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from synthtext_kit import SynthkitError
from synthtext_kit.store.shards import Tally
from synthtext_kit.synthesis.recipe import PRESETS, load_recipe
from synthtext_kit.synthesis.synthesizer import Synthesizer
from tests.assets.built_fonts import default_font
from tests.synthesis.drawing import farthest_outside, ink_points

every_preset = pytest.mark.parametrize("preset", PRESETS)


def maker(preset, seed=0, **options):
    return Synthesizer(load_recipe(preset, **options), seed)


def words_of(synthesizer, count):
    return [w for i in range(count) for w in synthesizer.render("train", i).annotations.words]


def saved(path, *lines):
    path.write_text("\n".join(lines), "utf-8")
    return path


def fonts_folder(folder, *names):
    folder.mkdir()
    for name in names:
        (folder / f"{name}.ttf").write_bytes(default_font(name).face.blob.data)
    return folder


@every_preset
def test_a_row_depends_on_nothing_that_was_made_before(preset):
    used = maker(preset)

    @given(st.integers(0, 10**9))
    def check(index):
        fresh = pickle.loads(pickle.dumps(used))
        assert used.row("train", index, Tally()).image == fresh.row("train", index, Tally()).image

    check()


@every_preset
def test_seeds_and_splits_share_no_image(preset):
    makers = maker(preset), maker(preset, seed=1)
    rows = [m.row(s, i, Tally()) for m in makers for s in ("train", "validation") for i in range(8)]
    assert len({row.image for row in rows}) == 32


@pytest.mark.parametrize("preset", ["plain", "realistic"])
def test_all_ink_is_labelled_and_every_label_has_ink(preset):
    synthesizer = maker(preset, masks=True)
    for index in range(80):
        _, annotations, mask, _ = synthesizer.render("train", index)
        polygons = [word.polygon for word in annotations.words]
        assert (
            farthest_outside(ink_points(mask, 128), polygons) < 2 if polygons else mask.max() < 128
        )
        for word in annotations.words:
            assert "".join(word.char_texts) == word.text and word.font
            assert shapely.Polygon(word.polygon).is_valid
            assert word.polygon.min() >= 0 and (word.polygon.max(axis=0) <= (640, 480)).all()
            inside = cv2.fillPoly(np.zeros_like(mask), [word.polygon.astype(np.int32)], 1)
            assert word.ignore or (mask * inside).max() > 100


def test_plain_scenes_follow_the_method():
    synthesizer = maker("plain")
    for index in range(60):
        plan = synthesizer.plan("train", index)
        words = synthesizer.render("train", index).annotations.words
        assert 1 <= len(words) <= 10 and not any(word.ignore for word in words)
        tries = len(words) + len(plan.drops)
        assert tries == 10 or (tries > 10 and len(words) == 1)
        assert all(150 / 255 <= line.opacity <= 1 for line in plan.lines)
        for a, b in combinations([shapely.Polygon(word.polygon) for word in words], 2):
            assert a.intersection(b).area < 1e-3


@every_preset
@pytest.mark.parametrize("colour", [(0, 0, 0, 255), (255, 255, 255, 255), (0, 0, 0, 128)])
def test_words_can_be_seen_on_black_white_and_half_transparent(tmp_path, preset, colour):
    Image.new("RGBA", (640, 480), colour).save(tmp_path / "flat.png")
    synthesizer, seen = maker(preset, backgrounds=tmp_path), 0
    for index in range(12):
        pixels, annotations, _, _ = synthesizer.render("train", index)
        grey = cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY)
        for word in annotations.words:
            inside = cv2.fillPoly(np.zeros_like(grey), [word.polygon.astype(np.int32)], 1)
            assert word.ignore or np.ptp(grey[inside > 0]) > 14
            seen += not word.ignore
    assert seen >= 12


@every_preset
def test_awkward_words_come_out_as_typed_in_a_font_that_has_them(tmp_path, preset):
    typed = ["Łódź", "Việt", "₹99", "غرفة 12", "می\u200cروم", "<b>", "###", "007", "I", "hello"]
    words = words_of(maker(preset, words=saved(tmp_path / "words.txt", *typed)), 70)
    assert {word.text for word in words if not word.ignore} == set(typed)


@every_preset
def test_a_combining_accent_gives_the_pixels_of_the_composed_letter(tmp_path, preset):
    files = saved(tmp_path / "a.txt", "caf\u00e9"), saved(tmp_path / "b.txt", "cafe\u0301")
    composed, combining = (maker(preset, words=f).row("train", 1, Tally()) for f in files)
    assert composed.image == combining.image


@every_preset
def test_a_capitals_only_face_is_labelled_in_capitals(tmp_path, preset):
    fonts = fonts_folder(tmp_path / "fonts", "Bebas Neue Regular", "Cinzel Regular")
    words = words_of(maker(preset, fonts=fonts, words=saved(tmp_path / "w.txt", "hello")), 6)
    assert {word.text for word in words if not word.ignore} == {"HELLO"}
    capitals = {f.name for f in maker(preset).kit.fonts.faces if f.capitals_only}
    texts = [word.text for word in words_of(maker(preset), 150) if word.font in capitals]
    assert texts and all(text == text.upper() for text in texts)


@every_preset
def test_a_word_that_no_font_covers_is_counted_or_named(tmp_path, preset):
    synthesizer, tally = maker(preset, words=saved(tmp_path / "w.txt", "ok", "東京")), Tally()
    assert {w.text for w in words_of(synthesizer, 10) if not w.ignore} == {"ok"}
    for index in range(10):
        synthesizer.row("train", index, tally)
    assert tally.drops["no font covers the word"]
    with pytest.raises(SynthkitError, match=r"京 東.*--fonts"):
        maker(preset, words=saved(tmp_path / "only.txt", "東京")).plan("train", 0)


@every_preset
def test_a_long_word_is_shrunk_and_never_cut_short(tmp_path, preset):
    long = "abcdefghij" * 6
    words = words_of(maker(preset, words=saved(tmp_path / "w.txt", long)), 12)
    assert {word.text for word in words if not word.ignore} == {long}
    assert all(word.text != long or len(word.char_texts) > 50 for word in words)


@every_preset
def test_labels_keep_to_the_charset_and_show_all_of_it(preset):
    charset = "abcdefghijklmnopqrstuvwxyz0123456789é%Ж"
    words = words_of(maker(preset, charset=charset), 4 * len(charset))
    assert set("".join(word.text for word in words if not word.ignore)) == set(charset)
    assert set("".join(word.text for word in words)) == set(charset)


@every_preset
def test_a_pattern_is_never_changed(preset):
    pattern = "[A-Z]{2}[0-9]{2} [A-Z]{3}"
    texts = [word.text for word in words_of(maker(preset, pattern=pattern), 30) if not word.ignore]
    assert texts and all(re.fullmatch(pattern, text) for text in texts)


def test_word_images_hold_their_whole_word_and_only_slivers_of_others():
    synthesizer, slivers = maker("words"), 0
    for index in range(400):
        plan = synthesizer.plan("train", index)
        (word,) = synthesizer.render("train", index).annotations.words
        assert plan.height >= 32 and not word.ignore
        frame = shapely.box(0, 0, plan.width, plan.height)
        assert frame.contains(shapely.Polygon(word.polygon))
        (line,) = plan.lines
        for run in line.runs[1:]:
            boxes = np.add(run.shaped.boxes, (run.x, run.y) * 2).tolist()
            whole = shapely.Polygon(line.warp.bands([run.box])[0])
            assert whole.intersection(frame).area <= 0.34 * whole.area
            letters = [b for b, c in zip(boxes, run.shaped.clusters, strict=True) if c.isalnum()]
            assert not any(frame.contains(shapely.polygons(line.warp.bands(letters or boxes))))
            slivers += 1
    assert slivers > 30


def test_realistic_scenes_vary_in_layout_and_wording():
    synthesizer = maker("realistic")
    plans = [synthesizer.plan("train", index) for index in range(200)]
    lines = [line for plan in plans for line in plan.lines]
    texts = [run.shaped.text for line in lines for run in line.runs]
    assert any(not plan.lines for plan in plans) and any(line.warp.bend for line in lines)
    assert any(line.runs[0].shaped.upright for line in lines)
    assert min(line.size for line in lines) < 9 and max(line.size for line in lines) > 180
    kinds = Counter(
        k.__name__ for t in texts for k in (str.isupper, str.istitle, str.isdigit) if k(t)
    )
    assert min(kinds.values()) > len(texts) / 100 and len(kinds) == 3


def test_switching_an_effect_off_leaves_every_other_choice(tmp_path):
    file = saved(tmp_path / "r.toml", "paint.shadow.chance = 0", "camera.light.chance = 0")

    def without(value):
        if isinstance(value, list):
            gone = ("shadow", "light")
            return [
                without(v) for v in value if not isinstance(v, dict) or v.get("effect") not in gone
            ]
        return {k: without(v) for k, v in value.items()} if isinstance(value, dict) else value

    on, off = (
        [m.explain("train", i) for i in range(20)] for m in (maker(None), maker(None, file=file))
    )
    assert on != off and without(on) == off
    assert json.loads(json.dumps(on)) == on


def test_a_broken_photo_is_counted_and_a_folder_of_them_is_named(tmp_path):
    (tmp_path / "broken.jpg").write_bytes(b"\xff\xd8 not a photo")
    with pytest.raises(SynthkitError, match=r"broken\.jpg"):
        maker("plain", backgrounds=tmp_path).plan("train", 0)
    Image.new("RGB", (300, 200), "grey").save(tmp_path / "good.png")
    synthesizer, tally = maker("plain", backgrounds=tmp_path, size="native"), Tally()
    assert {synthesizer.row("train", i, tally).width for i in range(8)} == {300}
    assert tally.drops["unusable background"] and list(synthesizer.unusable) == ["broken.jpg"]


@pytest.mark.parametrize("preset", ["plain", "realistic"])
@pytest.mark.parametrize("size", [(32, 32), (1400, 48), (60, 900), (1280, 720)])
def test_any_size_of_scene_works(preset, size):
    synthesizer = maker(preset, size=size)
    assert {synthesizer.render("train", i).pixels.shape for i in range(12)} == {(*size[::-1], 3)}


def test_a_cut_word_behind_an_occluder_is_labelled(tmp_path):
    file = saved(tmp_path / "r.toml", "layout.cut = 1", "clutter.occluders = 1")
    words = words_of(maker(None, file=file), 60)
    assert {word.ignore for word in words} == {True, False}
    assert {word.char_polygons.dtype for word in words} == {np.dtype(np.float32)}


@pytest.mark.parametrize("preset", ["realistic", "words"])
def test_given_colours_and_styles_are_the_only_ones(tmp_path, preset):
    lines = 'contrast.colours = [["#111111", "#FFD200"]]', "typefaces.serif = 0"
    synthesizer = maker(preset, file=saved(tmp_path / "r.toml", f"preset = '{preset}'", *lines))
    lines = [line for index in range(60) for line in synthesizer.plan("train", index).lines]
    assert {line.colour for line in lines} - {(255, 210, 0)} == {(17, 17, 17)}
    faces = synthesizer.kit.fonts.faces
    assert "serif" not in {faces[run.shaped.face].style for line in lines for run in line.runs}


def test_rows_made_together_equal_rows_made_alone():
    synthesizer, together, alone = maker("words"), Tally(), Tally()
    rows = list(synthesizer.rows("train", range(5, 205), together))
    assert rows == [synthesizer.row("train", index, alone) for index in range(5, 205)]
    assert together == alone and alone.drops["word not legible"]


def test_a_thin_letter_has_room_for_its_outline(tmp_path):
    paint = "paint.outline = {chance = 1, width = [0.1, 0.1]}", "paint.thicken.chance = 1"
    file = saved(tmp_path / "r.toml", "preset = 'words'", "crop.margin = [0.02, 0.1]", *paint)
    synthesizer = maker("words", file=file, pattern="[Il]")
    plans = [synthesizer.plan("train", index) for index in range(60)]
    assert {plan.height for plan in plans} == {32}
    assert min(plan.lines[0].size for plan in plans) > 18


def test_its_own_shadow_does_not_make_a_large_word_illegible(tmp_path):
    def ignored(chance):
        synthesizer = maker(
            None, file=saved(tmp_path / "r.toml", f"paint.shadow.chance = {chance}")
        )
        large = [w for w in words_of(synthesizer, 40) if np.ptp(w.polygon, axis=0).min() > 40]
        return sum(word.ignore for word in large)

    assert ignored(1) <= ignored(0) + 1
