"""Numbered pieces of work on this machine's cores.

A good part of a hand's time is Python, which threads can only take turns at. So a long survey gives all its threads but
one a process to hand their pieces to. Until those have started, and if they fail, the threads work by themselves.
"""

import contextlib
import multiprocessing.connection
import os
import signal
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Future
from typing import Generic

from manille.engine.runner import Piece, Result, in_order, result_of
from manille.engine.watch import stop_if_asked


def _exit_with_parent(pipe: multiprocessing.connection.Connection) -> None:
    """Nothing is ever sent on the pipe. The system closes it when the parent ends, even if it was killed."""
    multiprocessing.connection.wait([pipe])
    os._exit(1)


def _start_worker(pipe: multiprocessing.connection.Connection) -> None:
    # Ctrl-C reaches every process of a terminal, and only the parent should answer it.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_exit_with_parent, args=(pipe,), daemon=True).start()


class _WorkerProcesses(Generic[Piece, Result]):
    """A pool of processes that threads hand their pieces of work to. One thread at a time works in this process."""

    def __init__(self, work: Callable[[Piece], Result], count: int) -> None:
        from loky import ProcessPoolExecutor

        self._work, self._count, self._working_here = work, count, threading.Lock()
        workers_end, self._parents_end = multiprocessing.Pipe(duplex=False)
        # Unlike the standard library's, these don't run the user's script again.
        self.pool = ProcessPoolExecutor(count, initializer=_start_worker, initargs=(workers_end,))
        self._warm_ups: list[Future[Result]] = []

    def work(self, piece: Piece) -> Result:
        if self._working_here.acquire(blocking=False):
            try:
                result = self._work(piece)
                # The kernels are on disk by now. The workers repeat this piece to load them, and the result is dropped.
                self._warm_ups = self._warm_ups or [self.pool.submit(self._work, piece) for _ in range(self._count)]
                return result
            finally:
                self._working_here.release()
        if self._warm_ups and all(warm_up.done() for warm_up in self._warm_ups):
            with contextlib.suppress(BrokenExecutor):
                future: Future[Result] = self.pool.submit(self._work, piece)
                return result_of(future, stop_if_asked)
        return self._work(piece)


@contextlib.contextmanager
def in_processes(work: Callable[[Piece], Result], pieces: Iterable[Piece], threads: int) -> Iterator[Iterator[Result]]:
    """The results in the pieces' order, as `in_order` gives them, but from processes as well as threads."""
    with contextlib.ExitStack() as stack:
        # A daemon process, such as a worker of the user's own pool, is not allowed to start another.
        if threads > 1 and not multiprocessing.current_process().daemon:
            processes = _WorkerProcesses(work, threads - 1)
            stack.callback(processes.pool.shutdown, kill_workers=True)
            work = processes.work
        yield stack.enter_context(in_order(work, pieces, threads))
