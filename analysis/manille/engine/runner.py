"""Numbered pieces of work on a pool of threads."""

import collections
import contextlib
import contextvars
import itertools
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor, wait
from typing import Protocol, Self, TypeVar

import numpy as np

from manille.engine.estimate import MIN_DEALS
from manille.engine.watch import Watcher, stop_if_asked, unseen, watched_by, watcher

Piece = TypeVar("Piece")
Result = TypeVar("Result")

# Windows lets Ctrl-C through only between waits, and a stop is looked at as often.
_SECONDS_A_WAIT = 0.05


# glibc gives freed memory back to the system until it has seen a block this large. Without that, every
# chunk of deals would have its arrays' pages cleared again.
np.empty(1 << 24, np.uint8)


def result_of(future: Future[Result], between_waits: Callable[[], None]) -> Result:
    between_waits()
    while not wait([future], _SECONDS_A_WAIT).done:
        between_waits()
    try:
        return future.result()
    except CancelledError:
        stop_if_asked()
        raise


def results_in_order(
    submit: Callable[[Piece], Future[Result]],
    pieces: Iterable[Piece],
    ahead: int,
    check: Callable[[], None] = lambda: None,
) -> Iterator[Result]:
    """The results in the pieces' order, with no more than `ahead` under way at a time. `check` runs between waits."""

    def check_or_stop() -> None:
        check()
        stop_if_asked()

    waiting = iter(pieces)
    running = collections.deque(map(submit, itertools.islice(waiting, ahead)))
    # The first piece is waited for even after a stop, so that there is a partial result. A slow one gives itself up.
    between_waits = check
    while running:
        result, between_waits = result_of(running.popleft(), between_waits), check_or_stop
        running.extend(map(submit, itertools.islice(waiting, 1)))
        yield result


@contextlib.contextmanager
def in_order(
    work: Callable[[Piece], Result], pieces: Iterable[Piece], threads: int, *, inline: bool = False
) -> Iterator[Iterator[Result]]:
    """`results_in_order` from threads, which stop when the block is left; or `inline`, from this one."""
    # On some pool's thread, nobody is waiting for an interrupt.
    if inline or (threads == 1 and watcher().in_worker):
        yield map(work, pieces)
        return
    stop, pool = threading.Event(), ThreadPoolExecutor(threads)
    with watched_by(Watcher(unseen, (*watcher().stops, stop), in_worker=True)):
        context = contextvars.copy_context()
    try:
        yield results_in_order(lambda piece: pool.submit(context.copy().run, work, piece), pieces, 2 * threads)
    finally:
        stop.set()
        pool.shutdown(cancel_futures=True)


class _Summable(Protocol):
    @property
    def deals(self) -> int: ...

    def __add__(self, other: Self) -> Self: ...


Total = TypeVar("Total", bound=_Summable)


def added_up(
    work: Callable[[Piece], Total],
    pieces: Iterable[Piece],
    threads: int,
    share_done: Callable[[Total], float],
    report: Callable[[float], None],
) -> tuple[Total, bool]:
    """The sum of the results until all is done, and True; after an interrupt, the sum so far and False."""
    total: Total | None = None
    try:
        with in_order(work, pieces, threads) as results:
            for result in results:
                total = result if total is None else total + result
                report(share := share_done(total))
                if share >= 1:
                    break
    except KeyboardInterrupt:
        if total is None or total.deals < MIN_DEALS:
            raise
        return total, False
    assert total is not None
    return total, True
