import json
import os
import shutil
from pathlib import Path
from types import SimpleNamespace

import datasets
import pyarrow.parquet as pq
import pytest

from synthtext_kit import SynthkitError, explain, generate, open_dataset, verify, windows
from synthtext_kit.core.images import encode_jpeg
from synthtext_kit.store.folder import read_manifest
from tests.generated import files, inject, make, recipe, stamps
from tests.stored import store


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    root = tmp_path_factory.mktemp("original")
    make(root)
    return root


@pytest.fixture
def copy(original, tmp_path):
    return shutil.copytree(original, tmp_path / "copy")


def test_datasets_loads_the_rows_in_order(original, tmp_path):
    loaded = datasets.load_dataset(str(original), "scenes", cache_dir=str(tmp_path))
    assert list(loaded["train"]["id"]) == [f"train-{i:08d}" for i in range(18)]
    assert loaded["validation"][2]["image"].size == (160, 120)


def test_seeds_and_splits_share_no_scene(original, tmp_path):
    make(tmp_path, seed=1)
    images = [row.image for root in (original, tmp_path) for row in open_dataset(root, split=None)]
    assert len(set(images)) == 42


def test_the_same_command_again_makes_nothing_even_without_private_files(original, copy):
    shutil.rmtree(copy / ".synthkit")
    before = stamps(copy)
    assert make(copy).made == 0
    assert (stamps(copy), files(copy)) == (before, files(original))


def test_only_missing_cut_and_marked_shards_are_remade(original, copy):
    shards = sorted(copy.glob("scenes/train-*"))
    shards[0].unlink()
    shards[1].write_bytes(shards[1].read_bytes()[:-9])
    flipped = bytearray(shards[2].read_bytes())
    flipped[2000] ^= 1
    shards[2].write_bytes(flipped)
    assert make(copy).made == 8
    verify(copy)
    with pytest.raises(SynthkitError, match="damaged"):
        open_dataset(copy)[9]
    assert make(copy).made == 4
    assert files(copy) == files(original)


def test_a_larger_n_extends_to_the_bytes_of_a_direct_run_and_keeps_validation(original, tmp_path):
    make(tmp_path, n=6)
    assert make(tmp_path, val=None).made == 14
    assert files(tmp_path) == files(original)


@pytest.mark.parametrize(
    ("options", "named"),
    [
        ({"n": 17}, "holds 18 train scenes"),
        ({"val": 0}, "--val 3"),
        ({"seed": 4}, "seed was 0 and is now 4"),
        ({"recipe": {"size": "64x64"}}, "image.size was 160x120 and is now 64x64"),
        ({"n": -1, "overwrite": True}, "--n is -1"),
        ({"n": 10**12, "overwrite": True}, "from 0 to 400,000"),
        ({"part": "0/4", "overwrite": True}, "3/16"),
        ({"workers": 0, "overwrite": True}, "--workers is 0"),
    ],
)
def test_a_refusal_names_its_cause_and_changes_nothing(original, copy, options, named):
    with pytest.raises(SynthkitError, match=named):
        make(copy, **options | {"recipe": recipe(**options.get("recipe", {}))})
    assert files(copy) == files(original)


def test_another_library_version_is_named_on_resuming_and_on_remaking(copy, tmp_path):
    manifest = json.loads((copy / "manifest.json").read_text("utf-8"))
    manifest["environment"]["uharfbuzz"] = "0.1"
    (copy / "manifest.json").write_text(json.dumps(manifest), "utf-8")
    with pytest.raises(SynthkitError, match=r"uharfbuzz was 0\.1"):
        make(copy, n=30)
    with pytest.raises(SynthkitError, match=r"uharfbuzz was 0\.1"):
        generate(tmp_path / "remade", recipe=copy / "manifest.json")


def test_overwrite_removes_only_what_synthkit_wrote(original, tmp_path):
    make(tmp_path, n=30, seed=1)
    windows(tmp_path, size=8, workers=1)
    mine = {"notes.txt": b"a", "scenes/train-00099.parquet": b"b", "windows/notes.txt": b"c"}
    for name, content in mine.items():
        (tmp_path / name).write_bytes(content)
    make(tmp_path, overwrite=True)
    assert files(tmp_path) == files(original) | mine


def test_overwrite_also_removes_the_shards_of_an_unfinished_run(original, tmp_path):
    make(tmp_path, n=40, seed=1, part="2/2")
    make(tmp_path, overwrite=True)
    assert files(tmp_path) == files(original)


@pytest.mark.parametrize(
    "name", ["README.md", "manifest.json", "preview.jpg", "scenes/train-00000.parquet"]
)
def test_someone_elses_file_is_never_overwritten(tmp_path, name):
    (tmp_path / name).parent.mkdir(exist_ok=True)
    (tmp_path / name).write_bytes(b'{"format_version": 1}')
    with pytest.raises(SynthkitError, match="another folder"):
        make(tmp_path, overwrite=True)
    assert files(tmp_path) == {name: b'{"format_version": 1}'}


