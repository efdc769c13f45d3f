import json

import pytest
import torch
from torch import nn

from synthtext_kit import SynthkitError
from synthtext_kit.models import extra
from synthtext_kit.models.alexnet import ResponseNorm
from synthtext_kit.models.devices import choose_device
from synthtext_kit.models.folder import ModelConfig, load_model, save_model
from synthtext_kit.models.schedule import Schedule
from synthtext_kit.models.table import build, network_class


def layers(network, kind=nn.Conv2d | nn.Linear):
    return [layer for layer in network.modules() if isinstance(layer, kind)]


def test_lenet_has_the_published_layers_and_weights():
    found = layers(build("lenet"))
    shapes = [(20, 3, 5, 5), (50, 20, 5, 5), (500, 110450), (2, 500)]
    assert [layer.weight.shape for layer in found] == shapes
    assert found[1].weight.var().item() == pytest.approx(2 / (20 * 25 + 50 * 25), rel=0.05)
    assert not any(layer.bias.any() for layer in found)


def test_alexnet_has_the_published_layers_and_weights():
    found = layers(build("alexnet"))
    assert [layer.weight.shape for layer in found] == [
        *((96, 3, 11, 11), (256, 48, 5, 5), (384, 256, 3, 3), (384, 192, 3, 3), (256, 192, 3, 3)),
        *((4096, 9216), (4096, 4096), (2, 4096)),
    ]
    assert [layer.bias.mean().item() for layer in found] == [0, 1, 0, 1, 1, 1, 1, 0]
    deviations = [layer.weight[:96].std().item() for layer in found]
    assert deviations == pytest.approx([0.01] * 5 + [0.005] * 3, rel=0.05)


def test_response_norm_equals_torchs():
    features = torch.randn(2, 12, 5, 5) * 100
    wanted = nn.LocalResponseNorm(5, 1e-4, 0.75)(features)
    torch.testing.assert_close(ResponseNorm(12)(features), wanted)


def test_the_fixed_detector_is_the_one_that_the_scores_were_made_with():
    network = build("fixed")
    found = [(c.out_channels, c.stride[0], c.dilation[0]) for c in layers(network)]
    residual = [(64, 1, dilation) for dilation in (1, 2, 4, 1, 2, 4)]
    assert found == [(16, 2, 1), (32, 2, 1), (64, 2, 1), *residual, (1, 1, 1)]
    assert network.schedule == Schedule(3000, 16, 0.003)


def test_published_rates_decay_as_published():
    lenet, alexnet = network_class("lenet"), network_class("alexnet")
    assert lenet.schedule.at(1) == pytest.approx((1e-5 / 2**0.75, 0.9))
    rates = [alexnet.schedule.at(step / 225_000)[0] for step in (0, 49_999, 50_001, 224_999)]
    assert rates == pytest.approx([1e-4, 1e-4, 1e-5, 1e-8])
    assert alexnet.tuning_schedule.at(1)[0] == pytest.approx(1e-6 / 3.5**0.75)


def test_one_cycle_follows_torchs():
    optimiser = torch.optim.AdamW([nn.Parameter(torch.zeros(1))])
    cycle, ours = torch.optim.lr_scheduler.OneCycleLR(optimiser, 0.003, 1000), Schedule(1, 1, 0.003)
    for step in range(999):
        group = optimiser.param_groups[0]
        assert ours.at(step / 1000)[0] == pytest.approx(group["lr"], abs=2e-5)
        assert ours.at(step / 1000)[1] == pytest.approx(group["betas"][0], abs=1e-3)
        optimiser.step()
        cycle.step()


def test_compact_answers_the_same_for_a_negative_and_in_brighter_light():
    network, pixels = build("compact"), torch.rand(8, 3, 32, 32) * 200
    answers = network(pixels)
    assert answers.std(0).min() > 0.01
    for changed in (255 - pixels, pixels + 50):
        torch.testing.assert_close(network(changed), answers, atol=1e-3, rtol=0)


def test_sliding_compact_equals_running_it_on_each_window():
    network, pixels = build("compact").eval(), torch.rand(1, 3, 72, 88) * 255
    side, stride = network.side, network.stride
    windows = pixels[0].unfold(1, side, stride).unfold(2, side, stride).flatten(1, 2)
    wanted = network(windows.transpose(0, 1))
    torch.testing.assert_close(network.slide(pixels)[0].flatten(1).T, wanted)


@pytest.fixture
def folder(tmp_path):
    save_model(tmp_path, build("compact"), ModelConfig(model="compact", kind="windows"))
    return tmp_path


def test_a_saved_model_loads_with_its_options(tmp_path):
    network = build("compact", {"widths": [4] * 6}).eval()
    config = ModelConfig(model="compact", kind="windows", options=network.options)
    save_model(tmp_path, network, config)
    pixels = torch.rand(2, 3, network.side, network.side) * 255
    torch.testing.assert_close(load_model(tmp_path, "cpu")(pixels), network(pixels))


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("model.safetensors", "cut", "damaged"),
        ("config.json", "[]", "not a synthkit model"),
        ("config.json", {"format_version": 99}, "upgrade"),
        (
            "config.json",
            {"format_version": 1, "model": "os:exit", "kind": ""},
            "no model 'os:exit'",
        ),
        ("config.json", {"format_version": 1, "model": "dense", "kind": ""}, "does not fit"),
    ],
)
def test_a_broken_model_folder_is_named(folder, name, content, message):
    (folder / name).write_text(content if isinstance(content, str) else json.dumps(content))
    with pytest.raises(SynthkitError, match=message):
        load_model(folder)


def test_an_absent_device_is_refused_with_the_choices():
    with pytest.raises(SynthkitError, match=r"choose from .*cpu"):
        choose_device("cuda:99")


def test_the_check_for_the_train_extra_names_what_is_missing(monkeypatch):
    monkeypatch.setattr(extra, "find_spec", lambda name: None if name == "jinja2" else name)
    with pytest.raises(SynthkitError, match="jinja2"):
        extra.require_train_extra()
