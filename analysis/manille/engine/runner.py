"""Numbered pieces of work on a pool of threads."""

import collections
import contextlib
import itertools
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError, Executor, ThreadPoolExecutor
from contextlib import AbstractContextManager
from typing import Protocol, Self, TypeVar

import numpy as np

from manille.engine.estimate import MIN_DEALS

Piece = TypeVar("Piece")
Result = TypeVar("Result")

# `progress(label)` opens a task, and gives a function that takes the share of it done.
Progress = Callable[[str], AbstractContextManager[Callable[[float], None]]]


def silent(label: str) -> AbstractContextManager[Callable[[float], None]]:
    return contextlib.nullcontext(lambda share: None)


_worker = threading.local()
# glibc gives freed memory back to the system until it has seen a block this large. Without that, every
# chunk of deals would have its arrays' pages cleared again.
np.empty(1 << 24, np.uint8)


def stop_if_asked() -> None:
    """Slow work calls this often, so that an interrupt needn't wait for it."""
    if hasattr(_worker, "stop") and _worker.stop.is_set():
        raise CancelledError


def results_in_order(
    pool: Executor, work: Callable[[Piece], Result], pieces: Iterable[Piece], ahead: int
) -> Iterator[Result]:
    """The results in the pieces' order, with no more than `ahead` under way at a time."""
    waiting = iter(pieces)
    running = collections.deque(pool.submit(work, piece) for piece in itertools.islice(waiting, ahead))
    while running:
        result = running.popleft().result()
        running.extend(pool.submit(work, piece) for piece in itertools.islice(waiting, 1))
        yield result


@contextlib.contextmanager
def in_order(work: Callable[[Piece], Result], pieces: Iterable[Piece], threads: int) -> Iterator[Iterator[Result]]:
    """`results_in_order` from threads, which stop when the block is left."""
    if threads == 1 and hasattr(_worker, "stop"):
        # This is already some pool's thread, and nobody is waiting on it for an interrupt.
        yield map(work, pieces)
        return
    stop = threading.Event()
    pool = ThreadPoolExecutor(threads, initializer=setattr, initargs=(_worker, "stop", stop))
    try:
        yield results_in_order(pool, work, pieces, 2 * threads)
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
