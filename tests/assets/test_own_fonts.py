import os
import shutil
import string
import sys

import pytest
from fontTools.agl import UV2AGL
from fontTools.ttLib import TTCollection, TTFont

from synthtext_kit.assets import describe as describing
from synthtext_kit.assets import fonts as module
from synthtext_kit.assets.describe import BROKEN, SYMBOLS
from synthtext_kit.assets.fonts import FontSettings, load_fonts, package_folder
from synthtext_kit.core.errors import SynthkitError
from tests.assets.built_fonts import (
    ASCII,
    bar,
    barcode,
    build_font,
    letters,
    outline,
    picture,
    polygons,
)


def load(folder):
    return load_fonts(FontSettings(folder=folder))


def drawn(folder, characters):
    fonts = load(folder)
    return "".join(character for character in characters if fonts.covering(character))


def test_a_word_goes_to_the_font_that_has_all_its_characters(tmp_path):
    build_font(tmp_path / "a.ttf", letters(ASCII + "óź"), "A")
    build_font(tmp_path / "b.ttf", letters(ASCII + "óźŁ"), "B")
    assert [load(tmp_path).covering(word) for word in ("Lodz", "Łódź", "₹99")] == [0b11, 0b10, 0]


@pytest.mark.parametrize(
    ("extra", "aliases"),
    [
        pytest.param(lambda: dict.fromkeys("éŁ", polygons()), {}, id="empty glyphs"),
        pytest.param(lambda: dict.fromkeys("éŁ", polygons(bar(50, 550))), {}, id="notdef copies"),
        pytest.param(lambda: {"é": picture("*")}, dict.fromkeys("Łñßøå", "é"), id="one filler"),
        pytest.param(lambda: dict.fromkeys("éŁñßøå", picture("*")), {}, id="filler copies"),
        pytest.param(lambda: {"é": outline("e")}, {"Ł": "L"}, id="accents left off"),
    ],
)
def test_a_stand_in_glyph_counts_as_lacking(tmp_path, extra, aliases):
    build_font(tmp_path / "a.ttf", letters(ASCII + "ü") | extra(), aliases=aliases)
    assert drawn(tmp_path, ASCII + "üéŁñ") == ASCII + "ü"


def test_honest_twins_share_a_glyph(tmp_path):
    build_font(tmp_path / "a.ttf", letters(ASCII + "-"), aliases={"Α": "A", "А": "A", "‐": "-"})
    assert drawn(tmp_path, "AΑА-‐") == "AΑА-‐"


@pytest.mark.parametrize("kind", ["shared", "copied", "small capitals", "absent"])
def test_a_capitals_only_face_covers_no_small_letter(tmp_path, kind):
    capitals = letters(string.ascii_uppercase + "É")
    smalls = {c.lower(): c for c in capitals if c != " "}
    scale = {"copied": 1, "small capitals": 0.75}.get(kind)
    extra = {small: outline(capital, scale) for small, capital in smalls.items() if scale}
    build_font(tmp_path / "a.ttf", capitals | extra, aliases=smalls if kind == "shared" else {})
    assert load(tmp_path).faces[0].capitals_only
    assert drawn(tmp_path, "HELOÉheloé") == "HELOÉ"


def test_a_face_of_small_letters_covers_no_capital(tmp_path):
    aliases = {c.upper(): c for c in string.ascii_lowercase}
    build_font(tmp_path / "a.ttf", letters(string.ascii_lowercase), aliases=aliases)
    assert drawn(tmp_path, "HELOhelo") == "helo"


def test_single_small_letters_drawn_as_capitals_count_as_lacking(tmp_path):
    build_font(tmp_path / "a.ttf", letters() | {"r": outline("R", 0.75)})
    assert drawn(tmp_path, "aRrs") == "aRs"


def test_a_font_with_no_space_does_not_cover_one(tmp_path):
    build_font(tmp_path / "a.ttf", {c: outline(c) for c in ASCII})
    assert drawn(tmp_path, "a b") == "ab"


@pytest.mark.parametrize(("face", "text"), [("Amiri Regular", "بتم"), ("Mukta Regular", "कषत्")])
def test_letters_that_the_font_cannot_join_count_as_lacking(tmp_path, face, text):
    build_font(tmp_path / "a.ttf", letters() | letters(text, face=face))
    assert drawn(tmp_path, "a" + text) == "a"


