"""`synthkit train`: one model, from data to its folder."""

import math
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import torch

from synthtext_kit import __version__
from synthtext_kit.core.errors import SynthkitError
from synthtext_kit.core.files import file_sha256
from synthtext_kit.core.manifest import digest
from synthtext_kit.core.progress import log
from synthtext_kit.models.devices import choose_device, has_bfloat16, place
from synthtext_kit.models.folder import (
    CONFIG,
    WEIGHTS,
    ModelConfig,
    load_model,
    read_config,
    save_model,
)
from synthtext_kit.models.network import Network
from synthtext_kit.models.schedule import Schedule
from synthtext_kit.models.table import build, network_class
from synthtext_kit.store.location import DEFAULT_DATASET
from synthtext_kit.training.checkpoint import Checkpoint
from synthtext_kit.training.data import Data, training_data
from synthtext_kit.training.loop import Run, fit
from synthtext_kit.training.task import task_of


def require_positive(**options: float | None) -> None:
    for name, value in options.items():
        if value is not None and not 0 < value < math.inf:
            raise SynthkitError(f"--{name} is {value:g}, but it must be above 0.")


def fresh_network(name: str, data: Data, seed: int, device: str) -> Network:
    """A network with the initial weights of `seed`, shaped for `data`."""
    torch.manual_seed(seed)
    options = task_of(network_class(name).kind).options(name, data)
    return place(build(name, options), choose_device(device))


def usual_schedule(name: str, *, real: bool, tuning: bool) -> Schedule:
    model = network_class(name)
    special = model.tuning_schedule if tuning else model.real_schedule if real else None
    return special or model.schedule


def _warn_of_new_characters(network: Network, data: Data) -> None:
    """A trained reader keeps its alphabet, and what that lacks is left out of the labels."""
    wanted = task_of(network.kind).options(network.name, data).get("alphabet", "")
    if new := "".join(sorted(set(wanted) - set(network.options.get("alphabet", "")))):
        log.warning(
            f"The model to fine-tune cannot learn {len(new):,} of the characters of {data.name}, "
            f"such as {new[:20]!r}; to read them, start from data that has them."
        )


def train_on(
    data: Data,
    name: str,
    run: Run,
    out: Path,
    *,
    init: Path | None = None,
    device: str = "auto",
    overwrite: bool = False,
    title: str = "",
) -> ModelConfig:
    """Train into `out`. The same request resumes there, or finds its finished model."""
    start = read_config(init) if init else None
    if init:
        torch.manual_seed(run.seed)
    network = load_model(init, device) if init else fresh_network(name, data, run.seed, device)
    request: dict[str, Any] = {
        "model": name,
        "data": data.digest,
        "init": file_sha256(init / WEIGHTS) if init else None,
        **asdict(run),
    }
    checkpoint = Checkpoint(out, digest(request))
    finished = read_config(out) if (out / CONFIG).exists() else None
    if finished and finished.request == request and (out / WEIGHTS).exists() and not overwrite:
        log.info(f"{out} already holds this model; --overwrite trains it again.")
        return finished
    # Beside this run's checkpoint, weights with no config are its own, from a kill while saving.
    stray = (out / WEIGHTS).exists() and not checkpoint.path.exists()
    if (checkpoint.is_foreign() or finished or stray) and not overwrite:
        raise SynthkitError(
            f"{out} holds a model from other data or options; choose another --out, or "
            "replace it with --overwrite."
        )
    if checkpoint.is_foreign():
        checkpoint.remove()
    if init:
        _warn_of_new_characters(network, data)
    out.mkdir(parents=True, exist_ok=True)
    try:
        progress = fit(network, data, run, checkpoint, title)
    except (MemoryError, torch.OutOfMemoryError):
        raise SynthkitError(f"{name} ran out of memory; lower --batch or --memory.") from None
    where = network.device
    config = ModelConfig(
        model=name,
        kind=network.kind,
        options=network.options,
        parameters=sum(weight.numel() for weight in network.parameters()),
        trained_on=[*(start.trained_on if start else []), *data.digests],
        request=request,
        run={
            "steps": progress.step,
            "seconds": round(progress.seconds, 1),
            "device": torch.cuda.get_device_name(where) if where.type == "cuda" else where.type,
            "precision": "bfloat16" if has_bfloat16(where) else "float32",
            "threads": torch.get_num_threads(),
            "synthkit": __version__,
            "torch": str(torch.__version__),
        },
        history=progress.history,
    )
    save_model(out, network, config)
    checkpoint.remove()
    return config


def train(
    dataset: str | Path = DEFAULT_DATASET,
    *,
    model: str | None = None,
    steps: int | None = None,
    minutes: float | None = None,
    init: str | Path | None = None,
    out: str | Path | None = None,
    device: str = "auto",
    seed: int = 0,
    batch: int | None = None,
    rate: float | None = None,
    memory: float | None = None,
    stream: bool = False,
    overwrite: bool = False,
) -> Path:
    """Train one model and return its folder: `out`, or `synthkit-<model>[-tuned]`.

    `dataset` is a dataset, or for a window classifier also a Caffe LMDB. `model` defaults to
    that of `init`, the model folder to fine-tune, or else to `dense`. The schedule is fitted to
    `steps`, which repeats exactly on the CPU, or to `minutes`, loading included. `memory` is the
    GiB that decoded images may take; a larger set is read in parts. With `stream`, rows are made
    afresh by the recipe of `dataset`, which may then be a recipe file. After a kill, the same
    call goes on from the last checkpoint.
    """
    require_positive(steps=steps, minutes=minutes, batch=batch, rate=rate, memory=memory)
    if steps and minutes:
        raise SynthkitError("Give --steps or --minutes, not both.")
    if batch == 1:
        raise SynthkitError("--batch is 1, but batch norm needs at least 2.")
    start = Path(init).expanduser() if init else None
    started = read_config(start).model if start else None
    name = (model or started or "dense").lower()
    if started not in (None, name):
        raise SynthkitError(f"--init holds a {started} model, not {name}; leave out --model.")
    task = task_of(network_class(name).kind)
    if stream:
        # Only this needs the whole generator.
        from synthtext_kit.training.fresh import fresh_data

        data = fresh_data(dataset, task, seed)
    else:
        data = task.read_other(Path(dataset).expanduser()) or training_data(dataset, task.view)
    schedule = usual_schedule(name, real=data.real, tuning=start is not None)
    run = Run(
        replace(schedule, batch=batch or schedule.batch, rate=rate or schedule.rate),
        steps,
        minutes * 60 if minutes else None,
        seed,
        int(memory * 2**30) if memory else None,
    )
    folder = Path(out or f"synthkit-{name}{'-tuned' if start else ''}").expanduser()
    train_on(data, name, run, folder, init=start, device=device, overwrite=overwrite)
    return folder
