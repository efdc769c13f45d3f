import base64
import json
import math
import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from synthtext_kit import SynthkitError, import_dataset, open_dataset, verify
from synthtext_kit.core.samples import TextCrop
from synthtext_kit.formats import recognition_lmdb
from synthtext_kit.formats.input_file import InputFile
from synthtext_kit.formats.table import READERS, WRITERS
from tests.formats.annotated import (
    BOX,
    CORNERS,
    FLAT,
    SOURCES,
    cvat,
    imported,
    labelme,
    photo,
    studio,
    write,
)

A = {"images/a.jpg": photo()}
SAVED_AS = {
    "clean": lambda text: text,
    "BOM": lambda text: "\ufeff" + text,
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "CR": lambda text: text.replace("\n", "\r"),
    "blank lines": lambda text: "\n" + text.replace("\n", "\n \n"),
    "spaces after commas": lambda text: re.sub(r",(?!000)", ", ", text),
    "decimals": lambda text: re.sub(r"\b(10|20|40|120)\b", r"\1.0", text),
}


def words_of(tmp_path, files, **options):
    (scene,) = imported(tmp_path, A | files, **options)
    return scene.annotations.words


@pytest.mark.parametrize("format", SOURCES)
def test_each_format_is_recognised_and_reads_alike_however_it_was_saved(tmp_path, format):
    name, content = SOURCES[format]
    text = content if isinstance(content, str) else json.dumps(content, indent=1)
    hashes = set()
    for way, saved in SAVED_AS.items():
        source = write(tmp_path / way, A | {name: saved(text)})
        split = import_dataset(source, tmp_path / f"{way}.data", preview=False).splits["train"]
        assert split.settings == {"format": format}
        hashes.add(split.shards[0].sha256)
    (scene,) = open_dataset(tmp_path / "clean.data")
    (word,) = scene.annotations.words
    np.testing.assert_allclose(word.polygon, BOX, atol=1e-4)
    assert word.text == (None if format in ("msra-td500", "doctr", "yolo-obb") else "1,000")
    assert (scene.name, scene.image) == ("images/a.jpg", A["images/a.jpg"])
    assert scene.annotations.complete == (format != "svt")
    assert len(hashes) == 1


@given(st.sampled_from(sorted(SOURCES)), st.data())
def test_a_mangled_file_is_read_soundly_or_refused_in_a_sentence(tmp_path_factory, format, data):
    name, content = SOURCES[format]
    text = content if isinstance(content, str) else json.dumps(content)
    spot = data.draw(st.sampled_from(list(re.finditer(r"[\w.]+|\S", text))))
    junk = data.draw(st.sampled_from(["", "null", "NaN", "1e999", "[]", "{}", '"x"', "-7", "\n"]))
    folder = tmp_path_factory.mktemp("mangled")
    try:
        imported(
            folder, A | {name: text[: spot.start()] + junk + text[spot.end() :]}, format=format
        )
    except SynthkitError as error:
        assert "source" in str(error)
        assert not (folder / "data").exists()
    else:
        assert verify(folder / "data").ok


@pytest.mark.parametrize(
    ("name", "content", "said"),
    [
        ("gt_a.txt", f"{CORNERS},ok\n\n1,2,x,4,5,6,7,8,no\n", "gt_a.txt, line 3"),
        ("gt_a.txt", f"1,2,3\n{CORNERS},ok\n", "gt_a.txt, line 1"),
        ("gt_a.txt", f"{CORNERS},ok\n{CORNERS},é\n".encode("latin-1"), "line 2: .*not UTF-8"),
        ("gt_a.txt", f"{CORNERS},ok\n{CORNERS[:-2]}nan,x\n{CORNERS},ok", "gt_a.txt, line 2"),
        ("a.txt", f"{CORNERS},1,9,2,8,ok\n{CORNERS},l,9,2,8,no\n", "a.txt, line 2"),
        ("a.gt", "0 0 20 10 100 30 0\n1 0 20\n", "a.gt, line 2"),
        ("l.txt", 'a.jpg\t[]\nb.jpg\t[{"points": [[1, 2]\n', "l.txt, line 2: broken JSON"),
        ("l.json", '{"data_list": [\n{"img_path": }]}', "l.json, line 2: broken JSON"),
        ("l.json", '{"data_list": [{"instances": []}]}', "entry 1: .*'img_path' is missing"),
        ("l.json", '{"a.jpg": "\\ud83d"}', "entry 1: .*not UTF-8"),
        ("l.xml", "<tagset>\n<image>\n</tagset>", "l.xml, line 3: broken XML"),
        ("l.tsv", "a.jpg\tx\t0.9\n", "line 1: .*two columns"),
        ("l.json", [{"ocr": "a.jpg", "bbox": [{"original_width": 9}]}], "JSON-MIN"),
    ],
)
def test_a_broken_file_is_named_with_its_place(tmp_path, name, content, said):
    with pytest.raises(SynthkitError, match=said):
        imported(tmp_path, A | {name: content})
    assert not (tmp_path / "data").exists()


