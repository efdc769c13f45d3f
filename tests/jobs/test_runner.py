import os
import signal
import socket
import subprocess
import sys
import time

import psutil
import pytest

from synthtext_kit import SynthkitError, chars, windows, words
from synthtext_kit.store.claims import claim
from tests.generated import files, inject, make

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="needs fork and process groups")


def cut(root, **crew):
    """The rows that were made."""
    return sum(
        job.made
        for job in (
            windows(root, size=16, **crew),
            words(root, **crew),
            chars(root, size=8, **crew),
        )
    )


@pytest.fixture(scope="module")
def expected(tmp_path_factory):
    root = tmp_path_factory.mktemp("alone")
    make(root)
    cut(root, workers=1)
    return files(root)


@pytest.fixture(scope="module")
def scheduler():
    distributed = pytest.importorskip("distributed")
    local = dict.fromkeys(("dashboard_address", "worker_dashboard_address"), "127.0.0.1:0")
    with distributed.LocalCluster(
        n_workers=2, threads_per_worker=1, host="127.0.0.1", **local
    ) as cluster:
        ours = [psutil.Process(), *psutil.Process().children(recursive=True)]
        sockets = [each for process in ours for each in process.net_connections()]
        assert {each.laddr.ip for each in sockets if each.status == "LISTEN"} == {"127.0.0.1"}
        yield cluster.scheduler_address


def both(root, **crew):
    make(root, **crew)
    cut(root, **crew)
    return files(root)


@pytest.mark.parametrize("method", [pytest.param("fork", marks=linux_only), "spawn"])
def test_two_workers_give_the_same_bytes_though_one_dies(expected, tmp_path, monkeypatch, method):
    monkeypatch.setattr("synthtext_kit.core.pool.start_method", lambda: method)
    inject(monkeypatch, "death", tmp_path / "died")
    make(tmp_path / "d", workers=2)
    windows(tmp_path / "d", size=16, workers=2)
    cut(tmp_path / "d", workers=1)
    assert files(tmp_path / "d") == expected
    assert (tmp_path / "died").exists()


def test_a_scene_that_keeps_killing_its_worker_is_named(tmp_path, monkeypatch):
    inject(monkeypatch, "death")
    with pytest.raises(SynthkitError, match=r"3 times at train-00000009 \(its worker died"):
        make(tmp_path, workers=2)


def test_a_script_needs_no_main_guard_where_workers_are_spawned(tmp_path):
    (tmp_path / "script.py").write_text(
        "import threading, synthtext_kit\n"
        "threading.Thread(target=threading.Event().wait, daemon=True).start()\n"
        "print(synthtext_kit.generate(n=2, val=2, preset='plain', size='64x64', workers=2).rows)\n"
    )
    output = subprocess.check_output([sys.executable, "script.py"], cwd=tmp_path, text=True)
    assert output == "{'train': 2, 'validation': 2}\n"


def test_four_parts_leave_the_last_run_nothing_to_make(expected, tmp_path):
    make(tmp_path, seed=9, n=40)
    shares = [make(tmp_path, part=f"{part}/4", overwrite=True).made for part in (3, 1, 4, 2)]
    assert (sum(shares), make(tmp_path).made) == (21, 0)
    for part in range(1, 5):
        cut(tmp_path, workers=1, part=f"{part}/4")
    assert cut(tmp_path) == 0
    assert files(tmp_path) == expected


@pytest.mark.parametrize(
    ("first", "second", "allowed"),
    [
        (("scenes",), ("scenes",), False),
        (("scenes",), ("windows",), False),
        (("words",), ("windows",), True),
        (("scenes", (1, "run")), ("scenes",), False),
        (("scenes", (1, "run")), ("scenes", (1, "run")), False),
        (("scenes", (1, "run")), ("scenes", (2, "other")), False),
        (("scenes", (1, "run")), ("scenes", (2, "run")), True),
    ],
)
def test_only_writers_of_different_shards_run_side_by_side(
    tmp_path, monkeypatch, first, second, allowed
):
    monkeypatch.setattr("synthtext_kit.store.claims.PATIENCE_SECONDS", 0)

    def admitted():
        try:
            with claim(tmp_path, *second):
                return True
        except SynthkitError:
            return False

    with claim(tmp_path, *first):
        assert admitted() == allowed
    assert admitted()


@linux_only
@pytest.mark.parametrize("interrupt", [True, False], ids=["ctrl-c", "kill"])
def test_a_live_run_refuses_a_second_and_leaves_no_process_when_stopped(tmp_path, interrupt):
    options = "generate d --n 7000 --preset plain --size 160x120 --workers 2"
    run = psutil.Popen(
        [sys.executable, "-m", "synthtext_kit", *options.split()],
        cwd=tmp_path,
        stderr=subprocess.PIPE,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    try:
        while not any(tmp_path.glob("d/scenes/*.parquet")):
            assert run.poll() is None
            time.sleep(0.02)
        workers = run.children()
        os.killpg(run.pid, signal.SIGSTOP)
        with pytest.raises(SynthkitError, match="Another run"):
            make(tmp_path / "d")
        os.killpg(run.pid, signal.SIGCONT)
        os.killpg(run.pid, signal.SIGINT) if interrupt else run.kill()
        # The workers hold standard error open, so it ends only when they all have.
        errors = run.communicate(timeout=30)[1]
    finally:
        if run.poll() is None:
            os.killpg(run.pid, signal.SIGKILL)
    assert len(workers) == 2
    assert run.returncode == (130 if interrupt else -signal.SIGKILL)
    assert b"Traceback" not in errors


@pytest.mark.parametrize("scheme", ["tcp", "nonsense"])
def test_an_address_with_no_scheduler_is_named_before_anything_is_written(
    tmp_path, monkeypatch, scheme
):
    pytest.importorskip("distributed")
    monkeypatch.setattr("synthtext_kit.jobs.cluster.CONNECT_SECONDS", 0.2)
    with socket.socket() as deaf, pytest.raises(SynthkitError, match="No Dask scheduler answers"):
        deaf.bind(("127.0.0.1", 0))
        make(tmp_path, workers=None, scheduler=f"{scheme}://127.0.0.1:{deaf.getsockname()[1]}")
    assert not any(tmp_path.iterdir())


def test_a_cluster_gives_the_same_bytes(expected, scheduler, tmp_path):
    assert both(tmp_path, workers=None, scheduler=scheduler) == expected


def test_a_cluster_that_loses_a_worker_gives_the_same_bytes(
    expected, scheduler, tmp_path, monkeypatch
):
    inject(monkeypatch, "death", tmp_path / "died")
    assert both(tmp_path / "d", workers=None, scheduler=scheduler) == expected
    assert (tmp_path / "died").exists()


def test_a_shard_that_keeps_failing_on_a_cluster_names_its_scene(scheduler, tmp_path, monkeypatch):
    inject(monkeypatch, "bug")
    with pytest.raises(SynthkitError, match="3 times at train-00000009"):
        make(tmp_path, workers=None, scheduler=scheduler)


def test_a_cluster_worker_with_another_library_is_named(scheduler, tmp_path, monkeypatch):
    inject(monkeypatch, "library")
    with pytest.raises(SynthkitError, match=r"numpy was .* and is on the worker 0\.1"):
        make(tmp_path, workers=None, scheduler=scheduler)
