"""Numbered pieces of work on a Dask cluster."""

import contextlib
import functools
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from manille.engine.runner import Piece, Result, results_in_order
from manille.storage.cache import package_digest
from manille.text.errors import SettingError

_SECONDS_TO_CONNECT = 10
# Enough for workers that join later, and few enough that an interrupt loses little.
_LEAST_AHEAD, _AHEAD_A_THREAD = 64, 4


@functools.cache
def _program() -> str:
    return package_digest("game", "kernels", "engine", "models", "advice", "surveys")


def _if_same_program(program: str, work: Callable[[Piece], Result], piece: Piece) -> Result:
    if program != _program():
        raise SettingError("A Dask worker has another version of manille than this one. Install the same on all.")
    return work(piece)


def _connect(address: str) -> Any:
    try:
        from distributed import Client
    except ImportError:
        raise SettingError("--scheduler needs Dask. In manille's folder, run: pip install '.[dask]'") from None
    try:
        return Client(address, timeout=_SECONDS_TO_CONNECT, set_as_default=False)
    except (OSError, ValueError) as error:
        raise SettingError("No Dask scheduler answers at {address}: {cause}", address=address, cause=error) from None


@contextlib.contextmanager
def on_cluster(
    work: Callable[[Piece], Result], pieces: Iterable[Piece], address: str, if_idle: Callable[[], None]
) -> Iterator[Iterator[Result]]:
    """As `in_order`. The scheduler gives a lost worker's pieces to another."""
    with _connect(address) as client:
        if not (threads := sum(client.nthreads().values())):
            if_idle()
        checked = functools.partial(_if_same_program, _program(), work)
        pool = client.get_executor(pure=False)
        yield results_in_order(pool, checked, pieces, max(_LEAST_AHEAD, _AHEAD_A_THREAD * threads))
