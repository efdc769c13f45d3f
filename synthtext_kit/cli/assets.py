"""The command that lists fonts."""

import json
from pathlib import Path
from typing import Annotated

import typer

from synthtext_kit.cli.options import Json, loading

app = typer.Typer()


@app.command(epilog="Example: synthkit fonts --script Arabic --sheet arabic.png")
def fonts(
    folder: Annotated[
        Path | None,
        typer.Option("--fonts", metavar="DIR", help="A folder of your own fonts, to list instead."),
    ] = None,
    style: Annotated[
        str | None,
        typer.Option(
            metavar="NAME", help="sans, serif, slab, condensed, display, script or monospace."
        ),
    ] = None,
    script: Annotated[
        str | None, typer.Option(metavar="NAME", help="Such as Greek, Arabic or Tamil.")
    ] = None,
    text: Annotated[
        str | None, typer.Option(help="Only the faces that can draw this. The sheet shows it.")
    ] = None,
    sheet: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Draw the faces in a .png or .jpg file.")
    ] = None,
    as_json: Json = False,
) -> None:
    """List the font faces, or draw a specimen sheet."""
    with loading():
        from synthtext_kit.core.progress import log
        from synthtext_kit.jobs.fonts import list_fonts

    faces = list_fonts(folder, style=style, script=script, text=text, sheet=sheet)
    if as_json:
        print(json.dumps([face._asdict() for face in faces], indent=2))
    elif sheet is None:
        width = max(len(face.name) for face in faces)
        for face in faces:
            scripts = ", ".join(face.scripts) + " (capitals only)" * face.capitals_only
            print(
                f"{face.name:{width}}  {face.style:9}  {face.weight}  {face.licence:10}  {scripts}"
            )
    log.info("Faces: %d. Families: %d.", len(faces), len({face.family for face in faces}))
