import json
from dataclasses import replace

import datasets
import numpy as np
import pytest
import yaml
from hypothesis import example, given, settings
from hypothesis import strategies as st
from pycocotools.coco import COCO

from synthtext_kit import SynthkitError, export_dataset, import_dataset, open_dataset
from synthtext_kit.core.geometry import box_quad, turned
from synthtext_kit.core.images import encode_png
from synthtext_kit.core.labels import Annotations, Word
from synthtext_kit.core.samples import Sample, TextCrop
from synthtext_kit.formats.table import WRITERS
from tests.formats.annotated import BOX, photo, write
from tests.stored import store

AWKWARD = [
    '"a""b"',
    "a/b",
    "1,000",
    '"A"',
    "###",
    "=1+1",
    "<b>",
    "NA",
    "007",
    "*",
    "../x",
    '[{"',
    "Latin,a",
]
AWKWARD += ["TEMPORARY", "ignore", "می‌روم", "e\u0301", " a", "a\tb", "a\nb", "a\u2028b", "a\\"]
texts = st.sampled_from(AWKWARD) | st.text(min_size=1, max_size=6)
QUAD = np.array(BOX, np.float32)
ARCH = np.array([[10, 50], [50, 20], [90, 50], [80, 60], [50, 40], [20, 60]], np.float32)
SCENE_FORMATS = [name for name, views in WRITERS.items() if "scenes" in views]
WORD_FORMATS = [name for name, views in WRITERS.items() if "words" in views]


def scene(number, *words, complete=True, name=None):
    labels = Annotations(words, complete)
    return Sample(f"s-{number}", photo(number * 9), 200, 100, labels, name=name)


@st.composite
def words(draw):
    x, y = draw(st.floats(50, 150)), draw(st.floats(40, 60))
    half, radians = draw(st.floats(3, 30)), draw(st.floats(-3.1, 3.1))
    quad = turned(box_quad(x - half, y - 8, x + half, y + 8), radians, np.array([x, y]))
    polygon = ARCH if draw(st.integers(0, 3)) == 3 else quad
    return Word(draw(st.none() | texts), polygon, draw(st.booleans()))


def there_and_back(folder, format, view, options=(), **splits):
    store(folder / "data", view, **splits)
    export = export_dataset(folder / "data", format=format, out=folder / "out", **dict(options))
    summary = import_dataset(folder / "out", folder / "back", preview=False)
    assert summary.view == view
    return export, {
        name: list(open_dataset(folder / "back", view, name)) for name in summary.splits
    }


def on_one_line(text):
    return text == text.strip() and len(text.splitlines()) == 1


def kept_of(format, word):
    """The (text, ignore) that the table in docs/formats.md promises."""
    if format in ("doctr", "yolo-obb"):
        return None, False
    if format in ("icdar2015", "paddleocr") and (word.ignore or word.text == "###"):
        return "###", True
    if format == "icdar2015" and word.text and not on_one_line(word.text):
        return None, False
    return word.text, word.ignore or (format, word.text) == ("paddleocr", "*")


@pytest.mark.parametrize("format", SCENE_FORMATS)
@settings(max_examples=12)
@given(st.lists(words(), min_size=1, max_size=6))
@example([Word(text, QUAD) for text in AWKWARD])
@example([Word("Latin,a", QUAD)])
def test_scenes_come_back_with_all_that_the_format_holds(tmp_path_factory, format, given_words):
    splits = {"train": [scene(1, *given_words)], "test": [scene(2, Word("x", QUAD))]}
    options = {"dont_care": "text"}
    export, back = there_and_back(tmp_path_factory.mktemp("x"), format, "scenes", options, **splits)
    assert {name: [row.image for row in rows] for name, rows in back.items()} == {
        name: [row.image for row in rows] for name, rows in splits.items()
    }
    for before, after in zip(given_words, back["train"][0].annotations.words, strict=True):
        assert (after.text, after.ignore) == kept_of(format, before)
        if not before.ignore and format not in ("doctr", "yolo-obb"):
            assert export.notes or (after.text, after.ignore) == (before.text, False)
        if len(before.polygon) > 4 and format in ("icdar2015", "doctr", "yolo-obb"):
            assert len(after.polygon) == 4
        else:
            slack = 0.501 if format == "icdar2015" else 0.006
            np.testing.assert_allclose(after.polygon, before.polygon, atol=slack)


@pytest.mark.parametrize("format", WORD_FORMATS)
@settings(max_examples=12)
@given(st.lists(texts, max_size=6))
@example(AWKWARD)
def test_crops_come_back_or_are_counted(tmp_path_factory, format, labels):
    crops = [TextCrop(f"w-{n:02d}", photo(n), text) for n, text in enumerate([*labels, "x"])]
    export, back = there_and_back(tmp_path_factory.mktemp("x"), format, "words", validation=crops)
    lines = format in ("crops", "paddleocr")
    kept = [c for c in crops if not lines or (on_one_line(c.text) and "\t" not in c.text)]
    assert [(c.image, c.text) for c in back["validation"]] == [(c.image, c.text) for c in kept]
    assert sum(export.notes.values()) == len(crops) - len(kept)


