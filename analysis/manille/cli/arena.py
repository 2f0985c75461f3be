"""`manille arena` and `manille deal`"""

from pathlib import Path
from typing import Any

import click

import manille
from manille.arena.api import ARENA_DEALS, BIDDINGS, DEFAULT_MATCHES, self_play_settings
from manille.arena.bots import Bot, bot_in_file, name_of
from manille.arena.outcomes import Pairing, duel_result, matches_result
from manille.cli import options
from manille.cli.output import exit_if_partial, print_result
from manille.cli.players import player_option
from manille.display.screen import CommandResult
from manille.display.words import model_name
from manille.game.play_models import PLAY_MODELS, check_play
from manille.game.rules import Rules
from manille.game.styles import STYLES
from manille.search.settings import MAX_DEALS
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


def _duel(first: str, second: str, rules: Rules, seed: int, **options: Any) -> CommandResult:
    one, other = _player(first), _player(second)
    duel = manille.duel(one, other, seed=seed, rules=rules, lang=current_language(), **options)
    titles = [name_of(player) if callable(player) else model_name(player) for player in (one, other)]
    return duel_result(Pairing(name_of(one), name_of(other), rules, seed), titles, duel)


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
        count = DEFAULT_MATCHES if matches is None else matches
        record = manille.play_matches(first, second, matches=count, seed=seed, threads=threads, rules=chosen)
        result = matches_result(Pairing(first, second, chosen, seed), record)
    else:
        result = _duel(first, second, chosen, seed, deals=deals, bidding=bidding or "longest", threads=threads)
    print_result(output_format, result)
    exit_if_partial(bool(result.record["complete"]))


@click.command(cls=options.Command)
@click.option("--deals", type=options.WHOLE_NUMBER, default=1000, show_default=True, help="Deals to play.")
@options.file_to_write("--out", (".parquet", ".csv"), "Where to write them", required=True)
@options.play
@options.styles
@player_option
@options.rules
@options.seed
@options.threads
@options.screen_lang
def deal(out: Path, deals: int, play: str, rules: str, **table: Any) -> None:
    """Write a table of whole deals, bid and played by simulated players.

    \b
      manille deal --deals 1e6 --out deals.parquet
      manille deal --deals 10 --play novice --out evening.csv
    """
    settings, chosen = self_play_settings(deals, MAX_DEALS, bot_in_file(play) or play, **table), read_rules(rules)
    from manille.arena.self_play import into_file

    count = into_file(chosen, settings, out)
    click.echo(say("{count:,} {count:|deal is|deals are} in {path}.", count=count, path=out))
    exit_if_partial(count == deals)
