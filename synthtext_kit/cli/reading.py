"""The command that reads word images."""

from pathlib import Path
from typing import Annotated

import typer

from synthtext_kit.cli.models import Device, Dictionary, Encoding, Model
from synthtext_kit.cli.options import loading

app = typer.Typer()


@app.command(epilog="Example: synthkit read synthkit-ctc word-images/ > texts.tsv")
def read(
    model: Model,
    images: Annotated[list[Path], typer.Argument(metavar="IMAGES...", help="Files or folders.")],
    dictionary: Dictionary = None,
    encoding: Encoding = "utf-8",
    fuzzy: Annotated[bool, typer.Option(help="Whether a character reader uses its search.")] = True,
    explain: Annotated[
        bool, typer.Option("--explain", help="Draw a character reader's peaks and proposals.")
    ] = False,
    out: Annotated[Path, typer.Option(metavar="DIR", help="For --explain.")] = Path(
        "synthkit-readings"
    ),
    device: Device = "auto",
) -> None:
    """Read word images: one `path<TAB>text` line for each."""
    with loading():
        from synthtext_kit.inference.read import read

    texts = read(
        model,
        images,
        dictionary=dictionary,
        encoding=encoding,
        fuzzy=fuzzy,
        explain=explain,
        out=out,
        device=device,
    )
    for path, text in texts.items():
        print(path, text, sep="\t")
