import pytest

from synthtext_kit import SynthkitError, import_dataset, open_dataset, verify
from synthtext_kit.jobs import importing
from synthtext_kit.store.folder import read_manifest, update_manifest
from tests.formats.annotated import CORNERS, SOURCES, imported, photo, write


def icdar(*names, folder=""):
    files = {f"{folder}gt/gt_{name}.txt": f"{CORNERS},{name}" for name in names}
    return files | {f"{folder}images/{name}.jpg": photo(ord(name)) for name in names}


def texts(root, split):
    return [scene.annotations.words[0].text for scene in open_dataset(root, split=split)]


def published(root):
    paths = (path for path in root.rglob("*") if path.is_file() and ".synthkit" not in path.parts)
    return {path: path.read_bytes() for path in paths}


def test_the_command_reports_what_it_kept_and_left_out(synthkit, tmp_path):
    outside = {"gt/gt_b.txt": "300,10,400,10,400,40,300,40,far", "README.txt": "About this set."}
    write(tmp_path, icdar("a", "b") | outside | {"images/new.jpg": photo()})
    for _ in range(2):  # The second time, the dataset's own files lie within the source.
        result = synthkit("import", ".")
        assert result.code == 0
        assert "train: 2 scenes" in result.out
        assert "1  images with no labels" in result.out
        assert "1  regions with no area in the image" in result.out
    files = published(tmp_path / "synthkit-data")
    assert tmp_path / "synthkit-data/preview.jpg" in files


def test_no_local_path_reaches_the_dataset(tmp_path):
    write(tmp_path / "hidden-place", {"a.jpg": photo()})
    imported(
        tmp_path,
        {"l.tsv": f"{tmp_path}/hidden-place/a.jpg\tword"},
        images=tmp_path / "hidden-place",
    )
    content = b"".join(published(tmp_path / "data").values())
    assert b"a.jpg" in content
    assert b"hidden-place" not in content and tmp_path.name.encode() not in content


def test_a_second_split_joins_the_first_and_rows_are_replaced_only_on_request(tmp_path):
    root, one, two = (
        tmp_path / "d",
        write(tmp_path / "1", icdar("a")),
        write(tmp_path / "2", icdar("b")),
    )
    import_dataset(one, root)
    import_dataset(two, root, split="test")
    assert [row.id for row in open_dataset(root, split=None)] == ["train-00000000", "test-00000000"]
    before = published(root)
    import_dataset(one, root)
    with pytest.raises(SynthkitError, match=r"already has 1 imported scenes in train.*--overwrite"):
        import_dataset(two, root)
    assert published(root) == before
    import_dataset(one, root, split="test", overwrite=True)
    assert texts(root, "test") == ["a"]


def test_generated_rows_are_replaced_only_on_request_and_their_recipe_goes_with_them(tmp_path):
    root, source = tmp_path / "d", write(tmp_path / "s", icdar("a"))
    split = import_dataset(source, root).splits["train"].model_copy(update={"origin": "generated"})
    update = {"seed": 3, "views": {"scenes": {"train": split}}}
    update_manifest(root, lambda manifest: manifest.model_copy(update=update))
    with pytest.raises(SynthkitError, match="1 generated scenes"):
        import_dataset(source, root)
    import_dataset(source, root, split="test")
    assert read_manifest(root).seed == 3
    import_dataset(source, root, overwrite=True)
    assert read_manifest(root).seed is None


def test_a_source_keeps_its_own_splits(tmp_path):
    files = icdar("a", "b", folder="train/") | icdar("a", folder="valid/")
    source = write(tmp_path / "s", files | {"valid/gt/gt_a.txt": f"{CORNERS},held out"})
    import_dataset(source, tmp_path / "d")
    assert (texts(tmp_path / "d", "train"), texts(tmp_path / "d", "validation")) == (
        ["a", "b"],
        ["held out"],
    )
    assert import_dataset(source, tmp_path / "e", split="validation").rows == {"validation": 1}
    with pytest.raises(SynthkitError, match="holds the splits"):
        import_dataset(source, tmp_path / "e", split="test")


def test_an_image_in_two_lists_stays_held_out(tmp_path):
    lists = {"train.txt": "a.jpg\tone\nb.jpg\ttwo\n", "val.txt": "b.jpg\ttwo\n"}
    rows = imported(tmp_path, lists | {"a.jpg": photo(1), "b.jpg": photo(2)})
    assert [(row.id[:3], row.text) for row in rows] == [("tra", "one"), ("val", "two")]


