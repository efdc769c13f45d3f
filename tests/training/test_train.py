import json
import subprocess
import sys
from collections import Counter
from dataclasses import replace
from functools import partial
from itertools import count

import numpy as np
import pytest
import torch
from safetensors.torch import load

from synthtext_kit import SynthkitError, evaluate, open_dataset, train
from synthtext_kit.core.geometry import box_quad
from synthtext_kit.core.labels import Annotations, Word
from synthtext_kit.formats import caffe_lmdb
from synthtext_kit.models.folder import read_config
from synthtext_kit.models.schedule import Schedule
from synthtext_kit.models.table import build, network_class
from synthtext_kit.store.shards import Tally
from synthtext_kit.training import loop
from synthtext_kit.training.data import training_data
from synthtext_kit.training.optimisers import Optimisers, _orthogonal
from synthtext_kit.training.patches import lmdb_data
from synthtext_kit.training.task import task_of
from synthtext_kit.training.train import fresh_network
from synthtext_kit.views.windows import WindowSettings, window_crops
from tests.stored import store
from tests.striped import striped_dataset, striped_scene

needs_cuda = pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a CUDA device")


def weights(folder):
    return (folder / "model.safetensors").read_bytes()


def quick(dataset, out, **options):
    usual = {"model": "compact", "steps": 6, "batch": 4, "device": "cpu"}
    return train(dataset, out=out, **usual | options)


@pytest.mark.parametrize(
    ("model", "metric", "least"),
    [("fixed", "pixel_f", 0.8), ("dense", "box_f", 0.7), ("compact", "window_f", 0.9)],
)
def test_the_model_learns(stripes, other_stripes, tmp_path, model, metric, least):
    quick(stripes, tmp_path, model=model, steps=60, batch=4)
    assert evaluate(tmp_path, other_stripes, device="cpu")["metrics"][metric] > least


@pytest.mark.parametrize(("model", "rate", "steps"), [("lenet", 1e-5, 6), ("alexnet", 1e-3, 22)])
def test_the_published_network_learns_a_batch(stripes, model, rate, steps):
    # At its published rate alexnet needs hundreds of steps, which the GPU test gives it.

    data = training_data(stripes, "scenes")
    network, task = fresh_network(model, data, 0, "cpu").eval(), task_of("windows")
    batch = task.load(network, data.rows[:4], data)(np.random.default_rng(0), 4, True)
    assert 0 < batch.truth.sum() < 4
    optimisers = Optimisers(network, replace(network.schedule, rate=rate))
    losses = [
        loop.train_step(network, task, batch, optimisers, 0)["loss"].item() for _ in range(steps)
    ]
    assert losses[-1] < min(0.3, losses[0] / 2)


@pytest.mark.gpu
@needs_cuda
@pytest.mark.parametrize(
    ("model", "memory"),
    [("dense", None), ("dense", 0.0005), ("compact", None), ("lenet", None), ("alexnet", None)],
)
def test_the_model_learns_on_cuda_and_runs_on_the_cpu(stripes, tmp_path, model, memory):
    train(stripes, model=model, steps=200, batch=32, memory=memory, out=tmp_path, device="cuda")
    on_gpu, on_cpu = (evaluate(tmp_path, stripes, device=d)["metrics"] for d in ("cuda", "cpu"))
    assert on_gpu["pixel_f"] > 0.7
    assert on_cpu["pixel_f"] == pytest.approx(on_gpu["pixel_f"], abs=0.03)


def test_steps_repeat_exactly_and_seeds_differ(stripes, tmp_path):
    first, again = quick(stripes, tmp_path / "a"), quick(stripes, tmp_path / "b")
    assert weights(first) == weights(again) != weights(quick(stripes, tmp_path / "c", seed=1))


def kill_at(monkeypatch, step):
    calls, real = count(), loop.train_step

    def dying(*arguments):
        if next(calls) == step:
            raise KeyboardInterrupt
        return real(*arguments)

    monkeypatch.setattr(loop, "train_step", dying)
    monkeypatch.setattr(loop, "CHECKPOINT_SECONDS", 0)
    return calls


@pytest.mark.parametrize("options", [{}, {"model": "fixed", "batch": 2}, {"memory": 0.0002}])
def test_a_killed_run_goes_on_to_the_same_weights(stripes, tmp_path, monkeypatch, options):
    unbroken = quick(stripes, tmp_path / "a", **options)
    calls = kill_at(monkeypatch, 4)
    with pytest.raises(KeyboardInterrupt):
        quick(stripes, tmp_path / "b", **options)
    with pytest.raises(SynthkitError, match="--overwrite"):
        quick(stripes, tmp_path / "b", seed=1, **options)
    assert weights(quick(stripes, tmp_path / "b", **options)) == weights(unbroken)
    assert next(calls) == 4 + 1 + 2
    assert {path.name for path in (tmp_path / "b").iterdir()} == {
        "config.json",
        "model.safetensors",
    }


