"""Noticing that the Hub has gone away in the middle of a transfer.

Left alone, `huggingface_hub` gives each file its own round of retries, one file after another.
"""

import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from time import monotonic

from huggingface_hub import HfApi, get_session
from huggingface_hub.utils import httpx

SILENCE_SECONDS = 18.0
"""The library sleeps up to 8 s between tries, so a silent Hub is reported within 26 s."""
_PROBES = 5
_LOOKS = 100


class _Watch:
    """Any answer, even a refusal, shows that the Hub is there."""

    def __init__(self, repo: str) -> None:
        self.repo, self.over = repo, threading.Event()
        self.heard = self.probed = monotonic()
        self.client = self._hooked()

    def _hooked(self) -> httpx.Client:
        client = get_session()
        client.event_hooks["request"].append(self.before_request)
        client.event_hooks["response"].append(self.after_response)
        return client

    def left(self) -> float:
        return self.heard + SILENCE_SECONDS - monotonic()

    def before_request(self, request: httpx.Request) -> None:
        if (left := self.left()) <= 0:
            raise httpx.TransportError("no answer")  # A kind that the library does not retry.
        given = request.extensions["timeout"]
        limits = {step: min(seconds or left, left) for step, seconds in given.items()}
        if "/commit/" in request.url.path:
            limits["read"] = given["read"]  # The Hub may work on a large commit for a minute.
        request.extensions["timeout"] = limits

    def after_response(self, _: httpx.Response) -> None:
        self.heard = monotonic()

    def _probe(self) -> None:
        with suppress(Exception):
            HfApi().dataset_info(self.repo, expand=["sha"])

    def run(self) -> None:
        while not self.over.wait(SILENCE_SECONDS / _LOOKS):
            # The library replaces its client after a refused connection.
            if get_session() is not self.client:
                self.client = self._hooked()
            if self.left() <= 0:
                # Xet's connections pass no hook, and no public call stops them. Imported here, so
                # that a release without this one only leaves Xet to its own time limits.
                from huggingface_hub.utils._xet import abort_xet_session

                abort_xet_session()
            elif monotonic() - max(self.heard, self.probed) > SILENCE_SECONDS / _PROBES:
                self.probed = monotonic()
                threading.Thread(target=self._probe, daemon=True).start()


@contextmanager
def watching(repo: str) -> Iterator[None]:
    """Around a transfer: ask the Hub when it is quiet, and fail if it stays silent."""
    watch = _Watch(repo)
    thread = threading.Thread(target=watch.run, daemon=True)
    thread.start()
    try:
        yield
    except BaseException as error:
        if watch.left() <= 0:
            raise httpx.TransportError("no answer") from error
        raise
    finally:
        watch.over.set()
        thread.join()
        watch.client.event_hooks["request"].remove(watch.before_request)
        watch.client.event_hooks["response"].remove(watch.after_response)
