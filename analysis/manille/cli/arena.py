"""`manille arena`"""

import dataclasses
import functools

import click

import manille
from manille.advice.settings import default_deals, read_settings
from manille.arena.api import ARENA_DEALS, DEFAULT_MATCHES
from manille.cli import options
from manille.cli.output import exit_if_partial, print_result
from manille.game.rules import Rules
from manille.game.styles import STYLES
from manille.models.registry import PLAY_MODELS, check_play
from manille.storage.rules_file import read_rules
from manille.text.errors import SettingError
from manille.text.reading import folded
from manille.text.vocabulary import STYLE_WORDS


def _duel(
    first: str, second: str, rules: Rules, deals: int | None, seed: int, threads: int | None, output_format: str
) -> None:
    try:
        first, second = check_play(first), check_play(second)
    except SettingError as error:
        raise SettingError(
            "{cause} Or give two styles of bidding: {styles}.", cause=error, styles=", ".join(STYLES)
        ) from None
    if deals is None:
        # Card by card, a slow player's deal costs about what eight straight play-outs do.
        deals = min(default_deals(model, 8, ARENA_DEALS) for model in (first, second))
    settings = read_settings(first, deals, None, seed, threads)
    from manille.arena import running
    from manille.arena.screens import Bout, duel_figures, show_duel

    bout, duel = Bout(first, second, rules, seed), running.duel(rules, first, second, settings)
    print_result(output_format, functools.partial(show_duel, bout, duel), bout.record(**duel_figures(duel)))
    exit_if_partial(duel.complete)


def _matches(
    first: str, second: str, rules: Rules, matches: int, seed: int, threads: int | None, output_format: str
) -> None:
    record = manille.play_matches(first, second, matches=matches, seed=seed, threads=threads, rules=rules)
    from manille.arena.screens import Bout, show_matches

    bout = Bout(first, second, rules, seed)
    show = functools.partial(show_matches, bout, record)
    print_result(output_format, show, bout.record(**dataclasses.asdict(record)))
    exit_if_partial(record.complete)


@click.command(
    cls=options.Command, epilog=f"\b\nPlay models: {', '.join(PLAY_MODELS)}.\nBidding styles: {', '.join(STYLES)}."
)
@click.argument("first")
@click.argument("second")
@click.option("--deals", type=options.WHOLE_NUMBER, help=f"For play models: duplicate deals.  [default: {ARENA_DEALS}]")
@click.option("--matches", type=options.WHOLE_NUMBER, help=f"For styles: whole matches.  [default: {DEFAULT_MATCHES}]")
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
    rules: str,
    seed: int,
    threads: int | None,
    output_format: str,
) -> None:
    """Match two play models, or two styles of bidding.

    \b
      manille arena club novice
      manille arena optimal naive
    """
    first, second = (STYLE_WORDS.get(folded(name), name) for name in (first, second))
    chosen = read_rules(rules)
    of_styles = first in STYLES and second in STYLES
    if (deals if of_styles else matches) is not None:
        raise SettingError("Two play models take --deals, and two styles of bidding take --matches.")
    if of_styles:
        _matches(first, second, chosen, DEFAULT_MATCHES if matches is None else matches, seed, threads, output_format)
    else:
        _duel(first, second, chosen, deals, seed, threads, output_format)
