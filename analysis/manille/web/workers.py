"""Work that runs beside the server: only so much at a time, stopped when nobody waits for it, and its progress."""

import asyncio
import contextlib
import threading
from collections.abc import Awaitable, Callable, Iterator
from typing import TypeVar

import anyio
import anyio.to_thread

from manille.advice.running import models_for
from manille.engine.watch import Report, Watcher, unseen, watched_by
from manille.game.rules import Rules
from manille.kernels.compiling import COMPILING
from manille.text.errors import ManilleError
from manille.text.language import marked, say

Result = TypeVar("Result")

MOST_RUNNING, MOST_WAITING = 4, 16


class BusyError(ManilleError):
    """More analyses than the limit."""


class Workers:
    def __init__(self) -> None:
        self.closing = threading.Event()
        self._limiter, self._admitted = anyio.CapacityLimiter(MOST_RUNNING), 0
        self._fits: dict[object, float] = {}

    def status(self) -> dict[str, object]:
        """What a user may be waiting for, if it is a long job."""
        if shares := list(self._fits.values()):
            return {
                "label": say("Fitting the simulated players to these rules. That happens once."),
                "share": shares[0],
            }
        if COMPILING.is_set():
            return {"label": say("Compiling the simulator for this machine. That happens once.")}
        return {}

    @contextlib.contextmanager
    def _fit(self, label: str) -> Iterator[Report]:
        key = object()
        try:
            yield lambda share: self._fits.__setitem__(key, share)
        finally:
            self._fits.pop(key, None)

    def prepare(self, rules: Rules, at_a_score: bool) -> None:
        """Any fit that these rules need. It goes on when its page is left, since the next page would start it again."""
        with watched_by(Watcher(self._fit, (self.closing,), in_worker=True)):
            models = models_for(rules)
            models.club()
            models.styles(at_a_score)

    def run_inline(self, job: Callable[[], Result], *stops: threading.Event) -> Result:
        with watched_by(Watcher(unseen, (self.closing, *stops), in_worker=True)):
            return job()

    async def quick(self, job: Callable[[], Result]) -> Result:
        """A move or a page, which never waits for an analysis."""
        return await anyio.to_thread.run_sync(self.run_inline, job)

    async def analysis(self, job: Callable[[], Result], given_up: Callable[[], Awaitable[object]]) -> Result:
        """Raises `CancelledError` if `given_up` returns first."""
        if self._admitted >= MOST_RUNNING + MOST_WAITING:
            raise BusyError(marked("Too many analyses are under way. Try again in a moment."))
        stop, watch = threading.Event(), asyncio.ensure_future(given_up())
        watch.add_done_callback(lambda done: stop.set())
        self._admitted += 1
        try:
            return await anyio.to_thread.run_sync(self.run_inline, job, stop, limiter=self._limiter)
        finally:
            self._admitted -= 1
            watch.cancel()