@pytest.mark.parametrize("entity", ['"boom"', 'SYSTEM "secret.txt"'])
def test_xml_entities_are_not_expanded(tmp_path, entity):
    xml = f"<!DOCTYPE t [<!ENTITY e {entity}>]>" + SOURCES["icdar2003"][1].replace("1,000", "&e;")
    with pytest.raises(SynthkitError, match="XML entities"):
        imported(tmp_path, A | {"words.xml": xml})


def test_icdar2003_takes_the_file_with_text_in_its_own_encoding(tmp_path):
    xml = '<?xml version="1.0" encoding="ISO-8859-1"?>' + SOURCES["icdar2003"][1]
    files = {
        "locations.xml": xml.replace("<tag>1,000</tag>", ""),
        "words.xml": xml.replace("1,000", "£5").encode("latin-1"),
    }
    assert [word.text for word in words_of(tmp_path, files)] == ["£5"]


@pytest.mark.parametrize(
    ("name", "content", "expected"),
    [
        ("gt_a.txt", '20, 10, 120, 40, "\\"A\\", b"', [('"A", b', 4, False)]),
        (
            "gt_a.txt",
            f"{CORNERS},1,000,000\n{CORNERS}",
            [("1,000,000", 4, False), (None, 4, False)],
        ),
        (
            "gt_a.txt",
            f"{CORNERS},Latin,a,b\n{CORNERS},None,###",
            [("a,b", 4, False), ("###", 4, True)],
        ),
        ("a.jpg.txt", f"{CORNERS},15,30,15,20,007", [("007", 6, False)]),
        ("a.jpg.txt", f"{CORNERS},15,30,15,20,1,000", [("1,000", 6, False)]),
        ("a.jpg.txt", f"{CORNERS},15,30,15,20,2,500", [("2,500", 6, False)]),
        ("a.jpg.txt", f"{CORNERS},15,30,15,20\n{CORNERS},#", [(None, 6, False), ("#", 4, True)]),
        ("a.gt", "0 1 20 10 100 30 0", [(None, 4, True)]),
        ("a.gt", "", []),
        ("l.txt", f'a.jpg\t[{{"transcription": "*", "points": {BOX}}}]', [("*", 4, True)]),
    ],
)
def test_text_and_dont_care_marks_keep_their_meaning(tmp_path, name, content, expected):
    words = words_of(tmp_path, {name: content})
    assert [(word.text, len(word.polygon), word.ignore) for word in words] == expected


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.gt", f"0 0 60 40 60 20 {math.pi / 2}"),
        ("l.xml", cvat('<box xtl="60" ytl="40" xbr="120" ybr="60" rotation="90"/>')),
        ("l.json", studio({"x": 50, "y": 20, "width": 30, "height": 20, "rotation": 90})),
    ],
)
def test_each_format_turns_a_box_about_its_own_point(tmp_path, name, content):
    (word,) = words_of(tmp_path, {name: content})
    np.testing.assert_allclose(word.polygon, [[100, 20], [100, 80], [80, 80], [80, 20]], atol=1e-4)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.json", labelme({"label": "x", "shape_type": "circle", "points": [[50, 50], [70, 50]]})),
        ("l.xml", cvat('<ellipse cx="50" cy="50" rx="20" ry="20"/>')),
        ("l.json", studio({"x": 25, "y": 50, "radiusX": 10, "radiusY": 20})),
    ],
)
def test_a_circle_becomes_a_polygon(tmp_path, name, content):
    (word,) = words_of(tmp_path, {name: content})
    np.testing.assert_allclose(np.hypot(*(word.polygon - 50).T), 20, atol=1e-3)


@pytest.mark.parametrize(
    ("labels", "options", "texts"),
    [
        (["STOP", "Exit"], {}, ["STOP", "Exit"]),
        (["sign", "sign"], {}, [None, None]),
        (["text"], {}, [None]),
        (["sign", "sign"], {"text_field": "label"}, ["sign", "sign"]),
    ],
)
def test_a_labelme_class_is_not_taken_for_the_text(tmp_path, labels, options, texts):
    shapes = [{"label": label, "points": BOX} for label in labels]
    assert [w.text for w in words_of(tmp_path, {"a.json": labelme(*shapes)}, **options)] == texts


