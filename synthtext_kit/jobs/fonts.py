"""Listing fonts, and drawing specimens of them."""

from collections.abc import Iterable
from pathlib import Path

from synthtext_kit.assets.faces import STYLES, Face
from synthtext_kit.assets.fonts import FontSet, FontSettings, load_fonts
from synthtext_kit.assets.wordfile import MAX_LENGTH, clean
from synthtext_kit.core.errors import SynthkitError
from synthtext_kit.core.progress import log


def list_fonts(
    fonts: str | Path | None = None,
    *,
    style: str | None = None,
    script: str | None = None,
    text: str | None = None,
    sheet: str | Path | None = None,
) -> list[Face]:
    """The default faces, or the usable ones in the folder `fonts`.

    `style` and `script` keep the faces that have them, and `text` those that can draw it.
    `sheet` names a .png or .jpg file in which to draw a specimen of each. Beyond 800 faces, it
    goes on in files that are numbered from 2.
    """
    if sheet is not None and Path(sheet).suffix.lower() not in (".png", ".jpg", ".jpeg"):
        raise SynthkitError(f"--sheet is {sheet}; give a name that ends in .png or .jpg.")
    if text is not None:
        text = " ".join(clean(text).split())
        if not 0 < len(text) <= MAX_LENGTH:
            raise SynthkitError(f"--text must have from 1 to {MAX_LENGTH} characters.")
    found = load_fonts(FontSettings(folder=None if fonts is None else Path(fonts).expanduser()))
    for note in found.notes:
        log.warning("%s", note)
    style = style and _one_of(STYLES, style, "--style")
    script = script and _one_of(
        {s for face in found.faces for s in face.scripts}, script, "--script"
    )
    covering = found.covering(text or "")
    chosen = [
        index
        for index, face in enumerate(found.faces)
        if covering >> index & 1
        and (not style or style == face.style)
        and (not script or script in face.scripts)
    ]
    if not chosen:
        raise SynthkitError(_why_none(found, text or ""))
    if sheet is not None:
        from synthtext_kit.jobs.specimens import write_specimens

        for path in write_specimens(found, chosen, text, script, Path(sheet).expanduser()):
            log.info("Wrote %s", path)
    return [found.faces[index] for index in chosen]


def _one_of(names: Iterable[str], given: str, option: str) -> str:
    known = {name.lower(): name for name in sorted(names)}
    if given.lower() not in known:
        choices = f"choose from {', '.join(known.values())}" if known else "leave it out"
        raise SynthkitError(f"No face has {option} {given}; {choices}.")
    return known[given.lower()]


def _why_none(fonts: FontSet, text: str) -> str:
    if lacking := "".join(c for c in dict.fromkeys(text) if not fonts.covering(c)):
        return f"No face draws {lacking!r}; give a folder of fonts that do with --fonts."
    return "No one face fits --text, --style and --script together; ask for less."
