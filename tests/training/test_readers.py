"""The readers learn a toy script of four letters, and every command that uses them works."""

import json
import shutil
from pathlib import Path

import cv2
import numpy as np
import pytest
import torch

import synthtext_kit
from synthtext_kit.core.geometry import box_quad
from synthtext_kit.core.images import encode_png
from synthtext_kit.core.labels import Annotations, Word
from synthtext_kit.core.samples import Sample, TextCrop
from synthtext_kit.inference.detection import Found
from synthtext_kit.models.table import build
from synthtext_kit.training.end_to_end import score_readings
from tests.stored import store

STROKES = {
    "H": [(0, 0, 3, 24), (11, 0, 14, 24), (0, 10, 14, 13)],
    "T": [(0, 0, 14, 3), (5, 0, 9, 24)],
    "E": [(0, 0, 3, 24), (0, 0, 14, 3), (0, 10, 14, 13), (0, 21, 14, 24)],
    "L": [(0, 0, 3, 24), (0, 21, 14, 24)],
}


def scene(number, text=None):
    random = np.random.default_rng(number)
    text = text or "".join(random.choice(list(STROKES), 4))
    pixels, (x, y) = np.full((80, 160, 3), 220, np.uint8), random.integers(15, 40, 2)
    for place, letter in enumerate(text):
        for x0, y0, x1, y1 in STROKES[letter]:
            pixels[y + y0 : y + y1, x + 20 * place + x0 : x + 20 * place + x1] = 30
    quads = np.array([box_quad(n, y, n + 14, y + 24) for n in x + 20 * np.arange(len(text))])
    polygon = box_quad(*quads[0, 0], *quads[-1, 2])
    word = Word(text, polygon, char_texts=tuple(text), char_polygons=quads)
    return Sample(f"s{number}", encode_png(pixels), 160, 80, Annotations((word,)))


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    """Holds `data`, the unseen `photos`, and the models `ctc` and `chars`."""
    home = tmp_path_factory.mktemp("readers")
    data = store(home / "data", "scenes", train=map(scene, range(100)))
    store(home / "photos", "scenes", test=map(scene, range(100, 106)))
    synthtext_kit.words(data, workers=1)
    synthtext_kit.chars(data, workers=1)
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    synthtext_kit.train(data, model="ctc", steps=60, batch=8, out=home / "ctc", device="cpu")
    synthtext_kit.train(data, model="chars", steps=100, batch=32, out=home / "chars", device="cpu")
    torch.set_num_threads(threads)
    return home


@pytest.fixture
def word_image(tmp_path):
    sample = scene(0, "THE")
    (x0, y0), _, (x1, y1), _ = sample.annotations.words[0].polygon.astype(int)
    (tmp_path / "words").mkdir()
    cv2.imwrite(str(tmp_path / "words/a.png"), sample.pixels()[y0 - 2 : y1 + 2, x0 - 2 : x1 + 2])


@pytest.mark.parametrize("model", ["ctc", "chars"])
def test_a_reader_learns_to_read_the_words_of_unseen_photos(home, model):
    result = synthtext_kit.evaluate(home / model, home / "photos")
    assert result["rows"] == 6 and result["metrics"]["word_accuracy"] > 0.8
    assert result["metrics"]["character_error_rate"] < 0.1 and result["confusion"]["H"]["H"]


def test_characters_are_scored_on_held_out_scenes(home):
    result = synthtext_kit.evaluate(home / "chars", home / "data")
    assert result["scored_on"] == "held-out tenth"
    assert result["metrics"]["character_accuracy"] > 0.9
    assert result["metrics"]["character_detection_accuracy"] > 0.9


def test_words_that_are_cut_again_from_the_learnt_scenes_stay_held_out(home, tmp_path):
    synthtext_kit.words(shutil.copytree(home / "data", tmp_path / "data"), height=20, workers=1)
    result = synthtext_kit.evaluate(home / "ctc", tmp_path / "data")
    assert (result["scored_on"], result["rows"]) == ("held-out tenth", 10)


def test_fine_tuning_names_the_characters_that_the_reader_cannot_learn(home, tmp_path, caplog):
    crops = [TextCrop(str(n), scene(n).image, "THÉ") for n in range(3)]
    data = store(tmp_path / "accents", "words", train=crops)
    synthtext_kit.train(data, init=home / "ctc", steps=1, batch=2, out=tmp_path / "tuned")
    assert "cannot learn 1 of the characters of accents, such as 'É'" in caplog.text


def test_end_to_end_scores_leave_out_the_scenes_whose_crops_were_learnt(home):
    result = synthtext_kit.evaluate(home / "chars", home / "data", reader=home / "ctc")
    assert (result["scored_on"], result["rows"]) == ("held-out tenth", 10)
    assert 0 < result["metrics"]["end_to_end_f"] <= result["metrics"]["box_f"]


@pytest.mark.gpu
@pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a CUDA device")
@pytest.mark.parametrize("model", ["ctc", "chars", "cnn1", "cnn2"])
def test_a_reader_learns_on_cuda_and_runs_on_the_cpu(home, tmp_path, model):
    synthtext_kit.train(
        home / "data", model=model, steps=400, batch=32, out=tmp_path, device="cuda"
    )
    for device in ("cuda", "cpu"):
        metrics = synthtext_kit.evaluate(tmp_path, home / "data", device=device)["metrics"]
        assert metrics["character_accuracy"] > 0.8


