"""The command that publishes."""

from pathlib import Path
from typing import Annotated

import typer
from rich.filesize import decimal

from synthtext_kit.cli.options import DEFAULT_DATASET, Dataset, loading

app = typer.Typer()


@app.command(epilog="Example: synthkit publish --repo me/street-signs --public --license cc-by-4.0")
def publish(
    dataset: Dataset = DEFAULT_DATASET,
    repo: Annotated[
        str | None,
        typer.Option(
            metavar="USER/NAME", help="By default, the folder's name under the logged-in user."
        ),
    ] = None,
    public: Annotated[
        bool, typer.Option("--public", help="Let anyone see it. A new repository is private.")
    ] = False,
    license: Annotated[
        str | None,
        typer.Option(
            "--license",
            "--licence",
            metavar="NAME",
            help="Such as cc-by-4.0. A public dataset with your own or imported photos needs one.",
        ),
    ] = None,
    report: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE", help="Scores for the card. By default, synthkit-baseline/report.json."
        ),
    ] = None,
    overwrite: Annotated[
        bool, typer.Option("--overwrite", help="Replace a dataset published from another folder.")
    ] = False,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Verify and list the files, with no network or token.")
    ] = False,
) -> None:
    """Upload a dataset to the Hugging Face Hub. Log in first with `hf auth login`."""
    with loading():
        from synthtext_kit.jobs.publish import publish as run

    done = run(
        dataset,
        repo,
        public=public,
        license=license,
        report=report,
        overwrite=overwrite,
        dry_run=dry_run,
    )
    whole = f"{len(done.files):,} files, {decimal(sum(done.files.values()))}"
    if dry_run:
        for path, size in done.files.items():
            print(f"{size:>15,} bytes  {path}")
        print(f"Would publish {whole}, to {done.repo}. Nothing was sent.")
        return
    shards = f"Shards sent: {len(done.sent):,}; removed: {len(done.removed):,}."
    where = f"{done.repo} ({'public' if done.public else 'private'}, {whole})"
    print(f"Published {where}. {shards}" if done.changed else f"{where} is up to date.")
    print(done.url)
    for view in done.views:
        print(f'datasets.load_dataset("{done.repo}", "{view}")')
