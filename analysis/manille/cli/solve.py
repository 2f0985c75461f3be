"""`manille solve`"""

import click

from manille.cli import options
from manille.cli.output import print_result
from manille.game.deal import read_open_deal
from manille.storage.rules_file import read_rules


@click.command(cls=options.Command)
@click.argument("hands", nargs=-1, required=True, metavar="SOUTH WEST NORTH EAST")
@options.finished_auction
@options.played
@options.rules
@options.lang
@options.output_format
def solve(hands: tuple[str, ...], after: str, played: str, rules: str, lang: str, output_format: str) -> None:
    """Solve a deal exactly, with all cards open.

    Give the four hands as they were dealt.

    \b
      manille solve 10AK7.108.Q.9 Q9.AK7.A7.J J.QJ.10KJ.A8 8.9.98.10KQ7 --after spades
    """
    deal = read_open_deal(hands, after, played, read_rules(rules), lang)
    from manille.advice.displays.solved_deal import solution_result
    from manille.advice.study.solution import solution

    print_result(output_format, solution_result(solution(deal)))
