"""Numbered pieces of work on a pool of threads."""

import collections
import contextlib
import itertools
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor
from contextlib import AbstractContextManager
from typing import Protocol, Self, TypeVar

from manille.game.settings import MIN_DEALS

Piece = TypeVar("Piece")
Result = TypeVar("Result")

# `progress(label)` opens a task, and gives a function that takes the share of it done.
Progress = Callable[[str], AbstractContextManager[Callable[[float], None]]]


def silent(label: str) -> AbstractContextManager[Callable[[float], None]]:
    return contextlib.nullcontext(lambda share: None)


_worker = threading.local()


def stop_if_asked() -> None:
    """Slow work calls this often, so that an interrupt needn't wait for it."""
    if hasattr(_worker, "stop") and _worker.stop.is_set():
        raise CancelledError


@contextlib.contextmanager
def in_order(work: Callable[[Piece], Result], pieces: Iterable[Piece], threads: int) -> Iterator[Iterator[Result]]:
    """The results in the pieces' order, whatever the threads, with only a few under way at a time."""
    waiting = iter(pieces)
    running: collections.deque[Future[Result]] = collections.deque()

    def results() -> Iterator[Result]:
        running.extend(pool.submit(work, piece) for piece in itertools.islice(waiting, 2 * threads))
        while running:
            result = running.popleft().result()
            running.extend(pool.submit(work, piece) for piece in itertools.islice(waiting, 1))
            yield result

    stop = threading.Event()
    pool = ThreadPoolExecutor(threads, initializer=setattr, initargs=(_worker, "stop", stop))
    try:
        yield results()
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
