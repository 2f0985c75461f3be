"""`manille players`, and the option that says who sits in a seat."""

import re
from pathlib import Path

import click

import manille
from manille.arena.bots import bot_in_file
from manille.cli import options
from manille.cli.output import BAD_INPUT, print_result
from manille.notation.seating import PlayerLike
from manille.people.api import players_of, players_result
from manille.reviews.sources import read_source
from manille.storage.rules_file import read_rules
from manille.text.errors import SettingError
from manille.text.language import say


def _player_named(written: str) -> PlayerLike:
    """`club.toml:A` is a person in a file, `bots.py:greedy` a bot, and anything else a description."""
    if not (in_file := re.fullmatch(r"(.*?\.toml)(?::(.*))?", written, re.IGNORECASE)):
        return bot_in_file(written) or written
    known = manille.load_players(in_file[1])
    if in_file[2] not in known:
        raise SettingError(
            "Name one of the players in {path} after a colon: {names:.200}.", path=in_file[1], names=", ".join(known)
        )
    return known[in_file[2]]


def _seats_and_players(
    ctx: click.Context, param: click.Parameter, values: tuple[str, ...]
) -> list[tuple[str, PlayerLike]]:
    for value in values:
        if "=" not in value:
            message = say(
                "write SEAT=PLAYER, such as west=novice,bold or north=club.toml:A, not '{value:.40}'.", value=value
            )
            raise click.BadParameter(message)
    return [(seat, _player_named(written)) for seat, _, written in (value.partition("=") for value in values)]


player_option = click.option(
    "--player",
    "players",
    multiple=True,
    metavar="SEAT=PLAYER",
    callback=_seats_and_players,
    help="Who sits in a seat or on a side: west=novice,bold, them=doubling=8 or north=club.toml:A.",
)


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
