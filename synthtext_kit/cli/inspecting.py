"""The command that shows a dataset."""

from pathlib import Path
from typing import Annotated

import typer

from synthtext_kit.cli.options import DEFAULT_DATASET, Dataset, loading

app = typer.Typer()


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
