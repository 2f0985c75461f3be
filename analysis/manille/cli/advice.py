"""`manille bid`, `manille play`, `manille solve` and `manille show`"""

import functools
from pathlib import Path
from typing import Any

import click

import manille
from manille.advice import records
from manille.advice.analysis import findings_of
from manille.advice.displays import screen, wording
from manille.cli import options
from manille.cli.output import exit_if_partial, print_result, warn, write_chart
from manille.display.screen import CommandResult
from manille.game.deal import read_open_deal
from manille.storage.rules_file import read_rules


def _deliver(
    analysis: manille.Analysis, output_format: str, plot: Path | None, report: Path | None, save: Path | None
) -> None:
    findings, insight = findings_of(analysis)
    if output_format != "table":
        for warning in wording.warnings(findings):
            warn(warning)
    files = (save, analysis.save), (plot, functools.partial(write_chart, analysis.plot)), (report, analysis.report)
    record = records.analysis_record(findings) | (records.insight_record(findings, insight) if insight else {})
    result = CommandResult(screen.analysis_screen(findings, insight), record, records.option_rows(findings))
    print_result(output_format, result, files)


@click.command(cls=options.Command)
@options.hand
@options.decision
@options.standing
@options.styles
@options.analysis
def bid(output_format: str, plot: Path | None, report: Path | None, save: Path | None, **arguments: Any) -> None:
    """Value each call that you could make.

    HAND is spades.hearts.diamonds.clubs, or eight cards in any order.

    \b
      manille bid 10AK7.108.Q.9
      manille bid 10A.10K8.7.Q9 --after hearts --score 62-91
      manille bid "10S AS KS 7S 10H 8H QD 9C" --after "spades coinche"
    """
    result = manille.analyse(**arguments)
    _deliver(result, output_format, plot, report, save)
    exit_if_partial(result.complete)


@click.command(cls=options.Command)
@options.hand
@options.finished_auction
@options.played
@options.standing
@options.analysis
def play(output_format: str, plot: Path | None, report: Path | None, save: Path | None, **arguments: Any) -> None:
    """Value each card that you could play.

    HAND is the cards that you still hold. The cards played tell whose turn it is.

    \b
      manille play 10AK7.108.Q.9 --after spades
      manille play Q9.10K8.A7.J --after spades --played 9C
    """
    result = manille.analyse_play(**arguments)
    _deliver(result, output_format, plot, report, save)
    exit_if_partial(result.complete)


@click.command(cls=options.Command)
@click.argument("file", type=click.Path(path_type=Path))
@options.lang
@options.outputs
def show(file: Path, lang: str, output_format: str, plot: Path | None, report: Path | None) -> None:
    """Show a result that --save kept."""
    _deliver(manille.load(file, lang=lang), output_format, plot, report, None)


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
