import os
import shlex
import subprocess
import sys

import pytest
import typer.main

import synthtext_kit
from synthtext_kit.cli.app import app

COMMANDS = typer.main.get_command(app).commands


@pytest.mark.parametrize("name", COMMANDS)
def test_a_commands_help_has_an_example_that_it_accepts(synthkit, name):
    shown = " ".join(synthkit(name, "--help").out.split())
    assert f"Example: synthkit {name}" in shown
    words = shlex.split(COMMANDS[name].epilog.partition(" > ")[0])
    COMMANDS[name].make_context(name, words[3:])


def test_every_option_is_explained():
    assert not [(name, p.name) for name, c in COMMANDS.items() for p in c.params if not p.help]


def test_no_summary_is_cut_short(synthkit, monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    assert not [line for line in synthkit("--help").out.splitlines()[1:] if line.endswith("...")]


def test_the_version_is_printed(synthkit):
    assert synthkit("--version").out == f"synthkit {synthtext_kit.__version__}\n"


def test_help_loads_no_slow_library():
    command = [sys.executable, "-X", "importtime", "-m", "synthtext_kit", "--help"]
    lines = subprocess.run(command, capture_output=True, text=True, check=True).stderr.splitlines()
    loaded = {line.split("|")[-1].strip() for line in lines}
    assert "typer" in loaded
    assert not loaded & {"numpy", "cv2", "PIL", "pyarrow", "pydantic", "torch", "huggingface_hub"}


def test_output_is_utf_8_whatever_the_systems_code_page():
    command = [sys.executable, "-m", "synthtext_kit", "recipe"]
    run = subprocess.run(
        command, capture_output=True, env=os.environ | {"PYTHONIOENCODING": "cp1252"}
    )
    assert "×" in run.stdout.decode("utf-8")


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["info", "~no-such-user"], "home folder"),
        (["generate", "--n", "1", "--charset", "a\udce9"], "charset"),
    ],
)
def test_a_mistyped_argument_gets_one_sentence(synthkit, arguments, said):
    result = synthkit(*arguments)
    assert result.code == 1 and said in result.err
