"""A model folder: config.json says what it is and how it was trained, model.safetensors has the
weights. Neither holds a pickle or a local path."""

import json
from pathlib import Path
from typing import Any

import torch
from pydantic import BaseModel
from safetensors import SafetensorError
from safetensors.torch import load_file, save

from synthtext_kit.core.errors import SynthkitError
from synthtext_kit.core.files import write_whole
from synthtext_kit.core.settings import validated
from synthtext_kit.models.devices import choose_device, place
from synthtext_kit.models.network import Network
from synthtext_kit.models.table import build

CONFIG = "config.json"
WEIGHTS = "model.safetensors"
MODEL_FORMAT = 1


class ModelConfig(BaseModel):
    """The content of config.json."""

    format_version: int = MODEL_FORMAT
    model: str
    kind: str
    options: dict[str, Any] = {}
    parameters: int = 0
    trained_on: list[str] = []
    """Digests of the data that it, or the model that it started from, learnt from."""
    request: dict[str, Any] = {}
    """What was asked for: data, length, seed, schedule and starting weights."""
    run: dict[str, Any] = {}
    """What it took: steps, seconds, device and library versions."""
    history: list[dict[str, float]] = []
    """The training and validation measures along the way."""


def weights_of(network: Network) -> dict[str, torch.Tensor]:
    return {name: value.cpu().contiguous() for name, value in network.state_dict().items()}


def save_model(folder: Path, network: Network, config: ModelConfig) -> None:
    # The config goes last, so that it never describes other weights.
    (folder / CONFIG).unlink(missing_ok=True)
    write_whole(folder / WEIGHTS, save(weights_of(network)))
    write_whole(folder / CONFIG, config.model_dump_json(indent=1) + "\n")


def read_config(folder: str | Path) -> ModelConfig:
    path = Path(folder).expanduser() / CONFIG
    if not path.is_file():
        raise SynthkitError(f"{folder} holds no model; give a folder that `synthkit train` wrote.")
    try:
        content = json.loads(path.read_bytes())
        newer = content["format_version"] > MODEL_FORMAT
    except (ValueError, KeyError, TypeError):
        raise SynthkitError(f"{path} is not a synthkit model's; choose another folder.") from None
    if newer:
        raise SynthkitError(f"{path} is from a newer synthkit; upgrade synthkit.")
    return validated(ModelConfig, content, str(path))


def load_model(folder: str | Path, device: str = "auto") -> Network:
    """The trained network of a model folder, ready to predict on `device`."""
    config, path = read_config(folder), Path(folder).expanduser() / WEIGHTS
    try:
        network = build(config.model, config.options)
        network.load_state_dict(load_file(path))
    except (FileNotFoundError, SafetensorError, RuntimeError, TypeError) as error:
        raise SynthkitError(
            f"{path} is missing, damaged or does not fit its {CONFIG}; train the model again."
        ) from error
    return place(network, choose_device(device)).eval()
