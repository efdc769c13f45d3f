import pytest

from synthtext_kit.assets import wordfile
from synthtext_kit.assets.text import TextSettings, load_text, text_options
from synthtext_kit.assets.wordfile import WordFile
from synthtext_kit.core.errors import SynthkitError
from synthtext_kit.core.seeding import Draws

CLEAN = "café\nNew York\nمی‌روم\noffice\n"


@pytest.fixture
def saved(tmp_path):
    def save(content, name="words.txt"):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return tmp_path / name

    return save


def load(path, **options):
    return load_text(TextSettings(**text_options(words=path, **options)))


def entries(path, running=False):
    file = WordFile(path, "utf-8", running, None)
    return [file[index] for index in range(len(file))]


@pytest.mark.parametrize(
    "content",
    [
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        "\n\n" + CLEAN.replace("\n", " \t\n\n \n"),
        CLEAN.strip() + "\x1a",
        CLEAN.replace("é", "e\u0301").replace(" ", "\xa0 "),
        CLEAN.replace("ffi", "ﬃ").replace("ر", "\ufead"),
        CLEAN.replace("\n", "\u200f\n\u202b").replace("ff", "f\xadf"),
    ],
)
def test_a_list_as_people_save_it_equals_the_clean_list(saved, content):
    path = saved(content, "other.txt")
    assert entries(path) == CLEAN.splitlines()
    assert load(path).assets == load(saved(CLEAN)).assets and not load(path).notes


def test_awkward_strings_stay_as_typed(saved):
    awkward = ["a/b", "1,000", '"A"', "###", "=1+1", "<b>", "NA", "007", "x", "ｘ²", "w" * 60]
    text = load(saved("\n".join(awkward)))
    assert {text.draw(Draws(n)) for n in range(200)} == {(word, "", True) for word in awkward}
    assert text.verbatim and set(text.alphabet) == set("".join(awkward))


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16", "utf-16-le"])
def test_another_encoding_is_an_error_until_it_is_named(saved, encoding):
    path = saved(("café\nnaïve\n" if encoding != "utf-16-le" else "cafe\n").encode(encoding))
    with pytest.raises(SynthkitError, match=r"words\.txt is not UTF-8.*--encoding"):
        load(path)
    assert load(path, encoding=encoding).draw(Draws(0)).text in ("café", "naïve", "cafe")


@pytest.mark.parametrize("name", ["klingon", "base64"])
def test_an_unknown_encoding_is_named(name):
    with pytest.raises(SynthkitError, match=f"--encoding.*{name}"):
        text_options(encoding=name)


def test_lines_that_cannot_be_labels_are_counted_with_their_place(saved):
    text = load(saved(f"one\nbe\x07ll\n{'x' * 101}\n\u0301a\ncaf\ufffd\ntwo\nthree\n"))
    (asset,) = text.assets.values()
    assert asset.count == 3
    assert asset.left_out == {"control character or stray mark": 3, "over 100 characters": 1}
    assert "(3, the first on line 2)" in text.notes[0]


@pytest.mark.parametrize(
    ("content", "said"),
    [("", "no usable word"), ("x" * 200, "over 100 characters"), ("a\nb\t12\n", "line 2")],
)
def test_an_unusable_list_is_one_sentence(saved, content, said):
    with pytest.raises(SynthkitError, match=said):
        load(saved(content))


def test_a_missing_or_huge_list_is_refused(saved, tmp_path, monkeypatch):
    with pytest.raises(SynthkitError, match="is not a file"):
        load(tmp_path / "absent.txt")
    monkeypatch.setattr(wordfile, "MAX_FILE_BYTES", 5)
    with pytest.raises(SynthkitError, match="is over"):
        load(saved(CLEAN))


def test_running_text_comes_in_order(saved):
    story = [f"w{n}," for n in range(300)]
    wrapped = saved("\n".join(" ".join(story[n : n + 5]) for n in range(0, 300, 5)), "wrapped.txt")
    asked = load_text(TextSettings(sources=[{"file": wrapped, "running": True, "tag": "en"}]))
    for text in (asked, load(saved(" ".join(story)))):
        for seed in range(20):
            run = [token.text for token in text.run(Draws(seed), 7)]
            assert run == story[story.index(run[0]) :][:7]


def test_blocks_cut_no_word_and_make_no_line(saved, monkeypatch):
    monkeypatch.setattr(wordfile, "_BLOCK", 2048)
    story = [f"é{n}" for n in range(5000)]
    assert entries(saved(" ".join(story))) == entries(saved("\n".join(story))) == story
    short = story[:4000]
    assert entries(saved("\n".join([*short, " ".join(story), "end"]))) == [*short, "end"]


def test_an_edited_list_is_read_again(saved):
    assert load(saved("one")).draw(Draws(0)).text == "one"
    assert load(saved("other")).draw(Draws(0)).text == "other"


def test_a_language_without_a_list_tags_the_users_words(saved):
    assert load(saved("น้ำ"), lang="th").draw(Draws(0)) == ("น้ำ", "th", True)


def test_a_charset_is_a_string_or_a_dictionary_file(saved):
    dictionary = saved("\ufeff<blank>\r\nb \r\na\r\n\r\n \r\n<\r\ne\u0301\r\n", "dict.txt")
    for charset in (dictionary, str(dictionary), "ba a<é", "ba a<e\u0301"):
        assert TextSettings(**text_options(charset=charset)).charset == " <abé"
    assert text_options(charset="字" * 500)["charset"] == "字"
    with pytest.raises(SynthkitError, match=r"absent\.txt is not a file"):
        text_options(charset="absent.txt")


def test_a_csv_file_gives_its_one_column_or_is_refused(saved):
    one = saved('STOP,\r\n"1,000"\r\n\r\n"a ""b"";"\r\n', "a.CSV")
    assert entries(one) == ["STOP", "1,000", 'a "b";']
    for text in ("word,count\nSTOP,12\n", "word;count\nSTOP;12\n", '"word";"n"\n', '"A" b\n'):
        with pytest.raises(SynthkitError, match="line 1, has several columns"):
            entries(saved(text, "b.csv"))


def test_a_list_may_be_named_from_the_home_folder(saved, tmp_path, monkeypatch):
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(tmp_path))
    saved("one")
    assert load("~/words.txt", charset="~/words.txt").draw(Draws(0)).text == "one"