def test_two_labels_for_one_image_are_refused(tmp_path):
    with pytest.raises(SynthkitError, match=r"line 2: a\.jpg has other labels"):
        imported(tmp_path, {"l.txt": "a.jpg\tone\na.jpg\ttwo\n", "a.jpg": photo()})


@pytest.mark.parametrize("image", [{}, {"images/c.jpg": b"not a photo"}])
def test_a_missing_or_damaged_image_stops_the_import_unless_skipped(synthkit, tmp_path, image):
    write(tmp_path / "s", icdar("a") | {"gt/gt_c.txt": CORNERS} | image)
    result = synthkit("import", "s", "d")
    assert result.code == 1 and "--skip-missing" in result.err
    assert not (tmp_path / "d").exists()
    result = synthkit("import", "s", "d", "--skip-missing")
    assert "1  missing or damaged images" in result.out
    assert ("c.jpg" if image else "gt_c.txt") in result.err


def test_a_failed_overwrite_loses_nothing(tmp_path):
    imported(tmp_path, icdar("a"))
    before = published(tmp_path / "data")
    with pytest.raises(SynthkitError, match="line 1"):
        imported(tmp_path, icdar("b", "c") | {"gt/gt_c.txt": "1,2"}, overwrite=True)
    assert published(tmp_path / "data") == before
    assert not list((tmp_path / "data/.synthkit").rglob("*.parquet*"))


def test_the_same_import_mends_a_damaged_shard(tmp_path):
    rows = imported(tmp_path, icdar("a"))
    (tmp_path / "data/scenes/train-00000.parquet").write_bytes(b"lost")
    assert not verify(tmp_path / "data").ok
    assert imported(tmp_path, {})[0].image == rows[0].image


def test_two_formats_in_one_folder_are_listed(tmp_path):
    files = {"a.jpg": photo()} | dict([SOURCES["coco"], SOURCES["cvat"]])
    with pytest.raises(SynthkitError, match=r"coco \(instances.json\) or cvat \(annotations.xml\)"):
        imported(tmp_path, files)
    assert len(imported(tmp_path, {}, format="CVAT")) == 1


def test_single_characters_go_to_chars_unless_told(tmp_path):
    files = {"l.tsv": "a.jpg\te\u0301\nb.jpg\t\n", "a.jpg": photo(1), "b.jpg": photo(2)}
    source = write(tmp_path / "s", files)
    chars = import_dataset(source, tmp_path / "d")
    words = import_dataset(source, tmp_path / "d", view="words")
    assert (chars.view, chars.rows, words.view, words.rows) == (
        "chars",
        {"train": 2},
        "words",
        {"train": 1},
    )


def test_many_rows_fill_several_shards_in_order(tmp_path, monkeypatch):
    monkeypatch.setattr(importing, "SHARD_ROWS", 2)
    imported(tmp_path, icdar(*"abcde"))
    split = read_manifest(tmp_path / "data").views["scenes"]["train"]
    assert [(shard.rows, shard.counts["words"]) for shard in split.shards] == [
        (2, 2),
        (2, 2),
        (1, 1),
    ]
    assert texts(tmp_path / "data", "train") == list("abcde")


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["nowhere"], "nowhere does not exist"),
        (["s/images"], "no annotations"),
        (["s", "--format", "voc"], "no format 'voc'"),
        (["s", "--format", "coco"], "no coco files"),
        (["s", "--split", "dev"], "no split 'dev'"),
        (["s", "--view", "words"], "describes scenes"),
        (["s", "--images", "nowhere"], "nowhere is not a folder"),
    ],
)
def test_a_wrong_argument_gets_one_sentence(synthkit, tmp_path, arguments, said):
    write(tmp_path / "s", icdar("a"))
    result = synthkit("import", *arguments)
    assert result.code == 1 and said in result.err
    assert not (tmp_path / "synthkit-data").exists()


@pytest.mark.parametrize("format", ["coco", "cvat", "labelme", "labelstudio"])
def test_a_text_field_that_no_region_has_is_refused(tmp_path, format):
    with pytest.raises(SynthkitError, match="text in 'txet'"):
        imported(tmp_path, {"a.jpg": photo()} | dict([SOURCES[format]]), text_field="txet")
    assert not (tmp_path / "data").exists()
