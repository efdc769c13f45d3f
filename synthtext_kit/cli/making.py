"""Commands that make views, and show how they are made."""

import json
from typing import Annotated

import typer
from typer import Argument, Option

from synthtext_kit.cli.options import DEFAULT_DATASET, Dataset, loading

app = typer.Typer()

Fonts = Annotated[str | None, Option(metavar="DIR", help="Your own fonts.")]
Words = Annotated[
    list[str] | None, Option(metavar="FILE", help="Your own words, one a line. May be repeated.")
]
Backgrounds = Annotated[
    str | None, Option(metavar="DIR", help="Your own text-free photos, or an hf:// address.")
]
Workers = Annotated[
    int | None, Option(metavar="N", help="Processes on this machine.  [default: one a core]")
]
Scheduler = Annotated[
    str | None, Option(metavar="ADDRESS", help="Run on the Dask cluster with this scheduler.")
]
Part = Annotated[
    str | None,
    Option(metavar="3/16", help="Make one share of the shards; a run without it then finishes."),
]


@app.command(epilog="Example: synthkit generate --n 3634 --val 500")
def generate(
    dataset: Dataset = DEFAULT_DATASET,
    n: Annotated[int | None, Option("--n", metavar="N", help="Rows in the train split.")] = None,
    val: Annotated[
        int | None, Option(metavar="N", help="Rows in the validation split.  [default: 0]")
    ] = None,
    seed: Annotated[
        int | None, Option(metavar="N", help="Another seed gives other rows.  [default: 0]")
    ] = None,
    preset: Annotated[
        str | None,
        Option(metavar="NAME", help="realistic, plain or words.  [default: realistic]"),
    ] = None,
    recipe: Annotated[
        str | None,
        Option(
            metavar="FILE",
            help="A TOML recipe, or a dataset to remake: its manifest.json or hf:// address.",
        ),
    ] = None,
    size: Annotated[
        str | None,
        Option(metavar="WxH", help="Of a scene, or `native` for each photo's.  [default: 640x480]"),
    ] = None,
    fonts: Fonts = None,
    words: Words = None,
    encoding: Annotated[
        str | None, Option(metavar="NAME", help="Of the --words file.  [default: UTF-8]")
    ] = None,
    lang: Annotated[
        list[str] | None, Option(metavar="CODES", help="Common words of these languages: de,ar,hi.")
    ] = None,
    pattern: Annotated[
        list[str] | None,
        Option(metavar="REGEX", help="Strings that match, as '[A-Z]{2}[0-9]{4}'. May be repeated."),
    ] = None,
    charset: Annotated[
        str | None,
        Option(metavar="CHARS|FILE", help="Labels use only these characters, and all of them."),
    ] = None,
    backgrounds: Backgrounds = None,
    masks: Annotated[bool, Option("--masks", help="Also store each scene's ink mask.")] = False,
    workers: Workers = None,
    scheduler: Scheduler = None,
    part: Part = None,
    overwrite: Annotated[
        bool, Option("--overwrite", help="Replace the rows that are in the way.")
    ] = False,
) -> None:
    """Make labelled scenes or word images.

    The same command again finishes what is missing, and a larger --n extends the set.
    """
    with loading():
        from synthtext_kit.jobs.generate import generate

    summary = generate(
        dataset,
        n=n,
        val=val,
        seed=seed,
        preset=preset,
        recipe=recipe,
        workers=workers,
        scheduler=scheduler,
        part=part,
        overwrite=overwrite,
        size=size,
        fonts=fonts,
        words=words,
        encoding=encoding,
        lang=lang,
        pattern=pattern,
        charset=charset,
        backgrounds=backgrounds,
        masks=masks or None,
    )
    print(summary)


