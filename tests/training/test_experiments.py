import json
import re
from dataclasses import replace

import pytest

from synthtext_kit import SynthkitError, baseline, compare, evaluate, open_dataset, study
from synthtext_kit.core.labels import Annotations
from synthtext_kit.core.samples import TextCrop
from synthtext_kit.models.table import network_class
from synthtext_kit.store.folder import read_manifest, update_manifest
from synthtext_kit.training.patches import Patch
from synthtext_kit.training.study import nested_sets
from tests.stored import store
from tests.striped import striped_dataset, striped_scene


@pytest.fixture(autouse=True)
def small_batches(monkeypatch):
    for model in map(network_class, ("fixed", "dense", "compact")):
        for name in ("schedule", "real_schedule", "tuning_schedule"):
            if schedule := getattr(model, name):
                monkeypatch.setattr(model, name, replace(schedule, batch=2))


def test_the_whole_path_works_from_an_empty_folder(synthkit, tmp_path):
    assert synthkit("generate", "--n", 10, "--size", "160x120", "--workers", 1).code == 0
    assert synthkit("windows", "--workers", 1).code == 0
    result = synthkit("baseline", "--minutes", 0.01)
    assert result.code == 0
    assert "--test SceneTrialTrain" in result.err
    page = (tmp_path / "synthkit-baseline/report.html").read_text("utf-8")
    assert "are on synthetic data" in page
    assert "only 1 of the images" in result.err and "fewer than 20 images" in page
    assert "raise --minutes" in result.err and "Too few steps" in page
    assert all(to.startswith(("data:", "#")) for to in re.findall(r'(?:src|href)="(.*?)"', page))
    report = json.loads((tmp_path / "synthkit-baseline/report.json").read_text())
    digest = read_manifest(tmp_path / "synthkit-data").view_digest("scenes")
    assert report["dataset"] == {"scenes": digest}
    scored = json.loads(synthkit("evaluate", "synthkit-baseline/compact", "--json").out)
    listed = {s["metric"]: s["value"] for s in report["scores"] if s["model"] == "compact"}
    assert scored["metrics"] == pytest.approx(listed, abs=1e-4)
    assert scored["rows"] == 1


def test_baseline_adds_real_rows_and_never_scores_what_it_trained_on(stripes, tmp_path):
    scenes = [replace(striped_scene(n), name="<b>.jpg") for n in range(50, 54)]
    real = store(tmp_path / "<i>", "scenes", train=scenes)
    report = baseline(stripes, real=real, test=real, minutes=0.005, out=tmp_path / "out")
    assert {score["scored_on"] for score in report["scores"]} == {"<i> (held-out tenth)"}
    assert list(report["runs"]) == [
        m + end for m in ("dense", "compact") for end in ("", "-real", "-tuned")
    ]
    page = (tmp_path / "out/report.html").read_text("utf-8")
    assert "&lt;b&gt;.jpg" in page
    assert not re.search("<[bi]>|are on synthetic data", page)
    assert str(tmp_path) not in page + json.dumps(report)


def test_a_second_baseline_scores_the_same_models_on_other_photos(stripes, tmp_path):
    first = baseline(stripes, minutes=0.002, out=tmp_path / "out")
    partly = striped_dataset(tmp_path / "partly", 2, 70, complete=False)
    second = baseline(stripes, test=partly, minutes=0.002, out=tmp_path / "out")
    assert second["runs"] == first["runs"]
    assert all(score["metric"].endswith("_recall") for score in second["scores"])


def test_a_generated_split_beside_imported_ones_is_not_called_real(tmp_path):
    scenes = [striped_scene(n) for n in range(4)]
    root = store(tmp_path / "mixed", "scenes", train=scenes[:3], validation=scenes[3:])
    splits = read_manifest(root).views["scenes"]
    splits["validation"] = splits["validation"].model_copy(update={"origin": "generated"})
    update_manifest(root, lambda manifest: manifest.with_view("scenes", splits))
    assert not baseline(root, minutes=0.001, out=tmp_path / "out")["on_real_data"]


