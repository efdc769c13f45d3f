"""Every command and its Python function, on small and large inputs: python -m benchmarks.timings

Each runs in a process of its own, with the default workers. A function's time leaves out Python's
start and its own import. The floor is the time that one core takes just to decode the images that
must be read and to encode those that are written. It counts one background photo for each scene.
"""

import argparse
import io
import os
import random
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from PIL import Image
from wordfreq import top_n_list

from benchmarks.assets import make_fonts, make_photos, make_words
from benchmarks.measure import measure, synthkit
from synthtext_kit import open_dataset
from synthtext_kit.core.images import encode_jpeg

FUNCTIONS = {
    "import": "import_dataset",
    "export": "export_dataset",
    "preview": "make_preview",
    "fonts": "list_fonts",
    "recipe": "load_recipe",
}
CALL = """
import time, pathlib, synthtext_kit
function = synthtext_kit.{}
start = time.perf_counter()
function(*{!r}, **{!r})
pathlib.Path("seconds").write_text(str(time.perf_counter() - start))
"""
SAMPLE = 20
COMMAND_ONLY = ("baseline", "study")
"""Nearly all their time is training, which a second run would only repeat."""


class Case(NamedTuple):
    """`reads` and `writes` name a dataset's view; `photos` are (how many, the size needed)."""

    command: str
    input: str
    arguments: Sequence[Any] = ()
    options: dict[str, Any] = {}  # noqa: RUF012
    reads: tuple[str, str] | None = None
    writes: tuple[str, str] | None = None
    photos: tuple[int, tuple[int, int]] | None = None

    def command_line(self) -> Iterator[Any]:
        yield self.command
        for argument in self.arguments:
            yield from argument if isinstance(argument, list) else [argument]
        for name, value in self.options.items():
            yield f"--{name.replace('_', '-')}" + ("" if value is True else f"={value}")


def seconds_each(work: Callable[[Any], object], items: Sequence[Any]) -> float:
    start = time.process_time()
    for item in items:
        work(item)
    return (time.process_time() - start) / len(items)


