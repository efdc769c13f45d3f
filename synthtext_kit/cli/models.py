"""Commands that train, apply and score models."""

import json
from pathlib import Path
from typing import Annotated

import typer

from synthtext_kit.cli.options import DEFAULT_DATASET, Dataset, Json, loading
from synthtext_kit.core.progress import log
from synthtext_kit.metrics.tables import (
    PUBLIC_SET_STEPS,
    baseline_table,
    comparison_table,
    metrics_table,
    study_rows,
    text_table,
)
from synthtext_kit.models.table import MODELS

app = typer.Typer()

_REAL = "a dataset, or anything that `import` reads"
Model = Annotated[Path, typer.Argument(metavar="MODEL", help="A model folder.")]
Device = Annotated[str, typer.Option(help="auto, cpu, cuda, cuda:N or mps.")]
Seed = Annotated[
    int, typer.Option(min=0, max=2**32, help="For the initial weights and the batches.")
]
Steps = Annotated[int | None, typer.Option(help="Fit the schedule to this many steps.")]
Reader = Annotated[
    Path | None, typer.Option(metavar="MODEL", help="A ctc or chars model, to read the words.")
]
Dictionary = Annotated[
    Path | None, typer.Option(metavar="FILE", help="The words to prefer, one a line.")
]
Encoding = Annotated[str, typer.Option(help="Of --dictionary.")]
Report = Annotated[Path, typer.Option(metavar="DIR", help="For the models and the report.")]
Overwrite = Annotated[bool, typer.Option("--overwrite", help="Replace the models in --out.")]


@app.command(epilog="Example: synthkit baseline --test icdar2003/words.xml")
def baseline(
    dataset: Dataset = DEFAULT_DATASET,
    test: Annotated[
        str | None, typer.Option(metavar="DATASET", help=f"Real photos to score on: {_REAL}.")
    ] = None,
    real: Annotated[
        str | None,
        typer.Option(
            metavar="DATASET", help="Real photos to train on as well, and to fine-tune on."
        ),
    ] = None,
    minutes: Annotated[
        float, typer.Option(help="For all the models together. Scoring many photos adds to it.")
    ] = 10,
    out: Report = Path("synthkit-baseline"),
    device: Device = "auto",
    seed: Seed = 0,
    overwrite: Overwrite = False,
) -> None:
    """Train the reference models, score them and write a report."""
    with loading():
        from synthtext_kit.training.baseline import baseline

    report = baseline(
        dataset,
        test=test,
        real=real,
        minutes=minutes,
        out=out,
        device=device,
        seed=seed,
        overwrite=overwrite,
    )
    print(baseline_table(report["scores"]))
    print(f"The report is {out / 'report.html'}")
    if not report["on_real_data"]:
        log.info(
            "Scores on synthetic data do not show that it works on real photos. To find out, run "
            f"this with the options that you gave now:\n{PUBLIC_SET_STEPS}"
        )


@app.command(epilog="Example: synthkit train --model dense --minutes 5 --out my-detector")
def train(
    dataset: Annotated[
        str, typer.Argument(metavar="[DATASET]", help="The dataset folder, or a Caffe LMDB.")
    ] = DEFAULT_DATASET,
    model: Annotated[
        str | None, typer.Option(help=f"{', '.join(MODELS)}. Default: that of --init, or dense.")
    ] = None,
    steps: Steps = None,
    minutes: Annotated[
        float | None, typer.Option(help="Fit the schedule to this time, loading included.")
    ] = None,
    init: Annotated[
        Path | None, typer.Option(metavar="MODEL", help="Fine-tune this model.")
    ] = None,
    out: Annotated[
        Path | None,
        typer.Option(
            metavar="MODEL", help="Default: synthkit-<model>, and -tuned after it with --init."
        ),
    ] = None,
    device: Device = "auto",
    seed: Seed = 0,
    batch: Annotated[int | None, typer.Option(help="Default: the model's own.")] = None,
    rate: Annotated[float | None, typer.Option(help="The highest learning rate.")] = None,
    memory: Annotated[
        float | None,
        typer.Option(help="GiB for decoded images. Default: 4, or half of a GPU's free memory."),
    ] = None,
    stream: Annotated[
        bool,
        typer.Option(
            "--stream", help="Make fresh rows by DATASET's recipe; it may be a recipe file."
        ),
    ] = False,
    overwrite: Overwrite = False,
) -> None:
    """Train one model. After a kill, the same command goes on."""
    with loading():
        from synthtext_kit.training.train import train

    print(
        train(
            dataset,
            model=model,
            steps=steps,
            minutes=minutes,
            init=init,
            out=out,
            device=device,
            seed=seed,
            batch=batch,
            rate=rate,
            memory=memory,
            stream=stream,
            overwrite=overwrite,
        )
    )


