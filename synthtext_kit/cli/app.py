"""The `synthkit` command."""

import io
import logging
import sys
from typing import Annotated

import typer

from synthtext_kit import __version__
from synthtext_kit.cli import assets, exchange, inspecting, making, models, publishing, reading
from synthtext_kit.core.errors import SynthkitError

app = typer.Typer(
    help="Make labelled scene-text training data, and check on real photos that it works.",
    epilog="Example: synthkit generate --n 3634 && synthkit windows",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for commands in (making, exchange, publishing, models, reading, inspecting, assets):
    app.add_typer(commands.app)


def _print_version(asked: bool) -> None:
    if asked:
        print(f"synthkit {__version__}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print the version.")
    ] = False,
) -> None:
    pass


class _Notes(logging.Handler):
    """Looks standard error up for each note, because a live progress bar swaps it."""

    def emit(self, record: logging.LogRecord) -> None:
        print(record.getMessage(), file=sys.stderr)


def main() -> None:
    # Labels come in any script, and Windows would write a redirected output in its code page.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="surrogateescape")
    log = logging.getLogger("synthtext_kit")
    log.setLevel(logging.INFO)
    log.handlers = [_Notes()]
    log.propagate = False
    try:
        app(prog_name="synthkit")
    except SynthkitError as error:
        sys.exit(f"Error: {error}")
    except RuntimeError as error:
        if "home directory" not in str(error):
            raise
        sys.exit("Error: A path starts with ~ but names no home folder; write ~/NAME or ./~NAME.")
    except OSError as error:
        place = f"{error.filename}: " if error.filename else ""
        sys.exit(f"Error: {place}{error.strerror or error}; fix that and run the command again.")
