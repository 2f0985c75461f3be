"""Writing a result in the format that was asked for."""

from __future__ import annotations

import errno
import functools
import os
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, TextIO

import click

from manille.display.screen import CommandResult
from manille.display.spelling import spelt_for
from manille.storage.files import cannot_write
from manille.storage.formats import as_csv, as_json
from manille.text.errors import ManilleError
from manille.text.language import say

if TYPE_CHECKING:
    from matplotlib.axes import Axes

BAD_INPUT, INTERRUPTED = 2, 130

# Each file that a command can write: its path if it was asked for, and what writes it.
Files = Sequence[tuple[Path | None, Callable[[Path], object]]]


def warn(text: str) -> None:
    """Prints a line on standard error."""
    click.echo(spelt_for(sys.stderr.encoding, text), err=True)


def silence(stream: TextIO) -> None:
    """Sends all that is still written to this stream to the null device."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def _print(output_format: str, result: CommandResult) -> None:
    """Prints the result on standard output. A closed pipe is no error."""
    from rich.console import Console

    from manille.display.terminal import draw

    class PipedConsole(Console):
        """A rich console that raises on a closed pipe. rich's own would exit, with files still to be written."""

        def on_broken_pipe(self) -> None:
            raise BrokenPipeError

    try:
        if output_format != "table":
            data = as_json(result.record) if output_format == "json" else as_csv(result.rows or [result.record])
            # Always UTF-8: another encoding could lose a user's own text.
            click.echo(data.encode(), nl=False)
        elif isinstance(result.screen, str):
            PipedConsole().out(result.screen, highlight=False)
        else:
            draw(result.screen, PipedConsole())
    except OSError as error:
        # Or Python would meet the same error again, as it flushes on exit.
        silence(sys.stdout)
        # Windows calls a closed pipe an invalid argument.
        if not isinstance(error, BrokenPipeError) and error.errno != errno.EINVAL:
            raise cannot_write(say("the result"), error) from None


def print_result(output_format: str, result: CommandResult, files: Files = ()) -> None:
    """Prints the result, and writes each of the `files` that has a path. A failure of one stops none of the others."""
    outputs: list[Callable[[], object]] = [functools.partial(_print, output_format, result)]
    outputs += [functools.partial(write, path) for path, write in files if path]
    failures = []
    for output in outputs:
        try:
            output()
        except ManilleError as error:
            failures.append(str(error))
    if failures:
        raise ManilleError("{cause}", cause="\n".join(failures))


def exit_if_partial(complete: bool) -> None:
    """Ends the command with the exit code of an interrupt, unless its result is complete."""
    if not complete:
        raise click.exceptions.Exit(INTERRUPTED)


def write_chart(plot: Callable[[], Axes], path: Path) -> None:
    from manille.display.charts import save_chart

    save_chart(plot, path)
