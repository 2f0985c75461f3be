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
@options.file_to_write("--out", options.PAGES, "Write a page to play on a phone, or to print")
@options.rules
@click.option("--seed", type=options.WHOLE_NUMBER, help="The same seed sets the same problems.  [default: a new one]")
@options.threads
@options.lang
@options.output_format
def problems(count: int, out: Path | None, threads: int | None, lang: str, output_format: str, **wanted: Any) -> None:
    """Set problems, each with one clearly best choice and a tempting wrong one.

    \b
      manille problems --count 12 --theme load --out sheet.html
    """
    found = found_problems(count, threads=threads, **wanted)
    from manille.practice.sheet import problems_result
    from manille.reviews.exercises import write_problems

    files = [(out, functools.partial(write_problems, found, threads))]
    print_result(output_format, problems_result(found, with_answers=out is None), files)
    exit_if_partial(len(found.problems) == count)
