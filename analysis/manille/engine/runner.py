"""Numbered pieces of work on a pool of threads."""

import collections
import contextlib
import itertools
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import AbstractContextManager
from typing import TypeVar

Piece = TypeVar("Piece")
Result = TypeVar("Result")

# `progress(label)` opens a task, and gives a function that takes the share of it done.
Progress = Callable[[str], AbstractContextManager[Callable[[float], None]]]


def silent(label: str) -> AbstractContextManager[Callable[[float], None]]:
    return contextlib.nullcontext(lambda share: None)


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

    pool = ThreadPoolExecutor(threads)
    try:
        yield results()
    finally:
        pool.shutdown(cancel_futures=True)