@pytest.mark.parametrize("format", ["crops", "imagefolder"])
def test_characters_come_back_with_their_negatives(tmp_path, format):
    crops = [TextCrop("a", photo(1), ""), TextCrop("b", photo(2), "ffi")]
    _, back = there_and_back(tmp_path, format, "chars", train=crops)
    assert [crop.text for crop in back["train"]] == ["", "ffi"]


def test_imagefolder_says_that_a_scene_is_partly_labelled(tmp_path):
    there_and_back(tmp_path, "imagefolder", "scenes", train=[scene(1, complete=False)])
    assert not json.loads((tmp_path / "out/train/metadata.jsonl").read_text())["complete"]


@pytest.mark.parametrize("format", SCENE_FORMATS)
def test_photos_of_one_name_and_text_free_photos_are_all_kept(tmp_path, format):
    names = ["x/img_1.jpg", "y/IMG_1.jpg", "../../up.jpg", "gt_img_1.jpg", "a b,\tc.jpg"]
    scenes = [scene(n, Word("w", QUAD), name=name) for n, name in enumerate(names)]
    scenes[-1] = replace(scenes[-1], id="../../id")
    scenes += [] if format == "doctr" else [scene(9)]
    _, back = there_and_back(tmp_path, format, "scenes", train=scenes)
    found = {
        row.image: (len(row.annotations.words), row.annotations.complete) for row in back["train"]
    }
    assert found == {row.image: (len(row.annotations.words), True) for row in scenes}
    assert (tmp_path / "out/train/images/img_1.jpg").read_bytes() == scenes[0].image
    assert len(list((tmp_path / "out/train/images").iterdir())) == len(scenes)


@pytest.mark.parametrize("format", ["doctr", "yolo-obb"])
def test_a_dont_care_region_is_neither_a_word_nor_background_text(tmp_path, format):
    noise = np.random.default_rng(0).integers(0, 256, (100, 200, 3), np.uint8)
    labels = Annotations((Word("a", box_quad(100, 30, 160, 60)), Word(None, QUAD, True)))
    row = Sample("s", encode_png(noise), 200, 100, labels)
    export, back = there_and_back(tmp_path, format, "scenes", train=[row])
    pixels = back["train"][0].pixels()
    assert len(back["train"][0].annotations.words) == 1
    assert not np.ptp(pixels[10:40, 20:99], axis=(0, 1)).any()
    assert (pixels[30:60, 100:160] == noise[30:60, 100:160]).all() and (
        pixels[41:] == noise[41:]
    ).all()
    assert list(export.notes.values()) == [1]


def test_partly_labelled_scenes_leave_only_on_request_and_come_back_partial(tmp_path):
    scenes = [scene(1, Word("a", QUAD), complete=False), scene(2, Word("b", QUAD))]
    export, back = there_and_back(tmp_path / "a", "paddleocr", "scenes", train=scenes)
    assert (len(back["train"]), list(export.notes.values())) == (1, [1])
    _, back = there_and_back(
        tmp_path / "b", "paddleocr", "scenes", {"keep_partial": True}, train=scenes
    )
    assert [row.annotations.complete for row in back["train"]] == [False, True]
    with pytest.raises(SynthkitError, match="--keep-partial"):
        there_and_back(tmp_path / "c", "coco", "scenes", train=scenes[:1])
    assert not (tmp_path / "c/out").exists()


def test_pycocotools_reads_the_coco_export(tmp_path):
    scenes = [scene(1, Word("Łódź", QUAD), Word(None, ARCH, True)), scene(2)]
    export_dataset(store(tmp_path / "d", "scenes", train=scenes), format="coco", out=tmp_path / "o")
    coco = COCO(tmp_path / "o/train/instances.json")
    word, crowd = coco.loadAnns(coco.getAnnIds(imgIds=1))
    assert (word["utf8_string"], word["bbox"], crowd["iscrowd"]) == ("Łódź", [20, 10, 100, 30], 1)
    assert coco.annToMask(word).sum() == word["area"] == 3000
    assert [(tmp_path / "o/train" / i["file_name"]).read_bytes() for i in coco.imgs.values()] == [
        row.image for row in scenes
    ]
    assert coco.loadRes([word | {"score": 1.0}]).getAnnIds()


