"""The threads on which pages and analyses are worked out, so that the server itself stays responsive."""

import asyncio
import contextlib
import threading
from collections.abc import Awaitable, Callable, Iterator
from typing import TypeVar

import anyio
import anyio.to_thread

from manille.engine.watch import Report, Watcher, unseen, watched_by
from manille.game.deal import DealState
from manille.game.question import Question
from manille.kernels.compiling import COMPILING
from manille.models.fitted import fit_beforehand
from manille.text.errors import ManilleError
from manille.text.language import marked, say

Result = TypeVar("Result")

MOST_RUNNING, MOST_WAITING = 4, 16


class BusyError(ManilleError):
    """The server refuses an analysis, because too many are running or waiting already."""


class JobRunner:
    """Runs the server's jobs on threads. It limits analyses, stops abandoned ones, and reports on long waits."""

    def __init__(self) -> None:
        self.closing = threading.Event()
        self._limiter, self._admitted = anyio.CapacityLimiter(MOST_RUNNING), 0
        self._fits: dict[object, float] = {}

    def status(self) -> dict[str, object]:
        """The model fit or the compile that is under way, if any, for the banner that explains a wait."""
        if shares := list(self._fits.values()):
            return {
                "label": say("Fitting the simulated players to these rules. That happens once."),
                "share": shares[0],
            }
        if COMPILING.is_set():
            return {"label": say("Compiling the simulator for this machine. That happens once.")}
        return {}

    @contextlib.contextmanager
    def _fit_progress(self, label: str) -> Iterator[Report]:
        """Keeps the progress of a fit where `status` finds it, for as long as the fit runs."""
        key = object()
        try:
            yield lambda share: self._fits.__setitem__(key, share)
        finally:
            self._fits.pop(key, None)

    def prepare(self, position: Question | DealState) -> None:
        """Fits the models that a position needs. That goes on if the user leaves, or the next page would start anew."""
        with watched_by(Watcher(self._fit_progress, (self.closing,), in_worker=True)):
            fit_beforehand([position])

    def to_the_end(self, *stops: threading.Event) -> contextlib.AbstractContextManager[None]:
        """Lets the block's work go on, even if the user leaves, until the server closes or one of `stops` is set."""
        return watched_by(Watcher(unseen, (self.closing, *stops), in_worker=True))

    def _run(self, job: Callable[[], Result], *stops: threading.Event) -> Result:
        with self.to_the_end(*stops):
            return job()

    async def quick(self, job: Callable[[], Result]) -> Result:
        """Runs a short job, such as a move or a page, which never queues behind analyses."""
        return await anyio.to_thread.run_sync(self._run, job)

    async def analysis(self, job: Callable[[], Result], given_up: Callable[[], Awaitable[object]]) -> Result:
        """Runs a slow job when its turn comes. If `given_up` returns first, the job stops with `CancelledError`."""
        if self._admitted >= MOST_RUNNING + MOST_WAITING:
            raise BusyError(marked("Too many analyses are under way. Try again in a moment."))
        stop, watch = threading.Event(), asyncio.ensure_future(given_up())
        watch.add_done_callback(lambda done: stop.set())
        self._admitted += 1
        try:
            return await anyio.to_thread.run_sync(self._run, job, stop, limiter=self._limiter)
        finally:
            self._admitted -= 1
            watch.cancel()