def test_baseline_refuses_a_bad_test_or_a_foreign_report_before_training(stripes, tmp_path):
    with pytest.raises(SynthkitError, match="nowhere does not exist"):
        baseline(stripes, test=tmp_path / "nowhere", out=tmp_path)
    (tmp_path / "report.html").write_text("mine")
    with pytest.raises(SynthkitError, match="another --out"):
        baseline(stripes, out=tmp_path)
    assert [path.name for path in tmp_path.iterdir()] == ["report.html"]


def test_baseline_refuses_a_set_with_nothing_to_hold_out_before_training(tmp_path):
    with pytest.raises(SynthkitError, match="too few scenes to hold some out"):
        baseline(striped_dataset(tmp_path / "one", 1), minutes=0.001, out=tmp_path / "out")
    assert not (tmp_path / "out").exists()


def test_compare_ranks_right_labels_above_none(synthkit, stripes, other_stripes, tmp_path):
    unlabelled = [replace(row, annotations=Annotations()) for row in open_dataset(stripes)]
    wrong = store(tmp_path / "wrong", "scenes", train=unlabelled)
    result = synthkit("compare", wrong, stripes, "--test", other_stripes, "--steps", 30, "--json")
    best, worst = json.loads(result.out)["ranking"]
    assert (best["dataset"], worst["dataset"]) == (str(stripes), str(wrong))
    assert best["mean"] > worst["mean"] + 0.4
    assert best["spread"] == pytest.approx(abs(best["seeds"][0] - best["seeds"][1]) / 2**0.5)
    assert best["tests"][str(other_stripes)]["pixel_f"] == pytest.approx(best["mean"])


def test_compare_refuses_a_test_that_it_cannot_rank_on(stripes, tmp_path):
    with pytest.raises(SynthkitError, match="also trained on"):
        compare([stripes], test=stripes)
    with pytest.raises(SynthkitError, match="partly labelled"):
        compare([stripes], test=striped_dataset(tmp_path, 2, 70, complete=False))


def test_compare_takes_a_test_whose_first_photos_alone_are_partly_labelled(stripes, tmp_path):
    scenes = [striped_scene(50 + n, complete=n > 7) for n in range(9)]
    result = compare([stripes], test=store(tmp_path, "scenes", test=scenes), seeds=1, steps=1)
    assert "pixel_f" in result["ranking"][0]["tests"][str(tmp_path)]


def test_the_real_sets_are_nested_and_the_largest_has_the_characters(tmp_path):
    scenes = [striped_scene(n, 32, 24) for n in range(40)]
    characters = [
        TextCrop(f"{s.id}{text}", s.image, text, s.id) for s in scenes for text in ("a", "")
    ]
    store(store(tmp_path, "scenes", train=scenes), "chars", train=characters)
    small, medium, large = (
        {row.id for row in each.rows} for each in nested_sets(tmp_path, 0).values()
    )
    assert small < medium < large
    assert (len(small), len(medium), len(large)) == (19, 31, 36 + 36)
    data = nested_sets(tmp_path, 0)["large"]
    held = {row.id for row in data.held_rows()}
    assert len(held) == 4
    assert not held & {row.scene if isinstance(row, Patch) else row.id for row in data.rows}


def test_study_runs_the_grid(synthkit, stripes, other_stripes, tmp_path):
    scenes = [striped_scene(n) for n in range(50, 56)]
    real = store(tmp_path / "real", "scenes", train=scenes)
    store(real, "chars", train=[TextCrop("a", scenes[0].image, "a")] * 3)
    arguments = ("--real", real, "--test", other_stripes, "--model", "compact", "--fraction", 0.001)
    result = synthkit("study", stripes, *arguments)
    rows = [line.split() for line in result.out.splitlines()[1:8]]
    assert [(row[0], row[2]) for row in rows] == [
        *((letter, "random") for letter in "ABCD"),
        *((letter, "A") for letter in "EFG"),
    ]
    assert (tmp_path / "synthkit-study/roc.png").read_bytes().startswith(b"\x89PNG")
    assert evaluate("synthkit-study/D", real)["scored_on"] == "held-out tenth"


def test_study_keeps_a_plot_that_is_not_its_own(stripes, tmp_path):
    (tmp_path / "roc.png").write_text("mine")
    with pytest.raises(SynthkitError, match=r"roc\.png is not synthkit's"):
        study(stripes, real=stripes, test=stripes, model="compact", fraction=1e-4, out=tmp_path)
