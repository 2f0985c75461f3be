"""Who is watching the work under way: where its progress goes, and what stops it.

Each call has its own watcher, in a context variable, so calls in several threads leave each other alone.
"""

import contextlib
import contextvars
import threading
from collections.abc import Callable
from concurrent.futures import CancelledError
from contextlib import AbstractContextManager
from dataclasses import dataclass

from manille.text.context import set_for_block

# Takes the share of a task that is done.
Report = Callable[[float], None]
# Opens a task, given its label.
Opener = Callable[[str], AbstractContextManager[Report]]


def unseen(label: str) -> AbstractContextManager[Report]:
    """Open a task whose progress nobody sees."""
    return contextlib.nullcontext(lambda share: None)


@dataclass(frozen=True)
class Watcher:
    """The caller of a long computation: how to show him its progress, and the events with which he stops it."""

    open_task: Opener | None = None  # None until a caller is watching
    stops: tuple[threading.Event, ...] = ()
    in_worker: bool = False


_NOBODY = Watcher()
_current = contextvars.ContextVar("watcher", default=_NOBODY)


def watcher() -> Watcher:
    """Whoever is watching the work under way."""
    return _current.get()


def watched_by(new: Watcher) -> AbstractContextManager[None]:
    return set_for_block(_current, new)


def task(label: str) -> AbstractContextManager[Report]:
    """Open a labelled stage of the work, which gives the function to report its progress to."""
    return (watcher().open_task or unseen)(label)


def stop_if_asked() -> None:
    """Raise if the caller has asked to stop: a worker gives its piece up, and any other thread is interrupted."""
    if any(stop.is_set() for stop in watcher().stops):
        raise CancelledError if watcher().in_worker else KeyboardInterrupt