def test_imported_rows_go_only_with_overwrite_and_only_if_in_the_way(original, tmp_path):
    rows = open_dataset(original)[:2]
    store(tmp_path, "scenes", train=rows[:1], test=rows[1:])
    with pytest.raises(SynthkitError, match="imported train scenes"):
        make(tmp_path)
    make(tmp_path, overwrite=True)
    assert len(open_dataset(tmp_path)) == 18
    assert [row.image for row in open_dataset(tmp_path, split="test")] == [rows[1].image]


def test_a_run_that_cannot_fit_is_refused_before_anything_goes(original, copy, monkeypatch):
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=10**6))
    with pytest.raises(SynthkitError, match=r"needs about .* MB"):
        make(copy, n=4000, overwrite=True)
    assert files(copy) == files(original)


@pytest.mark.parametrize(
    ("fault", "error", "named"),
    [
        ("disk", SynthkitError, "disk is full"),
        ("interrupt", KeyboardInterrupt, None),
        ("bug", SynthkitError, "3 times at train-00000009 .ValueError: a bug"),
    ],
)
def test_after_a_fault_the_same_command_gives_an_unbroken_runs_bytes(
    original, tmp_path, monkeypatch, fault, error, named
):
    with monkeypatch.context() as patch:
        inject(patch, fault)
        with pytest.raises(error, match=named):
            make(tmp_path)
    with pytest.raises(SynthkitError, match="unfinished"):
        open_dataset(tmp_path)
    assert make(tmp_path).made == 13
    assert files(tmp_path) == files(original)


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
def test_the_parquet_writers_own_error_on_a_full_disk_is_understood(tmp_path, monkeypatch):
    writer = pq.ParquetWriter
    monkeypatch.setattr(pq, "ParquetWriter", lambda _, *a, **k: writer("/dev/full", *a, **k))
    with pytest.raises(SynthkitError, match="disk is full"):
        make(tmp_path)


def test_a_manifest_remakes_its_dataset_and_holds_no_local_path(synthkit, original, tmp_path):
    (tmp_path / "my photos").mkdir()
    for number, row in enumerate(open_dataset(original)[:2]):
        (tmp_path / "my photos" / f"{number}.jpg").write_bytes(encode_jpeg(row.pixels()))
    (tmp_path / "my photos" / "cut.jpg").write_bytes(b"\xff\xd8 and no more")
    (tmp_path / "list.txt").write_text("alpha\nbeta\n")
    own = ("--words", "list.txt", "--backgrounds", "my photos")
    small = ("--preset", "plain", "--size", "160x120")
    made = synthkit("generate", "a", "--n", 12, "--val", 2, "--seed", 5, *small, *own)
    assert made.err.count("cut.jpg") == 1
    assert "unusable background" in made.out
    assert not any(str(tmp_path).encode() in data for data in files(tmp_path / "a").values())

    remake = ("generate", "b", "--recipe", "a/manifest.json")
    assert "--backgrounds" in synthkit(*remake, *own[:2]).err
    assert synthkit(*remake, *own).code == 0
    assert files(tmp_path / "a") == files(tmp_path / "b")

    plan = synthkit("explain", "validation-00000001-0003", "a").out
    assert json.loads(plan) == json.loads(json.dumps(explain("validation-1", "a")))
    for word in open_dataset("a", split="validation")[1].annotations.words:
        assert f'"{word.text}"' in plan
    assert "validation-00000001." in synthkit("explain", "12", "a").err

    (tmp_path / "my photos" / "cut.jpg").unlink()
    assert "backgrounds asset" in synthkit("generate", "c", *remake[2:], *own).err


def test_a_printed_recipe_gives_its_presets_rows(synthkit, tmp_path):
    (tmp_path / "mine.toml").write_text(synthkit("recipe", "words").out, "utf-8")
    synthkit("generate", "a", "--n", 3, "--preset", "words")
    synthkit("generate", "b", "--n", 3, "--recipe", "mine.toml")
    assert read_manifest(tmp_path / "a") == read_manifest(tmp_path / "b")


def test_masks_count_towards_the_space_that_a_run_needs(tmp_path, monkeypatch):
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=0))
    said = set()
    for masks in (False, True):
        with pytest.raises(SynthkitError, match="needs about") as refusal:
            make(tmp_path, n=4000, recipe=recipe(masks=masks))
        said.add(str(refusal.value))
    assert len(said) == 2


def test_a_power_cut_cannot_leave_a_receipt_for_a_shard_that_is_not_on_disk(tmp_path, monkeypatch):
    def fsync(descriptor):
        synced.add(os.fstat(descriptor).st_ino)
        if any(tmp_path.glob(".synthkit/**/receipts/*")):
            assert (tmp_path / "scenes/train-00000.parquet").stat().st_ino in synced

    synced = set()
    monkeypatch.setattr(os, "fsync", fsync)
    make(tmp_path, n=2, val=0)
    for name in ("scenes/train-00000.parquet", "manifest.json", "README.md"):
        assert (tmp_path / name).stat().st_ino in synced


def test_rows_from_before_a_recipe_key_existed_are_not_remade_otherwise(copy, tmp_path):
    manifest = json.loads((copy / "manifest.json").read_text())
    del manifest["recipe"]["scatter"]["blur"]
    (copy / "manifest.json").write_text(json.dumps(manifest))
    with pytest.raises(SynthkitError, match=r"cannot be remade: scatter\.blur was unset"):
        generate(tmp_path / "again", recipe=copy)
