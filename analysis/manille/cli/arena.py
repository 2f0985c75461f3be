"""`manille arena` and `manille deal`"""

import dataclasses
import functools
from pathlib import Path
from typing import Any

import click

import manille
from manille.arena.api import ARENA_DEALS, BIDDINGS, DEFAULT_MATCHES, deal_into
from manille.arena.bots import Bot, bot_in_file, name_of
from manille.cli import options
from manille.cli.output import exit_if_partial, print_result
from manille.display.words import model_name
from manille.game.rules import Rules
from manille.game.styles import STYLES
from manille.models.registry import PLAY_MODELS, check_play
from manille.storage.rules_file import read_rules
from manille.text.errors import SettingError
from manille.text.language import current_language, say
from manille.text.reading import folded
from manille.text.vocabulary import STYLE_WORDS


def _player(name: str) -> str | Bot:
    if bot := bot_in_file(name):
        return bot
    try:
        return check_play(name)
    except SettingError as error:
        raise SettingError(
            "{cause} Or give two styles of bidding: {styles}.", cause=error, styles=", ".join(STYLES)
        ) from None


def _duel(
    names: tuple[str, str],
    bidding: str,
    rules: Rules,
    deals: int | None,
    seed: int,
    threads: int | None,
    output_format: str,
) -> None:
    first, second = players = list(map(_player, names))
    duel = manille.duel(
        first, second, deals, seed, bidding=bidding, threads=threads, rules=rules, lang=current_language()
    )
    from manille.arena.screens import Pairing, duel_figures, show_duel

    titles = [name_of(player) if callable(player) else model_name(player) for player in players]
    show = functools.partial(show_duel, Pairing(titles[0], titles[1], rules, seed), duel)
    print_result(
        output_format,
        show,
        Pairing(name_of(first), name_of(second), rules, seed).record(**duel_figures(duel)),
    )
    exit_if_partial(duel.complete)


def _matches(
    first: str, second: str, rules: Rules, matches: int, seed: int, threads: int | None, output_format: str
) -> None:
    record = manille.play_matches(first, second, matches=matches, seed=seed, threads=threads, rules=rules)
    from manille.arena.screens import Pairing, show_matches

    pairing = Pairing(first, second, rules, seed)
    show = functools.partial(show_matches, pairing, record)
    print_result(output_format, show, pairing.record(**dataclasses.asdict(record)))
    exit_if_partial(record.complete)


@click.command(
    cls=options.Command, epilog=f"\b\nPlay models: {', '.join(PLAY_MODELS)}.\nBidding styles: {', '.join(STYLES)}."
)
@click.argument("first")
@click.argument("second")
@click.option("--deals", type=options.WHOLE_NUMBER, help=f"For play models: duplicate deals.  [default: {ARENA_DEALS}]")
@click.option("--matches", type=options.WHOLE_NUMBER, help=f"For styles: whole matches.  [default: {DEFAULT_MATCHES}]")
@click.option(
    "--bidding",
    type=click.Choice(BIDDINGS, case_sensitive=False),
    help="For play models: the simulated players' auction, or the dealer's longest suit.  [default: longest]",
)
@options.rules
@options.seed
@options.threads
@options.screen_lang
@options.output_format
def arena(
    first: str,
    second: str,
    deals: int | None,
    matches: int | None,
    bidding: str | None,
    rules: str,
    seed: int,
    threads: int | None,
    output_format: str,
) -> None:
    """Match two play models or bots, or two styles of bidding.

    \b
      manille arena club novice
      manille arena bots.py:never_lead_trumps club
      manille arena optimal naive
    """
    first, second = (STYLE_WORDS.get(folded(name), name) for name in (first, second))
    chosen = read_rules(rules)
    of_styles = first in STYLES and second in STYLES
    if (deals if of_styles else matches) is not None:
        raise SettingError("Two play models take --deals, and two styles of bidding take --matches.")
    if of_styles and bidding:
        raise SettingError("--bidding is for two play models.")
    if of_styles:
        _matches(first, second, chosen, DEFAULT_MATCHES if matches is None else matches, seed, threads, output_format)
    else:
        _duel((first, second), bidding or "longest", chosen, deals, seed, threads, output_format)


@click.command(cls=options.Command)
@click.option("--deals", type=options.WHOLE_NUMBER, default=1000, show_default=True, help="Deals to play.")
@options.file_to_write("--out", (".parquet", ".csv"), "Where to write them", required=True)
@options.play
@options.styles
@options.rules
@options.seed
@options.threads
@options.screen_lang
def deal(out: Path, deals: int, play: str, **table: Any) -> None:
    """Write a table of whole deals, bid and played by simulated players.

    \b
      manille deal --deals 1e6 --out deals.parquet
      manille deal --deals 10 --play novice --out evening.csv
    """
    count = deal_into(out, deals, bot_in_file(play) or play, **table)
    click.echo(say("{count:,} deals are in {path}.", count=count, path=out))
    exit_if_partial(count == deals)
