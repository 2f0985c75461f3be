"""Writing a result in the format that was asked for."""

from __future__ import annotations

import sys
from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING

import click

from manille.display.spelling import spelt_for
from manille.storage.formats import as_csv, as_json

if TYPE_CHECKING:
    from rich.console import Console

BAD_INPUT, INTERRUPTED = 2, 130


def warn(text: str) -> None:
    click.echo(spelt_for(sys.stderr.encoding, text), err=True)


def print_result(
    output_format: str,
    show: Callable[[Console], None],
    record: Mapping[str, object],
    rows: Sequence[Mapping[str, object]] = (),
) -> None:
    """Without `rows`, the record is the CSV's one row."""
    if output_format == "table":
        from rich.console import Console

        show(Console())
    else:
        text = as_json(record) if output_format == "json" else as_csv(rows or [record])
        # Always UTF-8: another encoding could lose a user's own text.
        click.echo(text.encode(), nl=False)


def exit_if_partial(complete: bool) -> None:
    if not complete:
        raise click.exceptions.Exit(INTERRUPTED)
