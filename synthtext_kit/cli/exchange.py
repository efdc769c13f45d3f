"""Commands that bring data in and send it out."""

import sys
from typing import Annotated

import typer

from synthtext_kit.cli.options import DEFAULT_DATASET, Dataset, loading
from synthtext_kit.formats.names import FORMATS

app = typer.Typer()

_IMPORTED = ", ".join(FORMATS)
_EXPORTED = ", ".join(name for name, each in FORMATS.items() if each.exported)


def _option(name: str, metavar: str, help: str) -> typer.models.OptionInfo:
    return typer.Option(name, metavar=metavar, help=help)


@app.command("import", epilog="Example: synthkit import photos/annotations.xml real --split test")
def import_(
    source: Annotated[
        str, typer.Argument(metavar="SOURCE", help="An annotation file or a folder.")
    ],
    dataset: Dataset = DEFAULT_DATASET,
    format: Annotated[
        str | None, _option("--format", "NAME", f"{_IMPORTED}. Found from the files if left out.")
    ] = None,
    images: Annotated[
        str | None, _option("--images", "DIR", "The images, if they are not near SOURCE.")
    ] = None,
    split: Annotated[
        str | None,
        _option(
            "--split",
            "NAME",
            "train (the default), validation or test. A SOURCE with several splits keeps them, "
            "and this picks one.",
        ),
    ] = None,
    view: Annotated[
        str | None,
        _option("--view", "NAME", "For crops, words or chars. Single characters go to chars."),
    ] = None,
    text_field: Annotated[
        str | None,
        _option("--text-field", "NAME", "The field in which a labelling tool has the text."),
    ] = None,
    complete: Annotated[
        bool | None,
        typer.Option(
            "--complete/--partial",
            help="Whether all text in the photos is labelled. By default the format says.",
        ),
    ] = None,
    skip_missing: Annotated[
        bool, typer.Option("--skip-missing", help="Leave out and count missing or damaged images.")
    ] = False,
    overwrite: Annotated[
        bool, typer.Option("--overwrite", help="Replace the rows that the split already has.")
    ] = False,
) -> None:
    """Bring annotated photos or labelled crops into a dataset."""
    with loading():
        from synthtext_kit.jobs.importing import import_dataset

    print(
        import_dataset(
            source,
            dataset,
            format=format,
            images=images,
            split=split,
            view=view,
            text_field=text_field,
            complete=complete,
            skip_missing=skip_missing,
            overwrite=overwrite,
        )
    )


@app.command(epilog="Example: synthkit export --format paddleocr --view words --out for-paddle")
def export(
    format: Annotated[str, _option("--format", "NAME", f"{_EXPORTED}.")],
    out: Annotated[str, _option("--out", "DIR", "Gets a folder for each split.")],
    dataset: Dataset = DEFAULT_DATASET,
    view: Annotated[
        str | None,
        _option(
            "--view",
            "NAME",
            "scenes, words or chars. By default the first that the dataset and the format have.",
        ),
    ] = None,
    split: Annotated[str | None, _option("--split", "NAME", "Export only this split.")] = None,
    dont_care: Annotated[
        str,
        _option(
            "--dont-care",
            "WAY",
            "doctr and yolo-obb cannot mark don't-care regions: blank paints them over, text "
            "labels them as words, drop leaves them unlabelled.",
        ),
    ] = "blank",
    keep_partial: Annotated[
        bool, typer.Option("--keep-partial", help="Also export scenes with unlabelled text.")
    ] = False,
) -> None:
    """Write a dataset as the files that a trainer reads.

    It prints the config lines that point the trainer at them.
    """
    with loading():
        from synthtext_kit.jobs.exporting import export_dataset

    made = export_dataset(
        dataset,
        format=format,
        out=out,
        view=view,
        split=split,
        dont_care=dont_care,
        keep_partial=keep_partial,
    )
    counts = ", ".join(f"{count:,} in {name}" for name, count in made.images.items())
    print(f"Wrote {made.view} to {made.folder}: {counts}.", file=sys.stderr)
    for note, count in made.notes.items():
        print(f"  {count:>9,}  {note}", file=sys.stderr)
    print(made.config)