def _greek_in_latin_places():
    greek = dict(zip(string.ascii_lowercase, "αβχδεφγηιςκλμνοπθρστυωξψζά", strict=True))
    greek |= {latin.upper(): other.upper() for latin, other in greek.items() if latin != "j"}
    outlines = letters(string.digits) | {latin: outline(other) for latin, other in greek.items()}
    names = {
        latin: UV2AGL.get(ord(other), f"uni{ord(other):04X}") for latin, other in greek.items()
    }
    return {"outlines": outlines, "names": names}


def _colour(builder):
    builder.setupCPAL([[(1, 0, 0, 1)]])
    builder.setupCOLR({f"g{ord(c)}": [(".notdef", 0)] for c in ASCII})


EMOJI = [chr(code) for code in range(0x1F600, 0x1F640)]
NOT_TEXT = {
    "barcode": lambda: {"outlines": {c: barcode(c) for c in ASCII}},
    "barcode of digits": lambda: {"outlines": {c: barcode(c) for c in string.digits}},
    "pictures": lambda: {"outlines": {c: picture(c) for c in ASCII}},
    "emoji": lambda: {"outlines": letters(string.digits) | {c: picture(c) for c in EMOJI}},
    "colour": lambda: {"outlines": letters(), "adjust": _colour},
    "symbol": _greek_in_latin_places,
}


@pytest.mark.parametrize("kind", NOT_TEXT)
def test_a_font_that_is_not_text_is_left_out_and_counted(tmp_path, kind):
    build_font(tmp_path / "good.ttf", letters(), "Good")
    build_font(tmp_path / "other.ttf", **NOT_TEXT[kind]())
    fonts = load(tmp_path)
    assert [face.family for face in fonts.faces] == ["Good"]
    assert fonts.asset.left_out == {SYMBOLS: 1}
    assert len(fonts.notes) == 1 and "other.ttf" in fonts.notes[0]


def test_a_font_of_digits_alone_is_used(tmp_path):
    build_font(tmp_path / "a.ttf", letters(string.digits + "."))
    assert drawn(tmp_path, "3.14 a") == "3.14 "


