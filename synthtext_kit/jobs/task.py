"""The one function that makes shards, in this process, in a local worker or on a cluster."""

import errno
import re
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from itertools import chain, count
from pathlib import Path
from typing import NamedTuple, Protocol

import cv2
from pydantic import BaseModel, ValidationError
from threadpoolctl import ThreadpoolController

from synthtext_kit.core.errors import SynthkitError
from synthtext_kit.core.files import sync, write_whole
from synthtext_kit.core.manifest import Shard
from synthtext_kit.core.memory import keep_freed_memory
from synthtext_kit.core.samples import Row
from synthtext_kit.jobs.environment import difference
from synthtext_kit.store.shards import Tally, shard_path, write_shard

ATTEMPTS = 3
REPORT_SECONDS = 0.2
SHARD_BYTES = 400_000_000
"""Of images. A shard ends with the row that passes it, which keeps the file under 500 MB."""


class Task(NamedTuple):
    """One shard's worth of work: `items` scenes or words, cut from `source` if there is one."""

    view: str
    split: str
    number: int
    items: int
    source: Shard | None = None
    attempt: int = 1

    @property
    def path(self) -> str:
        return shard_path(self.view, self.split, self.number)


class Maker(Protocol):
    """Picklable, and cheap to pickle."""

    def ingredients(self) -> dict[str, str]:
        """The assets and libraries that this process would use."""

    def rows(self, task: Task, tally: Tally, begin: Callable[[str], None]) -> Iterator[Row]:
        """The task's rows. It calls `begin` with the id of each item before it works on it."""

    def unusable(self) -> dict[str, str]:
        """The user's files that this process has had to leave out, with the reasons."""


class Receipt(BaseModel, frozen=True, defer_build=True):
    """What a finished task wrote. With these, parts need no coordinator and resuming no shard."""

    shards: tuple[Shard, ...]
    unusable: dict[str, str] = {}


class Failure(NamedTuple):
    """Why a task gave no receipt, and in which item. Trying again is no use if it is `final`."""

    reason: str
    item: str | None = None
    final: bool = False


Report = Callable[[Task, int], None]
"""Is told now and then how many of a task's items are done."""


def task_path(shard: Shard) -> str:
    """The path of the task that made a shard, which may have been one of several pieces."""
    return re.sub(r"(?<=\d{5})\d{3}\.", ".", shard.path)


def receipt_path(desk: Path, task: Task) -> Path:
    return desk / "receipts" / f"{task.split}-{task.number}.json"


def read_receipt(desk: Path, task: Task) -> Receipt | None:
    try:
        return Receipt.model_validate_json(receipt_path(desk, task).read_bytes())
    except (FileNotFoundError, ValidationError):
        return None


_thread_pools = cache(ThreadpoolController)
"""Finding them walks every loaded library, which is too slow to do for each shard."""


@contextmanager
def one_core() -> Iterator[None]:
    """Make this process, and any forked from it, a good worker while the block lasts."""
    keep_freed_memory()
    threads = cv2.getNumThreads()
    cv2.setNumThreads(1)
    try:
        with _thread_pools().limit(limits=1):
            yield
    finally:
        cv2.setNumThreads(threads)


@dataclass(frozen=True)
class Run:
    """What the tasks of one run share.

    Shards go under `out` and receipts under `desk`. The folder `token` exists while the run
    lives: a worker that cannot see it stops, so none writes for a run that has gone.
    """

    maker: Maker
    ingredients: dict[str, str]
    out: Path
    desk: Path
    token: Path

    def trace(self, task: Task) -> Path:
        """Where a last attempt notes each item, so that even a crash can be traced to one."""
        return self.token / f"{task.split}-{task.number}"

    def __call__(self, task: Task, report: Report) -> Receipt | Failure:
        item, done, reported = None, 0, time.monotonic()

        def begin(name: str) -> None:
            nonlocal item, done, reported
            item = name
            if time.monotonic() - reported > REPORT_SECONDS:
                self._check_token()
                report(task, done)
                reported = time.monotonic()
            if task.attempt == ATTEMPTS:
                self.trace(task).write_text(name, encoding="utf-8")
            done += 1

        try:
            with one_core():
                return self._write(task, begin)
        except SynthkitError as error:
            return Failure(str(error), item, final=True)
        except Exception as error:
            if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT):
                full = "The disk is full; free some space, and the same command goes on from here."
                return Failure(full, item, final=True)
            return Failure(f"{type(error).__name__}: {error}", item)

    def _check_token(self) -> None:
        if not self.token.is_dir():
            raise SynthkitError(
                f"A worker cannot see {self.token}; put the dataset in a folder that all workers "
                "reach by the same path."
            )

    def _write(self, task: Task, begin: Callable[[str], None]) -> Receipt:
        self._check_token()
        if differs := difference(self.ingredients, self.maker.ingredients(), "on the worker"):
            raise SynthkitError(
                f"A worker does not match this run: {differs}; give all workers the same "
                "libraries and files."
            )
        tally = Tally()
        rows = self.maker.rows(task, tally, begin)
        ahead: list[Row] = []

        def piece() -> Iterator[Row]:
            size = 0
            for row in chain([ahead.pop()] if ahead else [], rows):
                if size > SHARD_BYTES and task.source:
                    ahead.append(row)
                    break
                size += len(row.image)
                yield row
            self._check_token()

        shards = []
        for number in count():
            # train-00007001 sorts between train-00007 and train-00008.
            path = task.path.replace(".", f"{number:03d}.") if number else task.path
            shards.append(write_shard(self.out, path, piece(), tally))
            sync(self.out / path)  # A resumed run trusts the receipt, and reads no shard.
            tally.counts.clear()
            tally.drops.clear()
            if not ahead:
                break
        receipt = Receipt(shards=tuple(shards), unusable=self.maker.unusable())
        write_whole(receipt_path(self.desk, task), receipt.model_dump_json())
        return receipt
