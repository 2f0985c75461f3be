"""Numbered pieces of work on this machine's cores.

A good part of a short analysis is Python, which threads can only take turns at. So a long survey or review gives all
its threads but one a process to hand their pieces to. Until those have started, and if they fail, the threads work by
themselves.
"""

import collections
import contextlib
import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterable, Iterator
from multiprocessing.connection import Connection, wait
from typing import Generic

from manille.engine.runner import SECONDS_A_WAIT, Piece, Result, in_order
from manille.engine.watch import stop_if_asked
from manille.text.numbers import check_threads


def _exit_with_parent(lifeline: Connection) -> None:
    """End this process once the parent has ended, even by a kill: the system then closes this silent pipe."""
    wait([lifeline])
    os._exit(1)


def _serve(work: Callable[[Piece], Result], pipe: Connection, lifeline: Connection) -> None:
    """In a worker process, answer each piece that comes down the pipe with its result."""
    # Ctrl-C reaches every process of a terminal, and only the parent should answer it.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_exit_with_parent, args=(lifeline,), daemon=True).start()
    # The parent does a failed piece again, and so meets the error himself.
    with contextlib.suppress(Exception), pipe:
        while True:
            pipe.send(work(pipe.recv()))


class _WorkerProcesses(Generic[Piece, Result]):
    """A pool of processes that threads hand their pieces of work to. One thread at a time works in this process.

    loky's own pool hangs as it ends its workers, on a machine with neither psutil nor `pgrep`.
    """

    def __init__(self, work: Callable[[Piece], Result], count: int) -> None:
        self._work, self._count, self._working_here = work, count, threading.Lock()
        self._lifeline, self._parents_end = multiprocessing.Pipe(duplex=False)
        self._processes: list[multiprocessing.Process] = []
        self._idle = collections.deque[Connection]()

    def _ask(self, pipe: Connection, piece: Piece) -> Result:
        """The piece's result from the worker at the end of this pipe, which is idle afterwards."""
        pipe.send(piece)
        while not pipe.poll(SECONDS_A_WAIT):
            stop_if_asked()
        result: Result = pipe.recv()
        self._idle.append(pipe)
        return result

    def _start_worker(self, piece: Piece) -> None:
        """Start a process, which takes no other work until it has loaded the kernels by repeating this piece."""
        # Unlike the standard library's, loky's processes don't run the user's script again.
        from loky.backend.process import LokyProcess

        def warm_up() -> None:
            with contextlib.suppress(EOFError, OSError):
                self._ask(ours, piece)

        ours, theirs = multiprocessing.Pipe()
        with theirs:
            (process := LokyProcess(target=_serve, args=(self._work, theirs, self._lifeline))).start()
        self._processes.append(process)
        threading.Thread(target=warm_up, daemon=True).start()

    def work(self, piece: Piece) -> Result:
        """The piece's result: from an idle worker if another thread is already working here, or else from this one."""
        if self._working_here.acquire(blocking=False):
            try:
                result = self._work(piece)
                # Only now are the kernels sure to be on disk.
                while len(self._processes) < self._count:
                    self._start_worker(piece)
                return result
            finally:
                self._working_here.release()
        # There may be no idle worker, or he may die.
        with contextlib.suppress(IndexError, EOFError, OSError):
            return self._ask(self._idle.pop(), piece)
        return self._work(piece)

    def close(self) -> None:
        """End the workers at once, whatever they are doing."""
        self._parents_end.close()
        for process in self._processes:
            process.terminate()
            process.join()


@contextlib.contextmanager
def in_processes(work: Callable[[Piece], Result], pieces: Iterable[Piece], threads: int) -> Iterator[Iterator[Result]]:
    """The results in the pieces' order, as `in_order` gives them, but from processes as well as threads."""
    threads = min(threads, check_threads(None))
    # A daemon process, such as a worker of the user's own pool, is not allowed to start another.
    processes = _WorkerProcesses(work, 0 if multiprocessing.current_process().daemon else threads - 1)
    with contextlib.closing(processes), in_order(processes.work, pieces, threads) as results:
        yield results
