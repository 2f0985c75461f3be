"""Progress bars and notices, on standard error."""

from __future__ import annotations

import contextlib
import functools
import sys
import threading
from collections.abc import Iterator
from typing import TYPE_CHECKING

from manille.engine.watch import Report, Watcher, watched_by, watcher
from manille.text.errors import SettingError
from manille.text.notices import listening

if TYPE_CHECKING:
    from rich.console import Console


def error_console() -> Console:
    """A rich console on standard error, which prints text just as it is."""
    from rich.console import Console

    # Jupyter sets FORCE_COLOR, which would pass for a terminal and fill the cell with frames of the bar.
    return Console(
        stderr=True,
        force_terminal=sys.stderr.isatty(),
        force_jupyter=False,
        markup=False,
        highlight=False,
        soft_wrap=True,
    )


def print_notice(text: str) -> None:
    error_console().print(text)


@contextlib.contextmanager
def bar(label: str) -> Iterator[Report]:
    """Opens a progress bar, and yields the function that moves it. It shows only in a terminal, and leaves no trace."""
    if not sys.stderr.isatty():
        yield lambda share: None
        return
    from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeRemainingColumn

    columns = TextColumn(label), BarColumn(), TaskProgressColumn(), TimeRemainingColumn()
    with Progress(*columns, console=error_console(), transient=True, redirect_stdout=False) as progress:
        task = progress.add_task(label, total=1)
        yield lambda share: progress.update(task, completed=share)


def _calls_to(progress: Report, label: str) -> contextlib.nullcontext[Report]:
    """Open a task that passes its progress to the caller's function, never falling back and never past 1."""
    most = 0.0

    def report(share: float) -> None:
        # With a precision the share is an estimate, which can overshoot or fall back.
        nonlocal most
        progress(most := max(most, min(share, 1.0)))

    return contextlib.nullcontext(report)


@contextlib.contextmanager
def shown(progress: Report | None = None, stop: threading.Event | None = None) -> Iterator[None]:
    """Sends progress to the caller's function, and then prints nothing; or else to the terminal, with the notices."""
    if not (progress is None or callable(progress)):
        raise SettingError("progress takes a function of the share done, not {value!r}.", value=progress)
    if not (stop is None or hasattr(stop, "is_set")):
        raise SettingError("stop takes a threading.Event, not {value!r}.", value=stop)
    outer = watcher()
    opener = (outer.open_task or bar) if progress is None else functools.partial(_calls_to, progress)
    stops = outer.stops if stop is None else (*outer.stops, stop)
    notices = listening(print_notice) if outer.open_task is None and progress is None else contextlib.nullcontext()
    with watched_by(Watcher(opener, stops, outer.in_worker)), notices:
        yield
