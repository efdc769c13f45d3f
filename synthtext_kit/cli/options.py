"""What many commands share. Commands import their work late, to keep `--help` quick."""

import gc
import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated

import typer

DEFAULT_DATASET = "synthkit-data"
Dataset = Annotated[str, typer.Argument(metavar="[DATASET]", help="The dataset folder.")]
Json = Annotated[bool, typer.Option("--json", help="Print JSON.")]


@contextmanager
def loading() -> Iterator[None]:
    """For a job's imports, which no number of workers can speed up.

    Modules live as long as the process, so the collector need never walk them, not even at exit.
    Workers use one thread each, and OpenBLAS would start one a core.
    """
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()
