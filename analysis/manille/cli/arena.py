"""`manille arena` and `manille deal`"""

from pathlib import Path
from typing import Any

import click

import manille
from manille.arena.api import ARENA_DEALS, BIDDINGS, DEFAULT_MATCHES, self_play_settings
from manille.arena.outcomes import Pairing, duel_result, matches_result
from manille.cli import options
from manille.cli.output import exit_if_partial, print_result
from manille.game.play_models import PLAY_MODELS
from manille.game.players import words_for
from manille.game.styles import STYLES
from manille.notation.seating import read_player
from manille.search.settings import MAX_DEALS
from manille.storage.overwriting import note_as_simulated
from manille.storage.rules_file import read_rules
from manille.text.errors import SettingError
from manille.text.language import current_language, say


@click.command(
    cls=options.Command, epilog=f"\b\nPlay models: {', '.join(PLAY_MODELS)}.\nBidding styles: {', '.join(STYLES)}."
)
@click.argument("first")
@click.argument("second")
@click.option("--deals", type=options.WHOLE_NUMBER, help=f"Duplicate deals to play.  [default: {ARENA_DEALS}]")
@click.option("--matches", type=options.WHOLE_NUMBER, help=f"Whole matches to play.  [default: {DEFAULT_MATCHES}]")
@click.option(
    "--bidding",
    type=click.Choice(BIDDINGS, case_sensitive=False),
    help="For deals: the players' own auction, or the dealer's longest suit.  [default: fitted]",
)
@options.rules
@options.seed
@options.threads
@options.screen_lang
@options.output_format
def arena(first: str, second: str, rules: str, output_format: str, **settings: Any) -> None:
    """Match two players, over duplicate deals or whole matches.

    Each is described as for --player. Two styles of bidding play matches, and any others deals, unless told otherwise.

    \b
      manille arena club novice
      manille arena club novice,bold --matches 2000
      manille arena bots.py:never_lead_trumps club
      manille arena optimal naive
    """
    one, other = (read_player(options.player_named(name)) for name in (first, second))
    deals, matches, bidding = map(settings.pop, ("deals", "matches", "bidding"))
    settings["rules"] = read_rules(rules)
    pairing = Pairing(words_for(one), words_for(other), settings["rules"], settings["seed"])
    if matches is None and deals is None and not bidding and {pairing.first, pairing.second} <= set(STYLES):
        matches = DEFAULT_MATCHES
    if matches is None:
        duel = manille.duel(one, other, deals, bidding=bidding or "fitted", lang=current_language(), **settings)
        result = duel_result(pairing, duel)
    elif deals is None and not bidding:
        result = matches_result(pairing, manille.play_matches(one, other, matches=matches, **settings))
    else:
        raise SettingError("--deals and --bidding are for duplicate deals, so they don't go with --matches.")
    print_result(output_format, result)
    exit_if_partial(bool(result.record["complete"]))


@click.command(cls=options.Command)
@click.option("--deals", type=options.WHOLE_NUMBER, default=1000, show_default=True, help="Deals to play.")
@options.file_to_write("--out", (".parquet", ".csv"), "Where to write them", required=True)
@options.play
@options.players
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
    settings, chosen = self_play_settings(deals, MAX_DEALS, play, **table), read_rules(rules)
    from manille.arena.self_play import into_file

    count = into_file(chosen, settings, out)
    note_as_simulated(out)
    click.echo(say("{count:,} {count:|deal is|deals are} in {path}.", count=count, path=out))
    exit_if_partial(count == deals)