def test_labelme_falls_back_on_its_own_copy_of_the_image(tmp_path):
    path, data = "C:\\Users\\someone\\a.jpg", base64.b64encode(photo()).decode()
    (scene,) = imported(tmp_path, {"a.json": labelme(imagePath=path, imageData=data)})
    assert (scene.name, scene.image) == ("a.jpg", photo())


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("l.xml", cvat("")),
        ("l.xml", cvat('<box xtl="1" ytl="1" xbr="9" ybr="9"/><polyline points="1,2;3,4"/>')),
        ("l.json", {"images": [{"id": 1, "file_name": "a.jpg"}], "annotations": []}),
        ("a.json", labelme({"label": "x", "shape_type": "line", "points": BOX[:2]})),
    ],
)
def test_an_image_that_may_hold_unmarked_text_gives_no_negatives(tmp_path, name, content):
    (scene,) = imported(tmp_path, A | {name: content})
    assert not scene.annotations.complete
    (scene,) = imported(tmp_path, {}, complete=True, overwrite=True)
    assert scene.annotations.complete


def test_a_label_studio_task_that_nobody_did_is_left_out(tmp_path):
    tasks = studio(
        {"x": 1, "y": 1, "width": 9, "height": 9}, image="/data/local-files/?d=x/a%2Ejpg"
    )
    tasks += [{"data": {"image": "b.jpg"}, "annotations": [{"was_cancelled": True, "result": []}]}]
    source = write(tmp_path / "s", A | {"b.jpg": photo(1), "l.json": tasks})
    summary = import_dataset(source, tmp_path / "d", preview=False)
    assert (summary.rows, summary.drops) == ({"train": 1}, {"images with no labels": 1})


def test_cvat_subsets_become_splits(tmp_path):
    box = '<box xtl="1" ytl="1" xbr="9" ybr="9"/>'
    images = f'<image name="a.jpg" subset="Test">{box}</image><image name="b.jpg" subset="Train"/>'
    files = A | {"b.jpg": photo(1), "l.xml": f"<annotations>{images}</annotations>"}
    ids = {row.name: row.id for row in imported(tmp_path, files)}
    assert ids == {"images/a.jpg": "test-00000000", "b.jpg": "train-00000000"}


def test_labels_for_another_size_of_image_are_refused(tmp_path):
    image = {"img_path": "a.jpg", "width": 400, "height": 200, "instances": [{"polygon": FLAT}]}
    with pytest.raises(SynthkitError, match=r"400 × 200 pixels, but a\.jpg has 200 × 100"):
        imported(tmp_path, A | {"l.json": {"data_list": [image]}})


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("l.tsv", 'images/a.jpg\t"A", b\n'),
        ("l.tsv", 'path\ttext\n.\\images\\A.JPG \t"A", b \t\n\t\n'),
        ("l.tsv", 'score\ttext\tfile\n0.9\t"A", b\ta.jpg\n'),
        ("l.tsv", 'file\ttext\na.jpg\t"""A"", b"\n'),
        ("l.tsv", '"text"\t"file"\n"""A"", b"\t"a.jpg"\n'),
        ("l.csv", 'file, score, text\na.jpg, 0.9, """A"", b"\n'),
        ("l.csv", 'file,text\na.jpg,"""A"", b"\n'),
        ("l.csv", ',Label,score,image_path\n0,"""A"", b",0.9,a.jpg\n'),
        ("l.csv", 'text;file;\r\n"""A"", b";a.jpg;\r\n'),
        ("gt.txt", 'a.jpg, "\\"A\\", b"\n'),
        ("labels.json", {"a.jpg": '"A", b'}),
        ("l.json", {"data_list": [{"img_path": "a.jpg", "instances": [{"text": '"A", b'}]}]}),
    ],
)
def test_lists_of_crops_become_words(tmp_path, name, content):
    expected = TextCrop("train-00000000", photo(), '"A", b', name="images/a.jpg")
    assert imported(tmp_path, A | {name: content}) == [expected]


@pytest.mark.parametrize(
    ("content", "said"),
    [
        ("text,file\n1,000,a.jpg\n", "line 2: there are 3 columns"),
        ('text,file\n"A" b,a.jpg\n', "line 2"),
        ("file,xmin,ymin,xmax,ymax,text\na.jpg,20,10,120,40,A\n", "no annotations"),
    ],
)
def test_a_table_that_would_give_a_crop_the_wrong_text_is_refused(tmp_path, content, said):
    with pytest.raises(SynthkitError, match=said):
        imported(tmp_path, A | {"l.csv": content})


