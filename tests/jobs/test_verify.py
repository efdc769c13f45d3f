import tracemalloc
from dataclasses import replace

import numpy as np
import pytest

from synthtext_kit import SynthkitError, open_dataset, verify
from synthtext_kit.core.labels import Annotations, Word
from synthtext_kit.core.samples import Sample, TextCrop
from synthtext_kit.store.folder import update_manifest
from tests.formats.annotated import BOX, photo
from tests.stored import store

QUAD = np.array(BOX, float)
GOOD = Sample("good", photo(), 200, 100, Annotations((Word("a", QUAD), Word("b", QUAD + 85, True))))


def with_word(*word):
    return replace(GOOD, annotations=Annotations((Word(*word),)))


def test_a_sound_dataset_passes(synthkit, tmp_path):
    store(tmp_path / "d", "scenes", train=[GOOD, GOOD], test=[replace(GOOD, image=photo(1))])
    result = synthkit("verify", "d")
    assert (result.code, result.out) == (0, "Checked 3 rows in 2 shards: nothing wrong.\n")


@pytest.mark.parametrize(
    ("row", "said"),
    [
        (replace(GOOD, image=photo()[:-60]), "its image does not decode"),
        (replace(GOOD, width=300), "200 × 100 pixels, not 300 × 100"),
        (replace(GOOD, mask=photo(kind="PNG", size=(5, 5))), "its mask"),
        (with_word("a", QUAD[::-1]), "word 0 runs counter-clockwise"),
        (with_word("a", QUAD[[0, 1, 3, 2]]), "word 0 crosses itself"),
        (with_word("a", QUAD + 300), "word 0 is outside the image"),
        (with_word("a", QUAD * np.nan), "not a number"),
        (with_word("ab", QUAD, False, 0, None, ("a",), QUAD[None]), "do not join"),
    ],
)
def test_a_bad_row_is_named(synthkit, tmp_path, row, said):
    store(tmp_path / "d", "scenes", train=[GOOD, replace(row, id="bad")])
    result = synthkit("verify", "d")
    fault, _ = result.out.splitlines()
    assert result.code == 1
    assert fault.startswith("scenes/train-00000.parquet, row 'bad'") and said in fault


def test_an_image_in_two_splits_is_named(tmp_path):
    store(
        tmp_path, "words", train=[TextCrop("a", photo(), "x")], test=[TextCrop("b", photo(), "y")]
    )
    assert verify(tmp_path).faults == (
        "words: row 'b' of test has the same image as row 'a' of train.",
    )


def test_a_changed_byte_is_found_and_readers_then_refuse_the_shard(tmp_path):
    path = store(tmp_path, "scenes", train=[GOOD]) / "scenes/train-00000.parquet"
    path.write_bytes(path.read_bytes().replace(b"good", b"gold"))
    assert open_dataset(tmp_path)[0].id == "gold"
    (fault,) = verify(tmp_path).faults
    assert "scenes/train-00000.parquet does not have the sha256" in fault
    with pytest.raises(SynthkitError, match="damaged"):
        open_dataset(tmp_path)[0]


def test_missing_and_unlisted_shards_are_named(tmp_path):
    path = store(tmp_path, "scenes", train=[GOOD]) / "scenes/train-00000.parquet"
    path.rename(path.with_name("train-00001.parquet"))
    unlisted, missing = verify(tmp_path).faults
    assert "train-00001.parquet is not in the manifest" in unlisted
    assert "train-00000.parquet is missing" in missing


def test_a_view_that_no_longer_matches_its_scenes_is_named(tmp_path):
    def outdate(manifest):
        split = manifest.views["words"]["train"].model_copy(update={"scenes": "older"})
        return manifest.with_view("words", {"train": split})

    update_manifest(store(tmp_path, "words", train=[TextCrop("a", photo(), "x")]), outdate)
    (fault,) = verify(tmp_path).faults
    assert "run `synthkit words` again" in fault


def test_memory_does_not_grow_with_the_largest_split(tmp_path, monkeypatch):
    def inspect(root, shard, marks):
        return [], ((n.to_bytes(12), "id") for n in range(50_000 * (shard.rows - 1)))

    store(tmp_path, "scenes", train=[GOOD, GOOD], test=[GOOD])
    monkeypatch.setattr("synthtext_kit.jobs.verify._inspect", inspect)
    tracemalloc.start()
    verify(tmp_path)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 2_000_000
