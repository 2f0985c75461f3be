"""`manille compare` and `manille holdings`"""

import functools
from pathlib import Path
from typing import Any

import click

import manille
from manille.cli import options
from manille.cli.output import exit_if_partial, print_result, write_chart
from manille.comparisons.api import COMPARISON_PRECISION
from manille.inference.api import HOLDINGS_DEALS
from manille.text.language import say

_any_hand = click.argument("hand", nargs=-1, metavar="[HAND]")


def _varied(ctx: click.Context, param: click.Parameter, written: tuple[str, ...]) -> dict[str, list[object]]:
    """Read each `--vary KEY=VALUE` into the values to try for each key, in the order in which they were given."""
    values: dict[str, list[object]] = {}
    for key, sign, value in (each.partition("=") for each in written):
        if not sign:
            raise click.BadParameter(
                say("write KEY=VALUE, such as rules=tournoi or card=7S, not '{value:.40}'.", value=key)
            )
        names_a_person = ".toml:" in value.lower()
        values.setdefault(key, []).append(
            list(map(options.seat_and_player, value.split())) if names_a_person else value
        )
    return values


@click.command(cls=options.Command)
@_any_hand
@click.option(
    "--vary",
    multiple=True,
    required=True,
    metavar="KEY=VALUE",
    callback=_varied,
    help="A value to try for hand, after, rules, score, players or given; or a card, to swap for every other.",
)
@options.decision
@options.played
@options.given
@options.standing
@options.players
@options.many_analyses(COMPARISON_PRECISION)
@options.file_to_write("--plot", options.PICTURES, "Draw the cases")
def compare(hand: tuple[str, ...], output_format: str, plot: Path | None, **arguments: Any) -> None:
    """Set several cases of one question side by side.

    The cases are the product of all that is varied. A single value is set beside the question as it is.

    \b
      manille compare AQ97.108.K.A --vary rules=tournoi
      manille compare AQ97.108.K.A --vary card=7S
      manille compare 10A.10K8.7.Q9 --after hearts --vary score=0-0 --vary score=85-60
      manille compare 10A.10K8.7.Q9 --after hearts --vary players=them=novice,naive
    """
    found = manille.compare(hand or None, **arguments)
    print_result(output_format, found.command_result(), [(plot, functools.partial(write_chart, found.plot))])
    exit_if_partial(found.complete)


@click.command(cls=options.Command)
@_any_hand
@options.decision
@options.played
@options.given
@options.standing
@options.players
@options.rules
@options.play
@click.option("--deals", type=options.WHOLE_NUMBER, default=HOLDINGS_DEALS, show_default=True, help="Deals to look at.")
@options.run
@options.file_to_write("--plot", options.PICTURES, "Draw where the cards lie")
def holdings(hand: tuple[str, ...], output_format: str, plot: Path | None, **arguments: Any) -> None:
    """Say what the calls and cards tell of each hidden hand.

    With a HAND, it is as the player on turn sees it. Without one, all four hands are hidden.

    \b
      manille holdings --after pass
      manille holdings AQ97.108.K.A --after "spades coinche"
    """
    found = manille.holdings(hand=hand or None, **arguments)
    print_result(output_format, found.command_result(), [(plot, functools.partial(write_chart, found.plot))])
    exit_if_partial(found.complete)
