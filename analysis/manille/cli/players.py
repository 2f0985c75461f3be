"""`manille players`"""

from pathlib import Path

import click

from manille.cli import options
from manille.cli.output import BAD_INPUT, print_result
from manille.people.api import players_of, players_result
from manille.reviews.sources import read_source
from manille.storage.rules_file import read_rules


@click.command(cls=options.Command)
@click.argument("file", type=click.Path(path_type=Path))
@options.file_to_write("--out", (".toml",), "Keep the players, for --players and --player")
@options.rules
@options.threads
@options.lang
@options.output_format
def players(file: Path, out: Path | None, rules: str, threads: int | None, lang: str, output_format: str) -> None:
    """Learn how each person bids and plays.

    FILE is a table of deals, as for manille review. Its column players names them, the dealer first.

    \b
      manille players evening.xlsx --out club.toml
      manille review evening.xlsx --players club.toml
    """
    known = players_of(source := read_source(file, read_rules(rules), lang), threads)
    print_result(output_format, players_result(known), [(out, known.save)])
    if source.problems:
        raise click.exceptions.Exit(BAD_INPUT)
