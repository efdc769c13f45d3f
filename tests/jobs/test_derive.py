import inspect
import shutil
from pathlib import Path
from types import SimpleNamespace

import datasets
import pytest

from synthtext_kit import SynthkitError, chars, generate, open_dataset, windows, words
from synthtext_kit.cli import making
from synthtext_kit.formats.caffe_lmdb import CaffeDatabase
from synthtext_kit.formats.recognition_lmdb import RecognitionDatabase
from synthtext_kit.views.chars import CharSettings
from synthtext_kit.views.windows import WindowSettings
from tests.generated import files, make, stamps


@pytest.fixture(scope="module")
def scenes(tmp_path_factory):
    root = tmp_path_factory.mktemp("scenes")
    make(root, n=9)
    return root


@pytest.fixture
def root(scenes, tmp_path):
    return shutil.copytree(scenes, tmp_path / "d")


def cut(root, **options):
    return windows(root, **{"size": 16, "workers": 1, **options})


@pytest.mark.parametrize("job", [windows, words, chars])
def test_crops_keep_their_scenes_split_and_only_a_missing_shard_is_remade(root, job):
    view, made = job.__name__, job(root, workers=1)
    for split in ("train", "validation"):
        rows = open_dataset(root, view, split)
        assert len(rows) == made.rows[split]
        assert {row.scene.split("-")[0] for row in rows} == {split}
    whole, before = files(root), stamps(root)
    assert job(root).made == 0
    (root / view / "train-00001.parquet").unlink()
    job(root, workers=1)
    assert dict(before.items() - stamps(root).items()).keys() == {f"{view}/train-00001.parquet"}
    assert files(root) == whole


def test_a_view_of_older_scenes_is_refused_until_it_is_cut_again(root):
    cut(root)
    make(root, n=10)
    with pytest.raises(SynthkitError, match="no longer match"):
        open_dataset(root, "windows")
    cut(root)
    assert open_dataset(root, "windows")[-1].scene == "train-00000009"


def test_large_shards_are_split_in_order_and_replaced_as_a_whole(root, tmp_path, monkeypatch):
    expected, whole = cut(root), files(root)
    rows = list(open_dataset(root, "windows"))
    cut(root, size=8)
    with monkeypatch.context() as patch:
        patch.setattr("synthtext_kit.jobs.task.SHARD_BYTES", 30_000)
        pieces = cut(root)
        assert len(pieces.splits["train"].shards) > 4
        assert (pieces.drops, cut(root).made) == (expected.drops, 0)
    cache = str(tmp_path / "cache")
    loaded = datasets.load_dataset(str(root), "windows", split="train", cache_dir=cache)
    assert list(loaded["id"]) == [row.id for row in rows]
    cut(root, size=8)
    cut(root)
    assert files(root) == whole


def test_a_stop_while_swapping_leaves_nothing_that_passes_for_whole(root, monkeypatch):
    cut(root)
    whole, replace = files(root), Path.replace
    cut(root, size=8)

    def stop(source, target):
        if target == root / "windows" / "train-00001.parquet":
            raise KeyboardInterrupt
        return replace(source, target)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Path, "replace", stop)
        cut(root)
    with pytest.raises(SynthkitError, match="unfinished"):
        open_dataset(root, "windows")
    assert cut(root).made == 0
    assert files(root) == whole


def test_the_command_prints_the_balance_and_names_mistakes(synthkit, root):
    assert "not_text (" in synthkit("windows", root, "--size", 8, "--workers", 1).out
    assert "synthkit generate" in synthkit("windows").err
    assert not Path("synthkit-data").exists()
    assert "--neg 0.7 is above --pos" in synthkit("windows", root, "--neg", 0.7).err
    assert "--keep-neg is 3" in synthkit("windows", root, "--keep-neg", 3).err


@pytest.mark.parametrize(
    ("command", "settings"), [(making.windows, WindowSettings), (making.chars, CharSettings)]
)
def test_a_command_has_the_defaults_of_its_function(command, settings):
    options, defaults = inspect.signature(command).parameters, settings().model_dump()
    assert {name: options[name].default for name in defaults} == defaults


def test_a_database_of_ours_is_replaced_and_any_other_is_left(root, tmp_path):
    folder = tmp_path / "db"
    for size in (16, 8):
        made = cut(root, size=size, lmdb=folder, raw=size == 8)
    database = CaffeDatabase(folder / "validation")
    assert (len(database), database[0][0].shape) == (made.rows["validation"], (8, 8, 3))
    with pytest.raises(SynthkitError, match="database of windows"):
        words(root, lmdb=folder)
    (folder / "train" / ".synthkit-lmdb.json").unlink()
    before = files(tmp_path)
    with pytest.raises(SynthkitError, match="did not write"):
        cut(root, lmdb=folder)
    assert files(tmp_path) == before


def test_generated_words_are_left_as_they_are_and_still_give_a_database(tmp_path):
    generate(tmp_path / "d", n=5, preset="words")
    before = files(tmp_path / "d")
    words(tmp_path / "d", height=16, lmdb=tmp_path / "db")
    assert files(tmp_path / "d") == before
    assert [(row.image, row.text) for row in RecognitionDatabase(tmp_path / "db" / "train")] == [
        (row.image, row.text) for row in open_dataset(tmp_path / "d", "words")
    ]


def test_a_database_that_cannot_fit_is_not_begun(root, tmp_path, monkeypatch):
    room = cut(root, size=64).splits["train"].size
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=room))
    with pytest.raises(SynthkitError, match=r"needs about .* --lmdb"):
        cut(root, size=64, lmdb=tmp_path / "db", raw=True)
    assert not (tmp_path / "db").exists()
    assert cut(root, size=64, lmdb=tmp_path / "db").databases
