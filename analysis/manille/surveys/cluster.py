"""Numbered pieces of work on a Dask cluster."""

import contextlib
import functools
import logging
import threading
import warnings
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError
from typing import Any

from manille.engine.runner import Piece, Result, results_in_order
from manille.storage.cache import code_digest
from manille.text.errors import ManilleError, SettingError
from manille.text.language import say
from manille.text.notices import notify

_SECONDS_TO_CONNECT = 10
# Enough for workers that join later, and few enough that an interrupt loses little.
_LEAST_AHEAD, _AHEAD_A_THREAD = 64, 4
# Every folder that the valuing of a hand imports from.
VALUING_CODE = ("display", "engine", "game", "kernels", "models", "notation", "search", "storage", "surveys", "text")
# Python 3.11's parser, which makes the digest, can fail if two threads use it at once.
_DIGESTING = threading.Lock()


def _if_same_program(program: str, work: Callable[[Piece], Result], piece: Piece) -> Result:
    """On a worker, do the piece, unless his code has another digest than the caller's `program`."""
    with _DIGESTING:
        own = code_digest(*VALUING_CODE)
    if own != program:
        raise SettingError("A Dask worker has another version of manille than this one. Install the same on all.")
    return work(piece)


def _connect(address: str) -> Any:
    """A Dask client of the scheduler at this address."""
    try:
        from distributed import Client
    except ImportError:
        raise SettingError("--scheduler needs Dask. In manille's folder, run: pip install '.[dask]'") from None
    try:
        return Client(address, timeout=_SECONDS_TO_CONNECT, set_as_default=False)
    except (OSError, ValueError) as error:
        raise SettingError("No Dask scheduler answers at {address}: {cause}", address=address, cause=error) from None


def _check_versions(client: Any) -> None:
    """Refuse a cluster that runs another version of Dask, which would only fail later, and obscurely."""
    versions = client.get_versions()
    own = versions["client"]["packages"]["distributed"]
    for node in (versions["scheduler"], *versions["workers"].values()):
        if (other := node["packages"]["distributed"]) != own:
            raise SettingError(
                "The cluster runs Dask {other}, and this machine {own}. Install the same on all.", other=other, own=own
            )


@contextlib.contextmanager
def _dask_kept_quiet() -> Iterator[None]:
    """Silence Dask's client, which logs a traceback for each piece that a lost scheduler takes with it."""
    with warnings.catch_warnings(), contextlib.ExitStack() as restore:
        warnings.filterwarnings("ignore", module="distributed")
        for logger in map(logging.getLogger, ("distributed", "distributed.client", "tornado.application")):
            restore.callback(logger.setLevel, logger.level)
            logger.setLevel(logging.CRITICAL)
        yield


@contextlib.contextmanager
def on_cluster(work: Callable[[Piece], Result], pieces: Iterable[Piece], address: str) -> Iterator[Iterator[Result]]:
    """The results in the pieces' order, from Dask's workers. The scheduler gives a lost worker's pieces to another."""
    client = _connect(address)
    from distributed import KilledWorker

    with _dask_kept_quiet(), client:
        _check_versions(client)

        def check_scheduler() -> None:
            if client.status != "running":
                raise ConnectionError

        try:
            if not (threads := sum(client.nthreads().values())):
                notify(say("Waiting for a Dask worker to join."))
            checked = functools.partial(_if_same_program, code_digest(*VALUING_CODE), work)
            submit = functools.partial(client.get_executor(pure=False).submit, checked)
            yield results_in_order(submit, pieces, max(_LEAST_AHEAD, _AHEAD_A_THREAD * threads), check_scheduler)
        except KilledWorker:
            raise SettingError(
                "Dask gave up after its workers kept dying, perhaps for lack of memory. "
                "The finished hands are kept: run the same survey to go on."
            ) from None
        except Exception as error:
            is_gone = client.status != "running" or isinstance(error, CancelledError)
            if isinstance(error, ManilleError) or not is_gone:
                raise
            raise SettingError(
                "The Dask scheduler at {address} is gone. The finished hands are kept: run the same survey to go on.",
                address=address,
            ) from None