@pytest.mark.parametrize("separator", "\t,;")
def test_paddleocr_labels_that_a_spreadsheet_saved_stay_scenes(tmp_path, separator):
    line = f'a.jpg{separator}"[{{""transcription"": ""a,[b]"", ""points"": {BOX}}}]"{separator}\n'
    (scene,) = imported(tmp_path, A | {"l.txt": line})
    assert [(w.text, w.polygon.tolist()) for w in scene.annotations.words] == [("a,[b]", BOX)]


@pytest.mark.parametrize(
    ("texts", "expected"),
    [
        (["A,", "###,"], [("A", False), ("###", True)]),
        (["A,", "B,"], [("A,", False), ("B,", False)]),
    ],
)
def test_a_spreadsheets_empty_column_is_not_part_of_icdar_text(tmp_path, texts, expected):
    (scene,) = imported(tmp_path, A | {"gt_a.txt": "".join(f"{CORNERS},{t}\n" for t in texts)})
    assert [(word.text, word.ignore) for word in scene.annotations.words] == expected


def test_text_that_looks_the_same_is_the_same_label(tmp_path):
    typed = "cafe\u0301\xa0noir"
    (crop,) = imported(tmp_path / "crop", A | {"l.tsv": f"a.jpg\t{typed}"})
    (scene,) = imported(tmp_path / "scene", A | {"gt_a.txt": f"{CORNERS},{typed}"})
    assert crop.text == scene.annotations.words[0].text == "caf\xe9 noir"


def test_a_recognition_lmdb_becomes_words(tmp_path):
    crops = [
        TextCrop(f"train-0000000{n}", photo(n), text) for n, text in enumerate(["007", "Łódź"])
    ]
    recognition_lmdb.write(crops, tmp_path / "source")
    assert imported(tmp_path, {}) == crops


def test_the_help_names_every_format(synthkit):
    for command, table in (("import", READERS), ("export", WRITERS)):
        text = re.sub(r"\s", "", synthkit(command, "--help").out)
        assert [name for name in table if name not in text] == []


def test_published_samples_match_what_is_known_of_them(real_data, tmp_path):
    samples = json.loads((real_data / "formats/expected.json").read_text())
    for number, known in enumerate(samples):
        root, first = tmp_path / str(number), known["first"]
        split = import_dataset(real_data / "formats" / known["path"], root, preview=False).splits
        scenes = list(open_dataset(root))
        words = [word for scene in scenes for word in scene.annotations.words]
        found = (
            split["train"].settings["format"],
            len(scenes),
            len(words),
            sum(w.ignore for w in words),
        )
        assert found == (known["format"], known["images"], known["regions"], known["ignored"])
        assert (scenes[0].name.rpartition("/")[2], words[0].text) == (first["image"], first["text"])
        bounds = [*words[0].polygon.min(0), *words[0].polygon.max(0)]
        np.testing.assert_allclose(bounds, first["bounds"], atol=0.01)
    assert samples


@pytest.mark.parametrize(
    ("name", "rows"), [("icdar2003-train", 250), ("msra-td500-train", 120), ("icdar2015-train", 30)]
)
def test_real_photo_sets_import_whole(real_data, tmp_path, name, rows):
    summary = import_dataset(real_data / name, tmp_path, preview=False)
    assert summary.rows == {"train": rows}
    assert set(summary.drops) <= {"images with no labels"}


@pytest.mark.parametrize("mark", [{"utf8_string": "###"}, {"ignore": 1}, {"iscrowd": 1}])
def test_each_coco_mark_alone_makes_a_region_dont_care(tmp_path, mark):
    content = SOURCES["coco"][1]
    content = content | {"annotations": [content["annotations"][0] | {"iscrowd": 0} | mark]}
    (word,) = words_of(tmp_path, {"l.json": content})
    assert word.ignore


def test_a_coco_file_with_many_images_is_parsed_once(tmp_path, monkeypatch):
    parsed, parse = [], InputFile.json
    monkeypatch.setattr(InputFile, "json", lambda file: parsed.append(file) or parse(file))
    images = [{"id": 1, "file_name": "a.jpg", "note": "x" * 100_000}]
    words_of(tmp_path, {"l.json": SOURCES["coco"][1] | {"images": images}}, format="coco")
    assert len(parsed) == 1
