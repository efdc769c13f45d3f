"""Keeps decoded rows at hand: all of them if they fit, or else one part after another."""

import math
from concurrent.futures import Future, ThreadPoolExecutor
from statistics import fmean

import torch

from synthtext_kit.core.errors import SynthkitError
from synthtext_kit.core.seeding import Draws
from synthtext_kit.models.network import Network
from synthtext_kit.training.data import Data
from synthtext_kit.training.task import Feed, Task

HOST_MEMORY = 4 << 30
"""Fixed, because a run must not depend on how much memory happens to be free."""
_PART_ROWS = 200_000
_FRESH_STEPS = 100


def default_memory(device: torch.device) -> int:
    """The bytes that decoded rows may take."""
    return torch.cuda.mem_get_info(device)[0] // 2 if device.type == "cuda" else HOST_MEMORY


class Supply:
    """`at(step)` is the feed for a step. The next part is decoded while one is in use.

    On the CPU the part follows from the step alone, so runs repeat. A GPU does not wait: it goes
    on with the part that it has until the next is ready.
    """

    def __init__(
        self, task: Task, network: Network, data: Data, batch: int, seed: int, memory: int
    ) -> None:
        self._task, self._network, self._data, self._seed = task, network, data, seed
        count = len(data.rows)
        sample = data.rows[:4] if data.endless else data.rows[:: math.ceil(count / 16)]
        # Rows are held encoded while they are loaded, and a large photo's file is the larger.
        row_bytes = max(
            fmean(task.row_bytes(network, row, data) for row in sample),
            fmean(len(getattr(row, "image", b"")) for row in sample),
        )
        self._whole = count * row_bytes <= memory and not data.endless
        # Two parts are held at once.
        rows = min(max(2, int(memory / 2 / row_bytes)), _PART_ROWS)
        if data.endless:
            rows = min(rows, math.ceil(_FRESH_STEPS * batch / task.draws_per_row))
        self._parts = math.ceil(count / rows)
        self._rows = rows
        self._steps = math.ceil(rows * task.draws_per_row / batch)
        self._loader = ThreadPoolExecutor(1)
        self._coming: Future[Feed] | None = None
        self._feed: Feed | None = None
        self._turn = self._until = 0

    def _runs(self, turn: int) -> list[slice]:
        count = len(self._data.rows)
        if self._data.endless:
            return [slice(turn * self._rows, (turn + 1) * self._rows)]
        # Runs of neighbours are quick to read, and many runs make a fair mix of a sorted set.
        run = max(1, self._rows // 32)
        epoch, part = divmod(turn, self._parts)
        runs = Draws(self._seed, "parts", epoch).generator().permutation(math.ceil(count / run))
        starts = sorted((runs[part :: self._parts] * run).tolist())
        return [slice(start, start + run) for start in starts]

    def _load(self, turn: int) -> Feed:
        data = self._data
        if self._whole:
            if not (rows := list(data.training_rows())):
                raise SynthkitError(f"{data.name} has too few rows to train on; use more scenes.")
            return self._task.load(self._network, rows, data)
        rows = [row for run in self._runs(turn) for row in data.rows[run] if not data.is_held(row)]
        return self._task.load(self._network, rows, data) if rows else self._load(turn + 1)

    def at(self, step: int) -> Feed:
        if self._feed is None:
            self._turn = step // self._steps
            self._feed = self._load(self._turn)
        elif self._coming is None or step < self._until:
            return self._feed
        elif self._network.device.type == "cpu" or self._coming.done():
            self._feed, self._turn = self._coming.result(), self._turn + 1
        else:
            return self._feed
        if not self._whole:
            self._until = (step // self._steps + 1) * self._steps
            self._coming = self._loader.submit(self._load, self._turn + 1)
        return self._feed

    def close(self) -> None:
        self._loader.shutdown(wait=False, cancel_futures=True)