def floor(case: Case, folder: Path, photo: bytes) -> float:
    def decode_reduced(size: tuple[int, int]) -> None:
        image = Image.open(io.BytesIO(photo))
        image.draft("RGB", size)
        image.load()

    total = 0.0
    if case.photos:
        total += case.photos[0] * seconds_each(decode_reduced, [case.photos[1]] * 3)
    for place, written in ((case.reads, False), (case.writes, True)):
        if place and (rows := open_dataset(folder / place[0], place[1], None)):
            sample = [rows[index * len(rows) // SAMPLE] for index in range(SAMPLE)]
            if written:
                total += len(rows) * seconds_each(encode_jpeg, [row.pixels() for row in sample])
            else:
                total += len(rows) * seconds_each(lambda row: row.pixels(), sample)
    return total


def make_paragraphs(path: Path, count: int) -> str:
    words, choose = top_n_list("en", 5000), random.Random(0).choices
    path.write_text("\n\n".join(" ".join(choose(words, k=120)) for _ in range(count)), "utf-8")
    return str(path)


def generating(name: str, title: str, n: int, photos: Any = None, **options: Any) -> Case:
    view = "words" if options.get("preset") == "words" else "scenes"
    title = f"{n:,} {view}, {title}"
    return Case("generate", title, [name], {"n": n, **options}, None, (name, view), photos)


def asset_cases(scratch: Path, many: Callable[[int], int]) -> Iterator[Case]:
    """The first two rows build the font indexes, which later rows find."""
    n, fonts, lines, count = many(200), many(5_000), many(1_000_000), many(20_000)
    folder = make_fonts(scratch / "fonts", fonts)
    yield Case("fonts", "the default, not yet indexed")
    yield Case("fonts", f"{fonts:,} files, not yet indexed", options={"fonts": folder})
    yield Case("recipe", "realistic", ["realistic"])
    yield generating("usual", "the defaults", n)
    yield generating("crops", "the defaults", 10 * n, preset="words")
    yield generating("hindi", "Devanagari", n, lang="hi")
    yield generating("fonts", f"{fonts:,} fonts", n, fonts=folder)
    yield generating("list", f"{lines:,} lines", n, words=make_words(scratch / "words.txt", lines))
    prose = make_paragraphs(scratch / "prose.txt", many(2_000))
    yield generating("prose", "paragraphs", n, words=prose)
    photos, used = make_photos(scratch / "photos", count), (min(n, count), (640, 480))
    title = f"{count:,} photos of 4,000 × 3,000"
    yield generating("photos", title, n, used, backgrounds=photos)
    yield generating("photo-crops", title, 10 * n, preset="words", backgrounds=photos)


def data_cases(name: str, title: str) -> Iterator[Case]:
    scenes = name, "scenes"
    for view in ("windows", "words", "chars"):
        yield Case(view, title, [name], reads=scenes, writes=(name, view))
    yield Case("export", title, [name], {"format": "icdar2015", "out": f"{name}-files"})
    yield Case("export", f"{title}, words", [name], {"format": "crops", "out": f"{name}-crops"})
    yield Case("import", title, [f"{name}-files", f"{name}-real"])
    yield Case("verify", f"{title}, imported", [f"{name}-real"], reads=scenes)
    yield Case("publish", f"{title}, dry run", [name], {"dry_run": True})
    yield Case("info", title, [name])
    yield Case("preview", title, [name])
    yield Case("explain", title, ["train-00000001", name])


def model_cases(name: str, title: str) -> Iterator[Case]:
    scenes, real = (name, "scenes"), f"{name}-real"
    for model, view in (("dense", "scenes"), ("ctc", "words")):
        options = {"model": model, "steps": 5, "batch": 2, "out": f"{name}-{model}"}
        yield Case("train", f"{title}, 5 steps of {model}, batch 2", [name], options, (name, view))
    yield Case("detect", title, [f"{name}-dense", f"{name}-files"], reads=scenes)
    yield Case("read", title, [f"{name}-ctc", f"{name}-crops"], reads=(name, "words"))
    yield Case("evaluate", title, [f"{name}-dense", real], reads=scenes)


def experiment_cases(name: str, title: str) -> Iterator[Case]:
    """These train for as long as they are told to, so one size is enough. They score 10 scenes."""
    test, real, brief = {"test": "small-real"}, f"{name}-real", f"{title}, 1 step"
    yield Case("compare", brief, [[name]], {**test, "seeds": 1, "steps": 1})
    options = {**test, "minutes": 0.1, "out": f"{name}-baseline"}
    yield Case("baseline", f"{title}, 6 s asked", [name], options)
    options = {**test, "real": real, "model": "compact", "fraction": 0.0002, "out": f"{name}-study"}
    yield Case("study", f"{title}, --fraction 0.0002", [name], options)


def cases(scratch: Path, scale: float, models: bool) -> Iterator[Case]:
    def many(count: int) -> int:
        return max(3, round(count * scale))

    yield from asset_cases(scratch, many)
    n, photos = many(40), str(scratch / "photos")
    yield generating("small", "the defaults", 10)
    title, used = "1,920 × 1,080 from those photos", (n, (1920, 1080))
    yield generating("large", title, n, used, size="1920x1080", backgrounds=photos)
    for name, title in (("small", "10 scenes"), ("large", f"{n:,} scenes of 1,920 × 1,080")):
        yield from data_cases(name, title)
        if models:
            yield from model_cases(name, title)
    if models:
        yield from experiment_cases(name, title)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scale", type=float, default=1, help="factor on every large count")
    parser.add_argument("--no-models", action="store_true", help="leave out what needs torch")
    parser.add_argument("--no-functions", action="store_true", help="time the commands alone")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        os.environ["SYNTHKIT_CACHE"] = "cache"  # The commands and the functions each have theirs.
        shell, python = scratch / "shell", scratch / "python"
        shell.mkdir()
        python.mkdir()
        print("| Command | Input | Wall, s | CPU, s | Floor, s | Function, s |")
        print("|---|---|--:|--:|--:|--:|")
        cost = synthkit("--help")
        print(f"| `--help` | | {cost.wall:.2f} | {cost.cpu:.2f} | | |")
        for case in cases(scratch, options.scale, not options.no_models):
            cost, called = synthkit(*case.command_line(), cwd=shell), ""
            if not options.no_functions and case.command not in COMMAND_ONLY:
                function = FUNCTIONS.get(case.command, case.command)
                code = CALL.format(function, case.arguments, case.options)
                measure(sys.executable, "-c", code, cwd=python)
                called = f"{float((python / 'seconds').read_text()):.2f}"
            photo = (scratch / "photos/0/0.jpg").read_bytes() if case.photos else b""
            least = floor(case, shell, photo)
            print(
                f"| `{case.command}` | {case.input} | {cost.wall:.2f} | {cost.cpu:.2f} "
                f"| {f'{least:.2f}' if least else ''} | {called} |",
                flush=True,
            )


if __name__ == "__main__":
    main()