@pytest.mark.gpu
@needs_cuda
def test_a_killed_run_goes_on_on_cuda(stripes, tmp_path, monkeypatch):
    calls = kill_at(monkeypatch, 4)
    with pytest.raises(KeyboardInterrupt):
        quick(stripes, tmp_path, device="cuda")
    quick(stripes, tmp_path, device="cuda")
    assert next(calls) == 4 + 1 + 2


def test_minutes_fit_the_whole_schedule_into_the_time(stripes, tmp_path, monkeypatch):
    # On this clock a step takes two seconds.
    now, shares = [0.0], []

    def step(network, task, batch, optimisers, done):
        now[0] += 2
        shares.append(done)
        return {"loss": torch.ones(())}

    monkeypatch.setattr(loop, "train_step", step)
    monkeypatch.setattr(loop, "time", type("Clock", (), {"monotonic": lambda: now[0]}))
    quick(stripes, tmp_path, steps=None, minutes=0.5)
    assert shares == pytest.approx([n / 15 for n in range(15)])


def test_a_finished_model_is_kept_unless_overwrite_is_given(stripes, tmp_path, monkeypatch):
    before = weights(quick(stripes, tmp_path))
    with pytest.raises(SynthkitError, match="--overwrite"):
        quick(stripes, tmp_path, seed=1)
    with monkeypatch.context() as patch:
        patch.setattr(loop, "train_step", None)
        assert weights(quick(stripes, tmp_path)) == before
    assert weights(quick(stripes, tmp_path, seed=1, overwrite=True)) != before


def test_weights_that_synthkit_did_not_write_are_kept(stripes, tmp_path):
    (tmp_path / "model.safetensors").write_bytes(b"mine")
    with pytest.raises(SynthkitError, match="another --out"):
        quick(stripes, tmp_path)
    assert weights(tmp_path) == b"mine"


def test_fine_tuning_starts_from_the_weights_and_remembers_their_data(
    stripes, other_stripes, tmp_path
):

    start = quick(stripes, tmp_path / "a")
    tuned = quick(other_stripes, tmp_path / "b", model=None, init=start, rate=1e-9, seed=5)
    first = "layers.2.0.weight"
    torch.testing.assert_close(load(weights(tuned))[first], load(weights(start))[first])
    assert evaluate(tuned, stripes)["scored_on"] == "held-out tenth"
    assert evaluate(start, other_stripes)["scored_on"] == "train split"
    with pytest.raises(SynthkitError, match="compact model, not dense"):
        quick(stripes, tmp_path / "c", model="dense", init=start)


def test_scoring_on_a_set_that_grew_after_the_training_warns(
    stripes, other_stripes, tmp_path, caplog
):
    model = quick(stripes, tmp_path / "model", model="fixed", steps=1)
    evaluate(model, other_stripes)
    assert not caplog.text
    evaluate(model, striped_dataset(tmp_path / "grown", 22))
    assert "train split of grown shares images with the training data" in caplog.text


@pytest.mark.parametrize("size", [(160, 120), (400, 20)], ids=["no text window", "no window"])
def test_words_too_small_for_a_window_get_pixel_scores_alone(stripes, tmp_path, size):
    labels = Annotations((Word("a", box_quad(2, 2, 8, 5)),))
    small = store(
        tmp_path / "d", "scenes", test=[replace(striped_scene(50, *size), annotations=labels)]
    )
    metrics = evaluate(quick(stripes, tmp_path / "model", steps=1), small)["metrics"]
    assert "pixel_f" in metrics and not [name for name in metrics if name.startswith("window")]


def test_the_folder_describes_the_model_without_a_local_path(stripes, tmp_path):
    text = (quick(stripes, tmp_path) / "config.json").read_text()
    config = json.loads(text)
    assert (config["model"], config["run"]["steps"]) == ("compact", 6)
    assert {"loss", "validation_loss", "validation_accuracy"} <= set(config["history"][-1])
    assert stripes.parent.name not in text


def test_a_caffe_lmdb_is_learnt_from_and_split_by_scene(stripes, tmp_path):
    settings = WindowSettings(size=32)
    rows = [row for s in open_dataset(stripes) for row in window_crops(s, settings, 0, Tally())]
    caffe_lmdb.write(rows, tmp_path / "lmdb/train")
    held = Counter(patch.scene for patch in lmdb_data(tmp_path / "lmdb").held_rows())
    assert len(held) == 2
    assert held.items() <= Counter(row.scene for row in rows).items()
    quick(tmp_path / "lmdb", tmp_path / "model", steps=60, batch=8)
    assert read_config(tmp_path / "model").history[-1]["validation_accuracy"] > 0.9


