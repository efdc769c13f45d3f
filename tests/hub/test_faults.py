import subprocess
import sys
import threading

import pytest
from huggingface_hub import close_session, constants, get_session

from synthtext_kit import publish
from synthtext_kit.store import hub as calls
from synthtext_kit.store import hub_watch
from tests.hub.routes import Refusal
from tests.hub.samples import REPO, URL, loaded, put_scenes, refusal
from tests.hub.stand_in import NARROW_TOKEN, READ_TOKEN, WRITE_TOKEN

ROUTES = ["whoami", "info", "validate", "create", "tree", "preupload", "batch", "put", "commit"]
LIMITED = Refusal(429, "Too many requests", headers={"Retry-After": "17"})
BROKEN = Refusal(500, "Internal error")


def assert_published_once(hub, data):
    repo = hub.repos[REPO]
    assert len(repo.commits) == 2
    for shard in data.glob("scenes/*.parquet"):
        assert repo.read(f"scenes/{shard.name}") == shard.read_bytes()


@pytest.mark.parametrize("route", ROUTES)
def test_it_goes_on_after_a_429_a_500_and_a_dropped_connection(hub, data, synthkit, route):
    hub.fail(route, "drop", LIMITED, BROKEN)
    result = synthkit("publish")
    assert result.code == 0 and not hub.faults[route]
    assert len(hub.waits) == 3 and max(hub.waits) in (17, 18)
    assert_published_once(hub, data)


def test_a_shard_in_parts_survives_a_dropped_part(hub, data):
    hub.part_size = 3000
    hub.fail("put", None, "drop")
    publish(data)
    assert any(request.startswith("POST /storage") for request in hub.requests)
    assert_published_once(hub, data)


def test_an_upload_goes_on_after_the_library_closes_its_client_under_a_thread(hub, data):
    # It does so when another thread cannot connect.
    def close_once(request):
        if request.method == "PUT" and not closed:
            closed.append(request)
            close_session()
            client.get(hub.url)

    closed, client = [], get_session()
    client.event_hooks["request"].append(close_once)
    publish(data)
    assert closed
    assert_published_once(hub, data)


@pytest.mark.parametrize("route", ["create", "commit"])
def test_a_lost_answer_does_nothing_twice(hub, data, route):
    hub.fail(route, "lose the answer")
    assert publish(data).changed
    assert_published_once(hub, data)


def test_an_edit_on_the_hub_during_the_upload_is_not_overwritten(hub, data):
    publish(data)
    repo = hub.repos[REPO]
    hub.fail("commit", lambda: repo.write({"README.md": repo.read("README.md") + b"\nCite us.\n"}))
    publish(put_scenes(data, n=6))
    assert b"Cite us." in repo.read("README.md") and "scenes/train-00002.parquet" in repo.files


@pytest.mark.parametrize(
    ("route", "fault", "words"),
    [
        ("put", "drop", "cannot be reached"),
        ("put", BROKEN, "status 500"),
        ("commit", BROKEN, "status 500"),
        ("commit", LIMITED, "again in 17 s"),
        ("commit", Refusal(400, f"No good: {WRITE_TOKEN}"), "No good: the token"),
    ],
)
def test_a_lasting_fault_leaves_the_old_dataset_and_the_same_command_goes_on(
    hub, data, synthkit, route, fault, words
):
    publish(data)
    head = hub.repos[REPO].head
    hub.fail(route, *[None] * (route == "put"), *[fault] * 50)
    put_scenes(data, seed=1)
    assert words in refusal(synthkit("publish"))
    assert hub.repos[REPO].head == head
    hub.fail(route)
    assert synthkit("publish").code == 0
    assert len(hub.uploaded) == len(set(hub.uploaded))
    assert loaded(REPO, "scenes") == loaded(data, "scenes")


def test_a_killed_run_goes_on_and_its_log_holds_no_signed_address(hub, data):
    hub.fail("put", BROKEN)
    hub.fail("validate", None, None, lambda: process.kill())
    command = [sys.executable, "-m", "synthtext_kit", "publish", data]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        notes = process.stderr.read()
    assert process.returncode and "Retrying" in notes and "Signature" not in notes
    assert len(hub.uploaded) == 3 and set(hub.repos[REPO].files) == {".gitattributes"}
    publish(data)
    assert len(hub.uploaded) == 4  # The preview.
    assert_published_once(hub, data)


def test_an_hour_long_limit_is_reported_not_waited_for(hub, data, synthkit):
    hub.fail("commit", Refusal(429, "Too many commits", headers={"Retry-After": "3600"}))
    assert "again in 3600 s" in refusal(synthkit("publish"))
    assert hub.waits == []


@pytest.mark.parametrize(
    ("token", "words"),
    [
        ("", "not logged in"),
        ("hf_madeUpStale", "does not accept your token"),
        (READ_TOKEN, "read-only"),
        (NARROW_TOKEN, "check its permissions"),
    ],
)
def test_a_token_that_cannot_write_gets_one_sentence(
    hub, data, synthkit, monkeypatch, token, words
):
    monkeypatch.setenv("HF_TOKEN", token)
    result = synthkit("publish")
    assert words in refusal(result) and "hf_madeUp" not in result.err
    assert not hub.repos


@pytest.mark.parametrize("command", [["publish"], ["preview", URL]])
def test_no_network_is_reported_after_short_waits(hub, data, synthkit, unplug, command):
    unplug()
    assert "cannot be reached" in refusal(synthkit(*command))
    assert sum(hub.waits) + calls.ANSWER_SECONDS < 30


def test_a_hub_that_never_answers_is_asked_once(hub, data, synthkit, monkeypatch):
    monkeypatch.setattr(calls, "ANSWER_SECONDS", 0.3)
    hub.fail("whoami", "hang")
    assert "cannot be reached" in refusal(synthkit("publish"))
    assert hub.waits == []


def test_an_upload_that_stalls_is_sent_again_while_the_hub_answers(hub, data, monkeypatch):
    monkeypatch.setattr(hub_watch, "SILENCE_SECONDS", 2)
    hub.fail("put", "hang")
    publish(data)
    assert_published_once(hub, data)


def test_a_commit_that_stalls_is_reported(hub, data, synthkit, monkeypatch):
    monkeypatch.setattr(calls, "STALL_SECONDS", 1)
    hub.fail("commit", "hang")
    assert "cannot be reached" in refusal(synthkit("publish"))


def test_a_hub_that_vanishes_in_mid_upload_is_not_tried_for_each_shard(
    hub, data, synthkit, monkeypatch
):
    def vanish():
        for route in ("put", "info"):
            hub.fail(route, *["hang"] * 200)

    monkeypatch.setattr(hub_watch, "SILENCE_SECONDS", 1)
    hub.fail("batch", vanish)
    put_scenes(data, n=24)
    assert "cannot be reached" in refusal(synthkit("publish"))
    assert 0 < sum(request.startswith("PUT") for request in hub.requests) < 12


def test_offline_mode_is_named(hub, data, synthkit, monkeypatch):
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
    assert "HF_HUB_OFFLINE" in refusal(synthkit("publish"))


def test_a_silent_hub_also_stops_xet(hub, monkeypatch):
    stopped = threading.Event()
    monkeypatch.setattr(hub_watch, "SILENCE_SECONDS", 0)
    monkeypatch.setattr("huggingface_hub.utils._xet.abort_xet_session", stopped.set)
    with hub_watch.watching(REPO):
        assert stopped.wait(5)