def test_a_word_counts_end_to_end_only_with_the_right_box_and_text():
    boxes = [box_quad(0, 20 * n, 50, 20 * n + 10) for n in range(5)]
    labels = Annotations(tuple(map(Word, ["One", "two", "three", None], boxes)))
    found = [
        Found(boxes[n], 1, text) for n, text in [(0, "ONE"), (1, "too"), (3, "x"), (4, "three")]
    ]
    assert score_readings(found, labels)[:3] == ([(0, 0)], 3, 3)


@pytest.mark.parametrize("model", ["cnn1", "cnn2"])
def test_the_published_networks_learn(home, tmp_path, model):
    synthtext_kit.train(home / "data", model=model, steps=120, batch=16, out=tmp_path / model)
    metrics = synthtext_kit.evaluate(tmp_path / model, home / "data")["metrics"]
    assert metrics["character_accuracy"] > 0.8 and metrics["character_detection_accuracy"] > 0.7


def test_either_published_network_takes_either_part():
    def size(module):
        return sum(weight.numel() for weight in module.parameters())

    one = 26 * 32 + 801 * 32 + 801 * 64 + 1025 * 64
    two = 26 * 20 + 501 * 50 + 1251 * 500
    first, second = build("cnn1-cnn2"), build("cnn2-cnn1")
    assert (size(first.detector), size(first.recogniser)) == (one + 65 * 2, two + 501 * 62)
    assert (size(second.detector), size(second.recogniser)) == (two + 501 * 2, one + 65 * 62)


@pytest.mark.parametrize("model", ["ctc", "chars"])
def test_read_prints_a_line_for_each_image(home, synthkit, word_image, tmp_path, model):
    (tmp_path / "words/broken.jpg").write_bytes(b"no image")
    (tmp_path / "words.txt").write_text("the\nhotel\n")
    result = synthkit("read", home / model, "words", "--dictionary", "words.txt")
    assert result.out == f"{Path('words/a.png')}\tTHE\n" and "broken.jpg" in result.err


def test_explain_draws_a_picture_for_a_character_reader_alone(home, synthkit, word_image):
    assert synthkit("read", home / "chars", "words", "--explain").out.endswith("a.png\tTHE\n")
    assert cv2.imread("synthkit-readings/a.explained.png").std() > 10
    assert "--explain" in synthkit("read", home / "ctc", "words", "--explain").err


@pytest.mark.parametrize("size", [(1, 1), (900, 2), (2, 9000)])
@pytest.mark.parametrize("model", ["ctc", "chars"])
def test_an_image_of_any_shape_is_read(home, tmp_path, model, size):
    cv2.imwrite(str(tmp_path / "flat.png"), np.full(size, 220, np.uint8))
    assert list(synthtext_kit.read(home / model, tmp_path)) == [tmp_path / "flat.png"]


@pytest.mark.parametrize("reader", [None, "ctc"])
def test_detect_finds_and_reads_words_with_a_character_reader(home, synthkit, tmp_path, reader):
    (tmp_path / "sign.png").write_bytes(scene(1, "HELL").image)
    (tmp_path / "blank.png").write_bytes(encode_png(np.zeros((9, 9, 3), np.uint8)))
    options = ["--reader", home / reader] if reader else []
    assert not synthkit("detect", home / "chars", ".", "--out", "out", *options).code
    (word,) = json.loads((tmp_path / "out/sign.json").read_text())["words"]
    assert word["text"] == "HELL"
    assert json.loads((tmp_path / "out/blank.json").read_text()) == {"words": []}


def test_compare_ranks_word_data_by_the_fixed_reader(home, tmp_path):
    rows = list(synthtext_kit.open_dataset(home / "data", "words"))
    wrong = [TextCrop(row.id, row.image, "TTTT") for row in rows]
    sets = [store(tmp_path / n, "words", train=r) for n, r in (("bad", wrong), ("good", rows))]
    result = synthtext_kit.compare(sets, test=home / "photos", seeds=1, steps=70)
    assert (result["model"], result["metric"]) == ("fixed-reader", "word_accuracy_folded")
    assert result["ranking"][0]["dataset"] == str(sets[1])
    assert result["ranking"][0]["mean"] > 0.5 > result["ranking"][1]["mean"]


def test_baseline_reports_the_readers(home, tmp_path):
    for view in ("words", "chars"):
        store(tmp_path / "crops", view, train=synthtext_kit.open_dataset(home / "data", view))
    report = synthtext_kit.baseline(tmp_path / "crops", minutes=0.001, out=tmp_path / "out")
    assert {score["model"] for score in report["scores"]} == {"ctc", "chars"}
    assert "Confusion matrix" in (tmp_path / "out/report.html").read_text("utf-8")


@pytest.mark.parametrize("text", ["مدرسة", "غرفة 12", "שלום", "क्षत्रिय", "AB12 CDE", "hello"])
def test_a_label_survives_the_classes_of_any_script(text):
    network = build("ctc", {"alphabet": "".join(sorted(set(text)))})
    classes = network.encode(text)
    assert network.decode(column for each in classes for column in (each, each, 0)) == text
    leftmost = network.alphabet[classes[0] - 1]
    assert leftmost == {"مدرسة": "ة", "غرفة 12": "1", "שלום": "ם"}.get(text, text[0])
