"""Progress bars and notices, on standard error."""

import contextlib
import sys
from collections.abc import Callable, Iterator

from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeRemainingColumn


def _console() -> Console:
    # Jupyter sets FORCE_COLOR, which would pass for a terminal and fill the cell with frames of the bar.
    return Console(
        stderr=True,
        force_terminal=sys.stderr.isatty(),
        force_jupyter=False,
        markup=False,
        highlight=False,
        soft_wrap=True,
    )


def notice(text: str) -> None:
    _console().print(text)


@contextlib.contextmanager
def bar(label: str) -> Iterator[Callable[[float], None]]:
    """A bar that leaves no trace, and that shows in a terminal only."""
    console = _console()
    columns = TextColumn(label), BarColumn(), TaskProgressColumn(), TimeRemainingColumn()
    with Progress(
        *columns, console=console, transient=True, disable=not console.is_terminal, redirect_stdout=False
    ) as progress:
        task = progress.add_task(label, total=1)
        yield lambda share: progress.update(task, completed=share)


def announced_bar(label: str) -> contextlib.AbstractContextManager[Callable[[float], None]]:
    """For a long wait, which notebooks and logs should explain too."""
    notice(f"{label}...")
    return bar("")
