"""Writing a result in the format that was asked for."""

from __future__ import annotations

import sys
from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING

import click

from manille.report.formats import as_csv, as_json
from manille.report.spelling import spelt_for

if TYPE_CHECKING:
    from rich.console import Console

INTERRUPTED = 130


def print_result(
    output_format: str,
    show: Callable[[Console], None],
    record: Mapping[str, object],
    rows: Sequence[Mapping[str, object]] = (),
) -> None:
    """Without `rows`, the record is the CSV's one row. A partial result ends in the status of an interrupt."""
    if output_format == "table":
        from rich.console import Console

        show(Console())
    else:
        text = as_json(record) if output_format == "json" else as_csv(rows or [record])
        click.echo(spelt_for(sys.stdout.encoding, text), nl=False)
    if record.get("complete") is False:
        raise click.exceptions.Exit(INTERRUPTED)