@app.command(epilog="Example: synthkit windows --pos 0.5 --neg 0.05 --lmdb windows-lmdb")
def windows(
    dataset: Dataset = DEFAULT_DATASET,
    pos: Annotated[
        float, Option(metavar="SHARE", help="With this much inside words, a window is text.")
    ] = 0.5,
    neg: Annotated[
        float, Option(metavar="SHARE", help="With less than this, it is not text.")
    ] = 0.05,
    keep_neg: Annotated[float, Option(metavar="SHARE", help="Of the negatives, to keep.")] = 0.1,
    size: Annotated[int, Option(metavar="PIXELS", help="The side of a stored window.")] = 200,
    across: Annotated[
        float, Option(metavar="N", help="The scene's width over a window's side.")
    ] = 10,
    scales: Annotated[
        int, Option(metavar="N", help="Window sizes, each 1.25 times the one before.")
    ] = 1,
    lmdb: Annotated[
        str | None, Option(metavar="DIR", help="Also write shuffled Caffe databases DIR/<split>.")
    ] = None,
    raw: Annotated[bool, Option("--raw", help="Put pixels in them, and not JPEGs.")] = False,
    workers: Workers = None,
    scheduler: Scheduler = None,
    part: Part = None,
) -> None:
    """Cut the scenes into squares labelled text or not text."""
    with loading():
        from synthtext_kit.jobs.windows import windows

    summary = windows(
        dataset,
        pos=pos,
        neg=neg,
        keep_neg=keep_neg,
        size=size,
        across=across,
        scales=scales,
        lmdb=lmdb,
        raw=raw,
        workers=workers,
        scheduler=scheduler,
        part=part,
    )
    print(summary)


@app.command(epilog="Example: synthkit words --height 32 --lmdb words-lmdb")
def words(
    dataset: Dataset = DEFAULT_DATASET,
    height: Annotated[
        int | None, Option(metavar="PIXELS", help="Of every crop.  [default: as in its scene]")
    ] = None,
    margin: Annotated[
        float | None, Option(metavar="SHARE", help="Round a word, of its height.  [default: 0.1]")
    ] = None,
    lmdb: Annotated[
        str | None, Option(metavar="DIR", help="Also write recognition databases DIR/<split>.")
    ] = None,
    workers: Workers = None,
    scheduler: Scheduler = None,
    part: Part = None,
) -> None:
    """Cut the words out of the scenes and straighten them.

    Word images that were generated or imported are left as they are; --lmdb then writes those.
    """
    with loading():
        from synthtext_kit.jobs.words import words

    print(
        words(
            dataset,
            height=height,
            margin=margin,
            lmdb=lmdb,
            workers=workers,
            scheduler=scheduler,
            part=part,
        )
    )


@app.command(epilog="Example: synthkit chars --size 32")
def chars(
    dataset: Dataset = DEFAULT_DATASET,
    size: Annotated[int, Option(metavar="PIXELS", help="The side of a patch.")] = 32,
    close_ups: Annotated[
        float, Option(metavar="SHARE", help="Of the letters and digits, to fill their patch.")
    ] = 0.25,
    negatives: Annotated[
        float, Option(metavar="SHARE", help="Edge and gap negatives to try for one character.")
    ] = 0.4,
    workers: Workers = None,
    scheduler: Scheduler = None,
    part: Part = None,
) -> None:
    """Cut centred characters and hard negatives from the scenes."""
    with loading():
        from synthtext_kit.jobs.chars import chars

    print(
        chars(
            dataset,
            size=size,
            close_ups=close_ups,
            negatives=negatives,
            workers=workers,
            scheduler=scheduler,
            part=part,
        )
    )


@app.command(epilog="Example: synthkit explain train-00000042")
def explain(
    id: Annotated[str, Argument(metavar="ID", help="Of a row in any view, or a train index.")],
    dataset: Dataset = DEFAULT_DATASET,
    fonts: Fonts = None,
    words: Words = None,
    backgrounds: Backgrounds = None,
) -> None:
    """Print every random choice behind one row, as JSON.

    The options are needed only if your files have moved, or on another machine.
    """
    with loading():
        from synthtext_kit.jobs.explain import explain

    plan = explain(id, dataset, fonts=fonts, words=words, backgrounds=backgrounds)
    print(json.dumps(plan, indent=1, ensure_ascii=False))


@app.command(epilog="Example: synthkit recipe plain > mine.toml")
def recipe(
    preset: Annotated[
        str | None,
        Argument(
            metavar="[PRESET]",
            help="realistic (the default), plain or words; or a dataset or its manifest.json.",
        ),
    ] = None,
) -> None:
    """Print a recipe to edit and give to `generate --recipe`."""
    with loading():
        from synthtext_kit.jobs.origin import editable_recipe

    print(editable_recipe(preset), end="")
