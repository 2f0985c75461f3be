"""The options that mean the same on every command."""

import functools
import re
from collections.abc import Callable
from typing import Any

import click

import manille
from manille.arena.bots import bot_in_file
from manille.cli.command import Command as Command
from manille.cli.command import OutputFile
from manille.game.play_models import DEFAULT_PLAY, PLAY_MODELS
from manille.game.rules import DEFAULT_PRESET, PRESETS
from manille.notation.seating import PlayerLike
from manille.search.settings import DEFAULT_DEALS, DEFAULT_SEED
from manille.text.errors import SettingError
from manille.text.language import current_language, say
from manille.text.numbers import read_number
from manille.text.reading import LANGUAGES

Callback = Callable[..., Any]
Decorator = Callable[[Callback], Callback]

PICTURES, PAGES = (".png", ".svg", ".pdf"), (".html", ".htm")
_MAX_DIGITS = 30


def _whole_number(value: str | int) -> int:
    """Reads 1000000, 1_000_000, 1e6, and a million as the language prints it. The range is checked later."""
    # A number such as 100.000 that the language doesn't group so was hardly meant as 100.
    if (number := read_number(str(value))) is not None and 0 <= int(number.as_tuple().exponent) < _MAX_DIGITS:
        return int(number)
    raise click.BadParameter(
        say("'{value:.40}' is not a whole number in range. Write 1000000, 1_000_000 or 1e6.", value=value)
    )


def _points(value: str | float) -> float:
    if (number := read_number(str(value))) is None:
        raise click.BadParameter(say("'{value:.40}' is not a number of points.", value=value))
    return float(number)


WHOLE_NUMBER, POINTS = click.types.convert_type(_whole_number), click.types.convert_type(_points)
WHOLE_NUMBER.name, POINTS.name = "N", "POINTS"


given = click.option(
    "--given", multiple=True, metavar="FACT", help="Something known, such as 'north has 10H' or 'partner spades>=2'."
)
rules = click.option(
    "--rules",
    default=DEFAULT_PRESET,
    metavar="PRESET|FILE",
    help=f"{', '.join(PRESETS)}, one with changes such as 'tournoi target=150', or a TOML file.",
    show_default=True,
)
precision = click.option("--precision", type=POINTS, help="Play until the intervals are this narrow.")
seed = click.option(
    "--seed", type=WHOLE_NUMBER, default=DEFAULT_SEED, show_default=True, help="The same seed gives the same digits."
)
threads = click.option("--threads", type=WHOLE_NUMBER, help="Threads to use.  [default: all cores]")
_lang = functools.partial(
    click.option,
    "--lang",
    type=click.Choice(list(LANGUAGES), case_sensitive=False),
    default=current_language,
    help="The language shown. Its suit letters are SHDC, PCKT or SHRK.  [default: MANILLE_LANG, or en]",
)
# A command that reads no cards needn't be told the language: `main` has already set it.
lang, screen_lang = _lang(), _lang(expose_value=False)
output_format = click.option(
    "--format",
    "output_format",
    type=click.Choice(["table", "json", "csv"], case_sensitive=False),
    default="table",
    show_default=True,
)
hand = click.argument("hand", nargs=-1, required=True, metavar="HAND")
decision = click.option(
    "--after", default="", metavar="CALLS", help="The calls so far, such as 'pass hearts'. They tell whose hand it is."
)
finished_auction = click.option(
    "--after", required=True, metavar="CALLS", help="The auction. Missing doubling calls are passes."
)
played = click.option("--played", default="", metavar="CARDS", help="All cards played so far, in order.")


def player_named(written: str) -> PlayerLike:
    """The person in a file that `club.toml:A` names, or the bot of `bots.py:greedy`; any other text as it is."""
    if not (in_file := re.fullmatch(r"(.*?\.toml)(?::(.*))?", written, re.IGNORECASE)):
        return bot_in_file(written) or written
    known = manille.load_players(in_file[1])
    if in_file[2] not in known:
        raise SettingError(
            "Name one of the players in {path} after a colon: {names:.200}.", path=in_file[1], names=", ".join(known)
        )
    return known[in_file[2]]


def seat_and_player(value: str) -> tuple[str, PlayerLike]:
    seat, sign, written = value.partition("=")
    if not sign:
        raise click.BadParameter(
            say("write SEAT=PLAYER, such as west=novice,bold or north=club.toml:A, not '{value:.40}'.", value=value)
        )
    return seat, player_named(written)


players = click.option(
    "--player",
    "players",
    multiple=True,
    metavar="SEAT=PLAYER",
    callback=lambda ctx, param, values: list(map(seat_and_player, values)),
    help="Who sits in a seat or on a side: west=novice,bold, them=doubling=8 or north=club.toml:A.",
)
play = click.option(
    "--play",
    default=DEFAULT_PLAY,
    show_default=True,
    metavar="PLAYER",
    callback=lambda ctx, param, value: player_named(value),
    help=f"Who sits in every other seat, such as a play model: {', '.join(PLAY_MODELS)}.",
)
_deals = click.option("--deals", type=WHOLE_NUMBER, help=f"Deals to play.  [default: {DEFAULT_DEALS}]")


def _together(*options: Decorator) -> Decorator:
    """Joins several options into one decorator, in the order of the help."""
    return lambda command: functools.reduce(lambda so_far, option: option(so_far), reversed(options), command)


run = _together(seed, threads, lang, output_format)


def many_analyses(usual_precision: float) -> Decorator:
    """The options of a command that analyses many hands."""
    return _together(
        rules,
        play,
        click.option("--deals", type=WHOLE_NUMBER, help="Deals to play for each hand, instead of a precision."),
        click.option("--precision", type=POINTS, help=f"Width of the intervals.  [default: {usual_precision}]"),
        run,
    )


def file_to_write(flag: str, endings: tuple[str, ...], purpose: str, *, required: bool = False) -> Decorator:
    """An option that names an output file, which must have one of these endings."""
    return click.option(flag, type=OutputFile(endings), required=required, help=f"{purpose} ({', '.join(endings)}).")


standing = _together(
    click.option("--score", metavar="US-THEM", help="Rank the choices by the chance of winning the manche."),
    click.option("--manches", metavar="US-THEM", help="Manches won so far: adds the chance of the match."),
    click.option("--carried", is_flag=True, help="The last deal was a tie, which doubles this one."),
)
outputs = _together(
    output_format,
    file_to_write("--plot", PICTURES, "Draw the choices"),
    file_to_write("--report", PAGES, "Write a page that explains the result"),
)
_save = file_to_write("--save", (".json",), "Keep the result, for manille show")
_why_not = click.option("--why-not", metavar="CHOICE", help="Say what is wrong with this call or card, and show it.")
analysis = _together(_why_not, given, rules, play, _deals, precision, seed, threads, lang, outputs, _save)