def test_broken_files_are_named_once_and_counted(tmp_path):
    good = build_font(tmp_path / "good.ttf", letters()).read_bytes()
    broken = {"empty.ttf": b"", "page.otf": b"<html>" * 99, "head.ttf": good[:40]}
    broken |= {
        "cut.ttf": good[: len(good) * 3 // 4],
        "set.ttc": b"ttcf\0\1\0\0\0\0\0\2" + b"\1" * 8,
    }
    for name, content in (broken | {"._good.ttf": b"junk", "OFL.txt": b"terms"}).items():
        (tmp_path / name).write_bytes(content)
    (tmp_path / "link.ttf").symlink_to("nowhere")
    fonts = load(tmp_path)
    assert len(fonts.faces) == 1 and fonts.asset.left_out == {BROKEN: 6}
    assert [note.split()[2] for note in fonts.notes] == sorted([*broken, "link.ttf"])


def test_otf_ttc_and_variable_fonts_work_under_any_path(tmp_path):
    folder = tmp_path / "mes polices été"
    build_font(folder / "sub folder" / "Ünï.OTF", letters(), "Cff")
    pair = TTCollection()
    pair.fonts = [
        TTFont(build_font(tmp_path / f"{name}.ttf", letters(ASCII + own), name))
        for name, own in (("One", "é"), ("Two", "ñ"))
    ]
    pair.save(folder / "pair.ttc")
    shutil.copy(package_folder("fontpkg-oswald") / "files/Oswald[wght].ttf", folder)
    fonts = load(folder)
    faces = {face.name: index for index, face in enumerate(fonts.faces)}
    assert {"Cff Regular", "One Regular", "Two Regular", "Oswald Light", "Oswald Bold"} < set(faces)
    assert fonts.faces[faces["Oswald Bold"]].weight == 700
    assert fonts.covering("Hello") == (1 << len(faces)) - 1
    assert fonts.open(faces["Two Regular"]).get_nominal_glyph(ord("ñ"))
    assert not fonts.covering("ñ") >> faces["One Regular"] & 1


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such names")
def test_a_file_name_that_is_not_utf8_works(tmp_path):
    build_font(tmp_path / os.fsdecode(b"caf\xe9.ttf"), letters())
    assert load(tmp_path).open(0).get_nominal_glyph(ord("a"))


def test_fonts_are_named_by_content_and_faces_stay_apart(tmp_path):
    first = build_font(tmp_path / "a/1.ttf", letters())
    second = build_font(tmp_path / "a/2.ttf", letters(ASCII + "é"))
    (tmp_path / "b").mkdir()
    for source, name in ((first, "z.ttf"), (second, "y.ttf"), (second, "y copy.ttf")):
        shutil.copy(source, tmp_path / "b" / name)
    a, b = load(tmp_path / "a"), load(tmp_path / "b")
    assert a.faces == b.faces and len({face.name for face in a.faces}) == 2
    assert a.asset.sha256 == b.asset.sha256 and b.asset.left_out == {"copy of another file": 1}
    assert a.asset.own and tmp_path.name not in a.asset.model_dump_json()


def test_a_folder_with_no_usable_font_says_why(tmp_path):
    (tmp_path / "a.woff2").write_bytes(b"wOF2")
    with pytest.raises(SynthkitError, match=r"no usable font \(web font.*--fonts"):
        load(tmp_path)


def test_only_new_and_changed_files_are_examined_again(tmp_path, monkeypatch):
    examined, describe = [], describing.describe
    monkeypatch.setattr(describing, "describe", lambda p: examined.append(p.name) or describe(p))
    build_font(tmp_path / "a.ttf", letters(), "A")
    build_font(tmp_path / "b.ttf", letters(), "B")
    assert load(tmp_path) is load(tmp_path)
    build_font(tmp_path / "b.ttf", letters(ASCII + "é"), "B")
    assert load(tmp_path).covering("é") == 0b10
    assert examined == ["a.ttf", "b.ttf", "b.ttf"]


def test_a_damaged_or_unwritable_cache_changes_nothing(tmp_path, monkeypatch):
    build_font(tmp_path / "fonts/a.ttf", letters())
    monkeypatch.setenv("SYNTHKIT_CACHE", str(tmp_path / "cache"))
    faces = load(tmp_path / "fonts").faces
    (index,) = (tmp_path / "cache").glob("fonts-*")
    index.write_text('{"a.ttf": {')
    for cache in (tmp_path / "cache", index / "below a file"):
        monkeypatch.setenv("SYNTHKIT_CACHE", str(cache))
        module._own_fonts.cache_clear()
        assert load(tmp_path / "fonts").faces == faces


@pytest.mark.parametrize("method", ["fork", "spawn"][sys.platform != "linux" :])
def test_workers_index_fonts_as_one_process_does(tmp_path, monkeypatch, method):
    for name in "abcd":
        build_font(tmp_path / "alone" / f"{name}.ttf", letters(), name)
    (tmp_path / "alone/empty.ttf").touch()
    alone = load(tmp_path / "alone")
    monkeypatch.setattr("synthtext_kit.assets.font_index.FILES_A_WORKER", 1)
    monkeypatch.setattr("synthtext_kit.assets.font_index.usable_cores", lambda: 2)
    monkeypatch.setattr("synthtext_kit.core.pool.start_method", lambda: method)
    shared = load(shutil.copytree(tmp_path / "alone", tmp_path / "shared"))
    assert (shared.faces, shared.asset, shared.notes) == (alone.faces, alone.asset, alone.notes)


def test_files_examined_before_ctrl_c_are_not_examined_again(tmp_path, monkeypatch):
    examined, describe = [], describing.describe

    def interrupted_once(path):
        examined.append(path.name)
        if len(examined) == 2:
            raise KeyboardInterrupt
        return describe(path)

    monkeypatch.setattr(describing, "describe", interrupted_once)
    for name in "ab":
        build_font(tmp_path / f"{name}.ttf", letters(), name)
    with pytest.raises(KeyboardInterrupt):
        load(tmp_path)
    assert len(load(tmp_path).faces) == 2
    assert examined == ["a.ttf", "b.ttf", "b.ttf"]