def test_datasets_reads_the_imagefolder_export(tmp_path):
    drawn = Word("NA", QUAD, False, 0, "Some Face", ("N", "A"), np.stack([QUAD, QUAD]))
    root = store(
        tmp_path / "d", "scenes", train=[scene(1, drawn)], test=[scene(2, Word(None, QUAD))]
    )

    def load(name, view):
        notes = export_dataset(root, format="imagefolder", out=tmp_path / name, view=view).notes
        folders = {"data_dir": str(tmp_path / name), "cache_dir": str(tmp_path / "cache")}
        return datasets.load_dataset("imagefolder", **folders), notes

    scenes, _ = load("a", "scenes")
    assert scenes["train"][0]["image"].size == (200, 100)
    assert [scenes[split][0]["words"][0]["text"] for split in ("train", "test")] == ["NA", ""]
    for name, text in (("b", "007"), ("c", "2024-01-31")):
        store(root, "words", train=[TextCrop("w", photo(), text)])
        crops, notes = load(name, "words")
        assert (crops["train"][0]["text"] == text) != bool(notes)


def test_the_command_prints_a_config_that_names_real_files_and_every_character(synthkit, tmp_path):
    crops = [TextCrop("a", photo(1), "Łó d"), TextCrop("b", photo(2), "x" * 40)]
    store(tmp_path / "synthkit-data", "words", train=crops[:1], validation=crops[1:])
    result = synthkit("export", "--format", "paddleocr", "--out", "it's: here")
    config, out = yaml.safe_load(result.out), tmp_path / "it's: here"
    assert config["Eval"]["dataset"]["label_file_list"] == [str(out / "validation/labels.txt")]
    assert config["Global"]["character_dict_path"] == str(out / "dict.txt")
    assert config["Global"]["max_text_length"] > 40 and config["Global"]["use_space_char"]
    assert (out / "dict.txt").read_text("utf-8").split() == ["d", "x", "ó", "Ł"]


def files_in(folder):
    return {
        p.relative_to(folder).as_posix(): p.read_bytes() for p in folder.rglob("*") if p.is_file()
    }


def test_an_export_replaces_its_own_files_and_no_others(tmp_path):
    root, out = tmp_path / "d", write(tmp_path / "o", {"notes.txt": "mine"})
    store(root, "scenes", train=[scene(1), scene(2)], test=[scene(3)])
    export_dataset(root, format="icdar2015", out=out)
    write(out, {"train/gt.cache": "the trainer's"})
    export_dataset(store(root, "scenes", train=[scene(1)]), format="icdar2015", out=out)
    kept = {"notes.txt", "train/gt.cache", "train/images/s-1.jpg", "train/gt/gt_s-1.txt"}
    assert set(files_in(out)) == kept | {".synthkit-export"}
    before = files_in(write(out, {"train/gt/gt_s-1.txt": "corrected"}))
    with pytest.raises(SynthkitError, match=r"gt_s-1\.txt .*would be overwritten"):
        export_dataset(root, format="icdar2015", out=out)
    with pytest.raises(SynthkitError, match="holds an export of scenes as icdar2015"):
        export_dataset(root, format="coco", out=out)
    assert files_in(out) == before


@pytest.mark.parametrize("name", ["data.yaml", "train/images/s-1.jpg", "train"])
def test_someone_elses_file_stops_a_first_export(tmp_path, name):
    out = write(tmp_path / "o", {name: "mine"})
    with pytest.raises(SynthkitError, match="would be overwritten"):
        export_dataset(
            store(tmp_path / "d", "scenes", train=[scene(1)]), format="yolo-obb", out=out
        )
    assert files_in(out) == {name: b"mine"}


def test_a_forged_ledger_removes_nothing_outside_its_folder(tmp_path):
    stat = (write(tmp_path, {"precious.txt": "mine"}) / "precious.txt").stat()
    about = json.dumps({"format": "coco", "view": "scenes"})
    ledger = f"{about}\n{stat.st_size} {stat.st_mtime_ns} ../precious.txt\n"
    out = write(tmp_path / "o", {".synthkit-export": ledger})
    export_dataset(store(tmp_path / "d", "scenes", train=[scene(1)]), format="coco", out=out)
    assert (tmp_path / "precious.txt").exists()


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["--format", "svt"], "'svt' cannot be exported"),
        (["--format", "coco", "--view", "words"], "coco cannot hold words"),
        (["--format", "crops"], "run `synthkit words` first"),
        (["--format", "coco", "--split", "test"], "no test split"),
        (["--format", "doctr", "--dont-care", "keep"], "blank, text or drop"),
    ],
)
def test_a_wrong_argument_gets_one_sentence(synthkit, tmp_path, arguments, said):
    store(tmp_path / "synthkit-data", "scenes", train=[scene(1)])
    result = synthkit("export", "--out", "o", *arguments)
    assert result.code == 1 and said in result.err
    assert not (tmp_path / "o").exists()
