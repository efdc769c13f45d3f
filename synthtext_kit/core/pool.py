"""Worker processes on this machine. A new worker loads this module first, so it imports little.

The standard pools do not serve: when one worker dies they hang or give up every task, their
workers outlive a killed parent, and spawned ones run the user's script again.
"""

import multiprocessing
import os
import pickle
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.connection import Connection, wait
from types import ModuleType
from typing import Any, Generic, TypeVar

Task = TypeVar("Task")
Outcome = TypeVar("Outcome")
# Windows waits on at most 63 pipes at once.
MAX_WORKERS = 60 if sys.platform == "win32" else 1024


def usable_cores() -> int:
    """OpenCV's count heeds both the CPU affinity and a container's quota."""
    from cv2 import getNumberOfCPUs

    return min(getNumberOfCPUs(), MAX_WORKERS)


def start_method() -> str:
    """A fork starts at once with the assets loaded, but is safe only on Linux with one thread."""
    return "fork" if sys.platform == "linux" and threading.active_count() == 1 else "spawn"


def _end_with_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent
    parent.join()
    os._exit(1)


def _serve(run: Callable[..., object] | bytes, pipe: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # On Ctrl-C the parent ends us.
    threading.Thread(target=_end_with_parent, daemon=True).start()
    work = pickle.loads(run) if isinstance(run, bytes) else run
    with suppress(EOFError, ConnectionError):
        while True:
            pipe.send(work(pipe.recv(), lambda _, done: pipe.send(done)))


class Pool(Generic[Task, Outcome]):
    """Calls `run(task, report)` in `size` processes, or in this one if one is enough.

    A task may `report` a count as it goes. Its outcome is never an int or None.
    """

    def __init__(
        self, run: Callable[[Task, Callable[[Task, int], None]], Outcome], size: int
    ) -> None:
        # A daemon may have no children.
        alone = size < 2 or multiprocessing.current_process().daemon
        self._run, self._size = run, 0 if alone else size
        self._waiting: deque[Task] = deque()
        self._workers: dict[Connection, Any] = {}
        self._busy: dict[Connection, Task] = {}

    def submit(self, tasks: list[Task]) -> None:
        """Put tasks ahead of those that wait."""
        self._waiting.extendleft(reversed(tasks))
        self._hand_out()

    def next_outcome(self, report: Callable[[Task, int], None]) -> tuple[Task, Outcome | None]:
        """Wait for a task to end. Its outcome is None if its worker died."""
        if not self._size:
            task = self._waiting.popleft()
            return task, self._run(task, report)
        while True:
            self._hand_out()
            # With a timeout, Ctrl-C gets through on Windows too.
            ready: list[Any] = wait(list(self._busy), 0.5)
            for pipe in ready:
                try:
                    message = pipe.recv()
                except (EOFError, ConnectionError):
                    self._stop(pipe)
                    message = None
                if not isinstance(message, int):
                    return self._busy.pop(pipe), message
                report(self._busy[pipe], message)

    def close(self) -> None:
        for worker in self._workers.values():
            worker.kill()
        for pipe in list(self._workers):
            self._stop(pipe)

    def _hand_out(self) -> None:
        while self._waiting and len(self._busy) < self._size:
            pipe = next((each for each in self._workers if each not in self._busy), None)
            pipe = pipe or self._start()
            self._busy[pipe] = self._waiting.popleft()
            with suppress(ConnectionError):  # A dead worker shows when its pipe is read.
                pipe.send(self._busy[pipe])

    def _start(self) -> Connection:
        method = start_method()
        context: Any = multiprocessing.get_context(method)
        ours, theirs = context.Pipe()
        run = self._run if method == "fork" else pickle.dumps(self._run)
        worker = context.Process(target=_serve, args=(run, theirs), daemon=True)
        # A spawned process imports its parent's main module, if it can find one. Ours need none.
        main, sys.modules["__main__"] = sys.modules["__main__"], ModuleType("__main__")
        try:
            worker.start()
        finally:
            sys.modules["__main__"] = main
        theirs.close()
        self._workers[ours] = worker
        return ours

    def _stop(self, pipe: Connection) -> None:
        worker = self._workers.pop(pipe)
        worker.kill()
        worker.join()
        pipe.close()
