from pathlib import Path

import pytest

from synthtext_kit import SynthkitError
from synthtext_kit.formats.photo_finder import Ambiguous, PhotoFinder
from tests.formats.annotated import CORNERS, imported, photo, write


@pytest.mark.parametrize(
    ("names", "written", "near", "found"),
    [
        (["imgs/test/a.jpg"], "test/a.jpg", "", "imgs/test/a.jpg"),
        (["images/a.JPG"], "C:\\work\\set\\A.jpg", "", "images/a.JPG"),
        (["a.jpg"], "/home/someone/set/a.jpg", "", "a.jpg"),
        (["x/a.jpg", "y/a.jpg"], "y/a.jpg", "", "y/a.jpg"),
        (["x/a.jpg", "y/a.jpg"], "a", "y", "y/a.jpg"),
        (["x/a.jpg", "z/x/a.jpg"], "x/a.jpg", "", "x/a.jpg"),
        (["a.jpg", "copies/a.jpg"], "a.jpg", "", "a.jpg"),
        (["a.jpg", "a.png"], "a.png", "", "a.png"),
        (["caf\u0065\u0301.jpg"], "caf\u00e9.jpg", "", "caf\u0065\u0301.jpg"),
        (["images/train/a.jpg", "images/val/a.jpg"], "a", "labels/val", "images/val/a.jpg"),
        (["x/a.jpg", "y/b.jpg"], "y/a.jpg", "", None),
        (["x/a.jpg"], "y/a.jpg", "", "x/a.jpg"),
        (["test/images/a.jpg"], "a", "train/gt", None),
        (["test/images/a.jpg"], "images/a.jpg", "train", None),
    ],
)
def test_one_rule_finds_the_image(names, written, near, found):
    assert PhotoFinder(Path(), names).find(written, near) == found


def test_equal_candidates_are_named():
    with pytest.raises(Ambiguous, match=r"x/a\.jpg or y/a\.jpg"):
        PhotoFinder(Path(), ["x/a.jpg", "y/a.jpg"]).find("a", "gt")


def test_images_beside_a_folder_of_labels_are_found(tmp_path):
    (scene,) = imported(tmp_path, {"gt/gt_a.txt": CORNERS, "ch4_images/a.jpg": photo()}, "gt")
    assert scene.name == "ch4_images/a.jpg"


@pytest.mark.parametrize("name", ["../private/me.jpg", "{}/private/me.jpg", "me.jpg"])
@pytest.mark.parametrize("source", ["download", "labels"])
def test_a_name_reaches_no_file_outside_the_source(tmp_path, name, source):
    write(tmp_path / "source", {"private/me.jpg": photo()})
    line = f"{name.format(tmp_path / 'source')}\tword\n"
    with pytest.raises(SynthkitError, match="no image in"):
        imported(tmp_path, {f"{source}/list.txt": line}, source)


def test_an_exact_path_is_not_compared_with_every_namesake(monkeypatch):
    compared, fit = [], PhotoFinder._fit
    monkeypatch.setattr(PhotoFinder, "_fit", lambda *given: compared.append(given) or fit(*given))
    names = [f"{folder}/1.jpg" for folder in range(100)]
    finder = PhotoFinder(Path(), names)
    assert [finder.find(name, "") for name in names] == names
    assert len(compared) == len(names)


@pytest.mark.parametrize("stem", ["IMG_1.JPG", "a_gt"])
def test_a_stem_may_end_like_a_suffix_or_a_mark(tmp_path, stem):
    (scene,) = imported(tmp_path, {f"gt_{stem}.txt": CORNERS, f"{stem}.jpg": photo()})
    assert scene.name == f"{stem}.jpg"
