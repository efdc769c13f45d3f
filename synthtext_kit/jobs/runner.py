"""Running a job's tasks to the end: sharing them out, trying again, and showing progress."""

import re
import shutil
import uuid
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from synthtext_kit.core.errors import SynthkitError
from synthtext_kit.core.files import check_room
from synthtext_kit.core.pool import MAX_WORKERS, Pool, usable_cores
from synthtext_kit.core.progress import log, progress_bar
from synthtext_kit.jobs.cluster import Cluster, connect
from synthtext_kit.jobs.task import ATTEMPTS, Failure, Maker, Receipt, Run, Task, one_core
from synthtext_kit.store.folder import PRIVATE, sweep
from synthtext_kit.store.shards import Tally

LONG_RUN_TASKS = 32
SAMPLED_ITEMS = 32


@dataclass(frozen=True)
class Crew:
    """Who does the work: local processes or a Dask client, on share `part` of `parts`."""

    workers: int
    client: Any = None
    part: int | None = None
    parts: int = 1

    def share(self, tasks: list[Task]) -> list[Task]:
        return tasks[(self.part or 1) - 1 :: self.parts]

    def claim(self, job: str) -> tuple[int, str] | None:
        """The `part` argument of `claim`."""
        return None if self.part is None else (self.part, f"{self.parts}-{job[:16]}")


@contextmanager
def hire(workers: int | None, scheduler: str | None, part: str | None) -> Iterator[Crew]:
    """Check the options that all writing jobs share. A cluster must answer before work starts."""
    if workers is not None and not 1 <= workers <= MAX_WORKERS:
        raise SynthkitError(f"--workers is {workers}; it must be from 1 to {MAX_WORKERS}.")
    if workers is not None and scheduler:
        raise SynthkitError(
            "--workers is for this machine and --scheduler for a cluster; give one."
        )
    number, parts = None, 1
    if part is not None:
        match = re.fullmatch(r"\s*(\d{1,9})\s*/\s*(\d{1,9})\s*", part)
        number, parts = map(int, match.groups()) if match else (0, 0)
        if not 1 <= number <= parts:
            raise SynthkitError(f"--part is {part!r}; write it as 3/16, from 1/16 up to 16/16.")
    workers = workers or usable_cores()
    with connect(scheduler) if scheduler else ExitStack() as client:
        yield Crew(workers, client if scheduler else None, number, parts)


def desks(root: Path, view: str) -> Path:
    """Holds a folder, the desk, for each job on `view` that has not finished."""
    return root / PRIVATE / "work" / view


def clear_desks(root: Path, view: str, keep: Path | None = None) -> None:
    for desk in desks(root, view).glob("*"):
        if desk != keep:
            shutil.rmtree(desk, ignore_errors=True)


def check_space(root: Path, maker: Maker, tasks: list[Task], freed: int = 0) -> None:
    """Before a long run, make a few rows to see whether all of them will fit."""
    if len(tasks) < LONG_RUN_TASKS:
        return
    size, begun = 0, list[str]()
    with suppress(Exception):  # The run itself meets any fault again, and names its scene.
        for row in maker.rows(tasks[0], Tally(), begun.append):
            if len(begun) > SAMPLED_ITEMS:
                begun.pop()
                break
            size += len(row.image) + len(getattr(row, "mask", None) or b"")
    needed = size * sum(task.items for task in tasks) // max(len(begun), 1)
    check_room(root, needed, "make room, choose another disk or ask for less", freed)


def run_tasks(
    maker: Maker, tasks: list[Task], crew: Crew, *, out: Path, desk: Path, unit: str
) -> dict[str, Receipt]:
    """The receipt of each task, by its path. The caller holds the claim on these tasks."""
    if not tasks:
        return {}
    view, tokens = tasks[0].view, desk / f"runs-{crew.part or 'all'}"
    # Workers of a killed run may live on in a cluster. Without their token, they stop.
    for old in [tokens] if crew.part else desk.glob("runs-*"):
        shutil.rmtree(old, ignore_errors=True)
    token = tokens / uuid.uuid4().hex
    token.mkdir(parents=True)
    run = Run(maker, maker.ingredients(), out.absolute(), desk.absolute(), token.absolute())
    size = min(crew.workers, len(tasks))
    try:
        with (
            one_core(),
            closing(Cluster(run, crew.client) if crew.client else Pool(run, size)) as engine,
        ):
            # The long tasks go first, so that the workers end together.
            engine.submit(sorted(tasks, key=lambda task: -task.items))
            return _gather(run, engine, tasks, unit)
    except KeyboardInterrupt:
        log.info("Stopped. The same command goes on from here.")
        raise
    finally:
        shutil.rmtree(tokens, ignore_errors=True)
        if not crew.part:
            sweep(out / view)


def _gather(
    run: Run, engine: Pool[Task, Receipt | Failure] | Cluster, tasks: list[Task], unit: str
) -> dict[str, Receipt]:
    receipts: dict[str, Receipt] = {}
    shown: dict[str, int] = {}
    with progress_bar(tasks[0].view, sum(task.items for task in tasks), unit) as advance:

        def report(task: Task, done: int) -> None:
            advance(done - shown.get(task.path, 0))
            shown[task.path] = done

        while len(receipts) < len(tasks):
            task, outcome = engine.next_outcome(report)
            if isinstance(outcome, Receipt):
                receipts[task.path] = outcome
                report(task, task.items)
            else:
                engine.submit([_next_attempt(run, task, outcome)])
    return receipts


def _next_attempt(run: Run, task: Task, failure: Failure | None) -> Task:
    if failure is None:
        trace = run.trace(task)
        item = trace.read_text(encoding="utf-8") if trace.exists() else None
        failure = Failure("its worker died, perhaps for lack of memory", item)
    if failure.final:
        raise SynthkitError(failure.reason)
    reason = " ".join(failure.reason.split())
    if task.attempt == ATTEMPTS:
        place = f" at {failure.item}" if failure.item else ""
        raise SynthkitError(
            f"{task.path} failed {ATTEMPTS} times{place} ({reason}); the finished shards are "
            "kept, so fix the cause and run the same command again."
        )
    log.warning("Making %s again: %s.", task.path, reason)
    return task._replace(attempt=task.attempt + 1)
