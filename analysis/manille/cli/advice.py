"""`manille bid` and `manille play`"""

import functools
from typing import Any

import click

import manille
from manille.cli import options
from manille.cli.output import print_result
from manille.game.styles import STYLES


def _print(analysis: manille.Analysis, output_format: str) -> None:
    from manille.report import records, screens, wording

    findings = analysis._findings
    if output_format != "table":
        for warning in wording.warnings(findings):
            click.echo(warning, err=True)
    show = functools.partial(screens.show_analysis, findings)
    print_result(output_format, show, records.analysis_record(findings), records.option_rows(findings))


def _seats_and_styles(ctx: click.Context, param: click.Parameter, values: tuple[str, ...]) -> list[list[str]]:
    for value in values:
        if "=" not in value:
            raise click.BadParameter(f"write SEAT=STYLE, such as west=bold or them=timid, not '{value:.40}'.")
    return [value.split("=", 1) for value in values]


@click.command(cls=options.HandCommand)
@options.hand
@click.option(
    "--after", default="", metavar="CALLS", help="The calls so far, such as 'pass hearts'. They tell whose hand it is."
)
@click.option("--score", metavar="US-THEM", help="Rank the choices by the chance of winning the manche.")
@click.option("--manches", metavar="US-THEM", help="Manches won so far: adds the chance of the match.")
@click.option("--carried", is_flag=True, help="The last deal was a tie, which doubles this one.")
@click.option(
    "--style",
    "styles",
    multiple=True,
    metavar="SEAT=STYLE",
    callback=_seats_and_styles,
    help=f"How a seat or a side (us, them) bids: {', '.join(STYLES)}.",
)
@options.analysis
def bid(output_format: str, **arguments: Any) -> None:
    """Value each call that you could make.

    HAND is spades.hearts.diamonds.clubs, or eight cards in any order.

    \b
      manille bid 10AK7.108.Q.9
      manille bid 10A.10K8.7.Q9 --after hearts --score 62-91
      manille bid "10S AS KS 7S 10H 8H QD 9C" --after "spades coinche"
    """
    _print(manille.analyse(**arguments), output_format)


@click.command(cls=options.HandCommand)
@options.hand
@options.finished_auction
@options.played
@options.analysis
def play(output_format: str, **arguments: Any) -> None:
    """Value each card that you could play.

    HAND is the cards that you still hold. The cards played tell whose turn it is.

    \b
      manille play 10AK7.108.Q.9 --after spades
      manille play Q9.10K8.A7.J --after spades --played 9C
    """
    _print(manille.analyse_play(**arguments), output_format)
