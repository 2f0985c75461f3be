"""`manille problems`"""

import functools
from pathlib import Path
from typing import Any

import click

from manille.cli import options
from manille.cli.output import exit_if_partial, print_result
from manille.coach.themes import THEMES
from manille.practice.api import DEFAULT_PROBLEMS, found_problems
from manille.practice.kinds import KINDS


@click.command(cls=options.Command)
@click.option(
    "--count", type=options.WHOLE_NUMBER, default=DEFAULT_PROBLEMS, show_default=True, help="How many problems."
)
@click.option("--theme", metavar="THEME", help=f"Only on this idea: {', '.join(THEMES)}.")
@click.option("--kind", metavar="KIND", help=f"Only of this kind: {', '.join(KINDS)}.")
@options.file_to_write("--out", options.PAGES, "Write a sheet to print, with the answers on their own page")
@options.rules
@options.run
def problems(count: int, out: Path | None, seed: int, lang: str, output_format: str, **wanted: Any) -> None:
    """Set problems, each with one clearly best choice and a tempting wrong one.

    \b
      manille problems --count 12 --theme load --out sheet.html
    """
    found = found_problems(count, seed=seed, **wanted)
    from manille.practice.sheet import problems_result, write_sheet

    files = [(out, functools.partial(write_sheet, found, seed))]
    print_result(output_format, problems_result(found, seed, with_answers=out is None), files)
    exit_if_partial(len(found) == count)
