"""Numbered pieces of work on a pool of threads."""

import collections
import contextlib
import contextvars
import itertools
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor, wait
from contextlib import AbstractContextManager
from typing import TypeVar

import numpy as np

from manille.engine.watch import Watcher, stop_if_asked, task, unseen, watched_by, watcher

Piece = TypeVar("Piece")
Result = TypeVar("Result")
# A way to get the results of some work on each piece with so many threads, such as `in_order`.
Workers = Callable[[Callable[[Piece], Result], Iterable[Piece], int], AbstractContextManager[Iterator[Result]]]

# Windows lets Ctrl-C through only between waits, and a stop is looked at as often.
SECONDS_A_WAIT = 0.05
# So many are handed out ahead, so that the other threads still have work while one piece takes long.
_PIECES_A_THREAD = 4


# glibc gives freed memory back to the system until it has seen a block this large. Without that, every
# chunk of deals would have its arrays' pages cleared again.
np.empty(1 << 24, np.uint8)


def in_groups(items: Sequence[Piece], most: int, threads: int) -> list[Sequence[Piece]]:
    """Cut items into groups of at most so many. They get smaller towards the end, so all threads finish together."""
    groups, first = [], 0
    while left := len(items) - first:
        groups.append(items[first : first + min(max(left // (2 * threads), 1), most)])
        first += len(groups[-1])
    return groups


def result_of(future: Future[Result], between_waits: Callable[[], None]) -> Result:
    """Wait for a future's result, calling `between_waits` every few hundredths of a second."""
    between_waits()
    while not wait([future], SECONDS_A_WAIT).done:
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
    """Open the results of the work on each piece, in order: from threads that stop with the block, or `inline`."""
    # On some pool's thread, nobody is waiting for an interrupt.
    if inline or (threads == 1 and watcher().in_worker):
        yield map(work, pieces)
        return
    stop, pool = threading.Event(), ThreadPoolExecutor(threads)
    with watched_by(Watcher(unseen, (*watcher().stops, stop), in_worker=True)):
        context = contextvars.copy_context()
    try:
        ahead = _PIECES_A_THREAD * threads
        yield results_in_order(lambda piece: pool.submit(context.copy().run, work, piece), pieces, ahead)
    finally:
        stop.set()
        pool.shutdown(cancel_futures=True)


def keep_results(
    label: str,
    work: Callable[[Piece], Result],
    pieces: Sequence[Piece],
    threads: int,
    keep: Callable[[Result], object],
    workers: Workers[Piece, Result] = in_order,
    size: Callable[[Piece], int] | None = None,
) -> int:
    """Hand each piece's result to `keep`, in order and with a progress bar, and return how many were finished.

    The bar advances by each piece's `size`, if they differ. An interrupt ends the work early, and is raised again only
    if there is no partial result.
    """
    done, reached = 0, list(itertools.accumulate(map(size, pieces), initial=0)) if size else range(len(pieces) + 1)
    try:
        with task(label) as report, workers(work, pieces, threads) as results:
            for result in results:
                keep(result)
                done += 1
                report(reached[done] / reached[-1])
    except KeyboardInterrupt:
        if not done:
            raise
    return done


def all_results(label: str, work: Callable[[Piece], Result], pieces: Sequence[Piece], threads: int) -> list[Result]:
    """The results of the work on every piece, with a progress bar. An interrupt is raised, since a part is no use."""
    results: list[Result] = []
    if keep_results(label, work, pieces, threads, results.append) < len(pieces):
        raise KeyboardInterrupt
    return results