@app.command(epilog="Example: synthkit detect synthkit-baseline/dense photos/ --out found")
def detect(
    model: Model,
    images: Annotated[list[Path], typer.Argument(metavar="IMAGES...", help="Files or folders.")],
    out: Annotated[Path, typer.Option(metavar="DIR", help="For the results.")] = Path(
        "synthkit-detections"
    ),
    reader: Reader = None,
    dictionary: Dictionary = None,
    encoding: Encoding = "utf-8",
    published: Annotated[
        bool, typer.Option("--published", help="Use the published pyramid settings.")
    ] = False,
    device: Device = "auto",
) -> None:
    """Find text in photos: a mask, word polygons and an overlay."""
    with loading():
        from synthtext_kit.inference.detect import detect

    found = detect(
        model,
        images,
        out=out,
        reader=reader,
        dictionary=dictionary,
        encoding=encoding,
        published=published,
        device=device,
    )
    print(f"{sum(map(len, found.values())):,} words in {len(found):,} images: {out}")


@app.command(epilog="Example: synthkit evaluate synthkit-baseline/dense icdar2003/words.xml")
def evaluate(
    model: Model,
    dataset: Annotated[
        str, typer.Argument(metavar="[DATASET]", help=f"{_REAL.capitalize()}.")
    ] = DEFAULT_DATASET,
    split: Annotated[
        str | None, typer.Option(help="Default: test, validation or train, but no trained-on row.")
    ] = None,
    reader: Reader = None,
    device: Device = "auto",
    as_json: Json = False,
) -> None:
    """Score a model by the metrics that fit it."""
    with loading():
        from synthtext_kit.training.evaluate import evaluate

    result = evaluate(model, dataset, split=split, reader=reader, device=device)
    print(json.dumps(result) if as_json else metrics_table(result["metrics"]))


@app.command(epilog="Example: synthkit compare plain-data my-data --test icdar2003/words.xml")
def compare(
    datasets: Annotated[
        list[str], typer.Argument(metavar="DATASET...", help="The datasets to rank.")
    ],
    test: Annotated[
        list[str], typer.Option(metavar="DATASET", help=f"Real photos: {_REAL}. May be repeated.")
    ],
    seeds: Annotated[int, typer.Option(help="Runs on each dataset.")] = 2,
    model: Annotated[str | None, typer.Option(help="Default: the fixed model.")] = None,
    steps: Steps = None,
    device: Device = "auto",
    as_json: Json = False,
) -> None:
    """Rank datasets by what one fixed model learns from each."""
    with loading():
        from synthtext_kit.training.compare import compare

    result = compare(datasets, test=test, seeds=seeds, model=model, steps=steps, device=device)
    print(json.dumps(result) if as_json else comparison_table(result))


@app.command(epilog="Example: synthkit study --model compact --real msra-td500 --test icdar2003")
def study(
    real: Annotated[str, typer.Option(metavar="DATASET", help=f"Photos to train on: {_REAL}.")],
    test: Annotated[str, typer.Option(metavar="DATASET", help="Photos to score on.")],
    dataset: Dataset = DEFAULT_DATASET,
    model: Annotated[
        str | None, typer.Option(help="One window classifier. Default: lenet and alexnet.")
    ] = None,
    fraction: Annotated[float, typer.Option(help="The share of each schedule to run.")] = 1.0,
    out: Report = Path("synthkit-study"),
    device: Device = "auto",
    seed: Seed = 0,
    overwrite: Overwrite = False,
) -> None:
    """Run the published experiment on synthetic and real data."""
    with loading():
        from synthtext_kit.training.study import study

    networks = study(
        dataset,
        real=real,
        test=test,
        model=model,
        fraction=fraction,
        out=out,
        device=device,
        seed=seed,
        overwrite=overwrite,
    )
    print(text_table(study_rows(networks)))
    print(f"The report is {out / 'report.html'}")