def test_biases_learn_at_twice_the_rate_under_the_published_solver():
    network = build("compact")
    for weight in network.parameters():
        weight.data.zero_()
        weight.grad = torch.ones_like(weight)
    Optimisers(network, network_class("lenet").schedule).step(0)
    moved = {(w.ndim == 1, round(w.flatten()[0].item() / 1e-5, 3)) for w in network.parameters()}
    assert moved == {(False, -1), (True, -2)}


@pytest.mark.parametrize("name", ["adamw", "sgd"])
def test_updates_equal_those_of_torchs_optimisers(name):
    ours, theirs = torch.nn.Linear(3, 2, bias=False), torch.nn.Linear(3, 2, bias=False)
    theirs.load_state_dict(ours.state_dict())
    ours.device = torch.device("cpu")
    optimisers = Optimisers(ours, Schedule(1, 1, 0.1, name, "inverse", weight_decay=0.3))
    oracle = torch.optim.AdamW if name == "adamw" else partial(torch.optim.SGD, momentum=0.9)
    optimiser = oracle(theirs.parameters(), lr=0.1, weight_decay=0.3)
    for gradient in torch.randn(3, 2, 3):
        ours.weight.grad, theirs.weight.grad = gradient, gradient.clone()
        optimisers.step(0)
        optimiser.step()
    torch.testing.assert_close(ours.weight, theirs.weight)


def test_restored_optimisers_keep_nothing_of_the_checkpoints_memory():
    network = build("compact")
    for weight in network.parameters():
        weight.grad = torch.ones_like(weight)
    first, second = (Optimisers(network, network.schedule) for _ in range(2))
    first.step(0)
    second.restore(saved := first.tensors())
    assert not {t.data_ptr() for t in saved.values()} & {
        t.data_ptr() for t in second.tensors().values()
    }


def test_training_does_not_load_torchs_compiler(stripes, tmp_path):
    script = (
        "import sys, synthtext_kit\n"
        "synthtext_kit.train(sys.argv[1], model='compact', steps=1, batch=2, device='cpu')\n"
        "sys.exit('torch._dynamo' in sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script, stripes], cwd=tmp_path, check=True)


@pytest.mark.parametrize("shape", [(2, 8, 40), (1, 40, 8)])
def test_muon_steps_are_near_the_orthogonal_factor(shape):
    matrices = torch.randn(shape, generator=torch.Generator().manual_seed(0))
    left, _, right = torch.linalg.svd(matrices, full_matrices=False)
    assert torch.linalg.matrix_norm(_orthogonal(matrices).float() - left @ right, 2).max() < 0.35


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--steps", 0], "--steps is 0"),
        (["--minutes", "nan"], "--minutes is nan"),
        (["--steps", 1, "--minutes", 1], "not both"),
        (["--model", "resnet"], "choose from dense"),
        (["--model", "compact", "--batch", 10**15], "lower --batch"),
        (["--init", "nowhere"], "holds no model"),
        (["--model", "compact", "--steps", 4, "--batch", 2, "--rate", 1e30], "no longer finite"),
    ],
)
def test_a_mistake_gets_one_sentence(synthkit, stripes, arguments, message):
    result = synthkit("train", stripes, *arguments)
    assert result.code == 1
    assert message in result.err.splitlines()[-1]


@pytest.mark.parametrize(
    ("code", "printed"),
    [
        ("from synthtext_kit.cli.app import main; sys.argv = ['', 'baseline']; main()", "Error: "),
        ("import synthtext_kit; synthtext_kit.detect", "synthtext_kit.core.errors.SynthkitError: "),
    ],
)
def test_without_torch_the_error_gives_the_install_command(code, printed):
    script = f"import sys; sys.modules['torch'] = None; {code}"
    error = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stderr
    assert error.splitlines()[-1].startswith(printed)
    assert 'pip install "synthtext-kit[train]"' in error


def test_training_on_the_stream_repeats_and_stores_no_data(synthkit, tmp_path, monkeypatch):
    monkeypatch.setattr("synthtext_kit.training.supply._FRESH_STEPS", 2)
    monkeypatch.setattr("synthtext_kit.training.pixel_task.PixelTask.validation_rows", 2)
    (tmp_path / "plain.toml").write_text(synthkit("recipe", "plain").out, "utf-8")
    for out, seed in (("a", 0), ("b", 0), ("c", 1)):
        options = ("--model", "fixed", "--steps", 5, "--batch", 2, "--device", "cpu")
        assert (
            synthkit("train", "plain.toml", "--stream", *options, "--seed", seed, "--out", out).code
            == 0
        )
    assert weights(tmp_path / "a") == weights(tmp_path / "b") != weights(tmp_path / "c")
    assert not list(tmp_path.rglob("*.parquet"))
