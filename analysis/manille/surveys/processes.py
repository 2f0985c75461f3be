"""Numbered pieces of work on this machine's cores.

A quarter of a hand's time is Python, which threads can only take turns at. So a long survey gives all its threads but
one a process to hand their pieces to. Until those have started, and if they fail, the threads work by themselves.
"""

import contextlib
import multiprocessing
import signal
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Future
from typing import Generic

from manille.engine.runner import Piece, Result, in_order, result_of
from manille.engine.watch import stop_if_asked


class _Processes(Generic[Piece, Result]):
    def __init__(self, work: Callable[[Piece], Result], count: int) -> None:
        from loky import ProcessPoolExecutor

        self._work, self._count, self._here = work, count, threading.Lock()
        # Unlike the standard library's, these don't run the user's script again. Ctrl-C is this process's to answer.
        self.pool = ProcessPoolExecutor(count, initializer=signal.signal, initargs=(signal.SIGINT, signal.SIG_IGN))
        self._trials: list[Future[Result]] = []

    def work(self, piece: Piece) -> Result:
        if self._here.acquire(blocking=False):
            try:
                result = self._work(piece)
                # Only now is all that they need compiled. The same piece again has them load it.
                self._trials = self._trials or [self.pool.submit(self._work, piece) for _ in range(self._count)]
                return result
            finally:
                self._here.release()
        if self._trials and all(trial.done() for trial in self._trials):
            with contextlib.suppress(BrokenExecutor):
                future: Future[Result] = self.pool.submit(self._work, piece)
                return result_of(future, stop_if_asked)
        return self._work(piece)


@contextlib.contextmanager
def in_processes(work: Callable[[Piece], Result], pieces: Iterable[Piece], threads: int) -> Iterator[Iterator[Result]]:
    """As `in_order`."""
    with contextlib.ExitStack() as stack:
        # A worker of the user's own pool may start no process.
        if threads > 1 and not multiprocessing.current_process().daemon:
            processes = _Processes(work, threads - 1)
            stack.callback(processes.pool.shutdown, kill_workers=True)
            work = processes.work
        yield stack.enter_context(in_order(work, pieces, threads))
