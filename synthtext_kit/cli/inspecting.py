"""Commands that show a dataset and check it."""

import json
from pathlib import Path
from typing import Annotated

import typer

from synthtext_kit.cli.options import DEFAULT_DATASET, Dataset, Json, loading

app = typer.Typer()

FAULTS_SHOWN = 50


@app.command(epilog="Example: synthkit preview --view windows --out windows.jpg")
def preview(
    dataset: Dataset = DEFAULT_DATASET,
    view: Annotated[
        str | None, typer.Option(help="scenes, windows, words or chars. Default: the first there.")
    ] = None,
    split: Annotated[str | None, typer.Option(help="train, validation or test.")] = None,
    out: Annotated[
        Path | None, typer.Option(help="A .jpg or .png file. Default: in the dataset folder.")
    ] = None,
    n: Annotated[int | None, typer.Option("--n", help="How many rows to show.")] = None,
) -> None:
    """Draw a contact sheet of a view, with its labels."""
    with loading():
        from synthtext_kit.jobs.preview import make_preview

    print(make_preview(dataset, view, split, out, n=n))


@app.command(epilog="Example: synthkit verify real")
def verify(dataset: Dataset = DEFAULT_DATASET) -> None:
    """Check a dataset's shards, images and polygons.

    It also checks that no image is in two splits, and exits with 1 if anything is wrong.
    """
    with loading():
        from synthtext_kit.jobs.verify import verify

    verdict = verify(dataset)
    for fault in verdict.faults[:FAULTS_SHOWN]:
        print(fault)
    if len(verdict.faults) > FAULTS_SHOWN:
        print(f"… and {len(verdict.faults) - FAULTS_SHOWN:,} more.")
    found = f"{len(verdict.faults):,} wrong" if verdict.faults else "nothing wrong"
    print(f"Checked {verdict.rows:,} rows in {verdict.shards:,} shards: {found}.")
    raise typer.Exit(not verdict.ok)


@app.command(epilog="Example: synthkit info synthkit-data --beside real")
def info(
    dataset: Dataset = DEFAULT_DATASET,
    beside: Annotated[
        str | None, typer.Option(metavar="DATASET", help="Show another dataset's columns as well.")
    ] = None,
    view: Annotated[str | None, typer.Option(metavar="NAME", help="Show only this view.")] = None,
    as_json: Json = False,
) -> None:
    """Show a dataset in numbers.

    These are its counts, text heights, angles, word lengths and character coverage.
    """
    with loading():
        from synthtext_kit.cli.info_text import info_text
        from synthtext_kit.jobs.info import info

    report = info(dataset, view=view, beside=beside)
    print(json.dumps(report, indent=1) if as_json else info_text(report, dataset, beside))
