"""`manille bid`, `manille play`, `manille solve` and `manille show`"""

import functools
from collections.abc import Callable
from pathlib import Path
from typing import Any, cast

import click

import manille
from manille.advice import records, wording
from manille.advice.insight import EVERY_PART, ON_A_SCREEN
from manille.advice.screen import analysis_screen
from manille.cli import options
from manille.cli.output import exit_if_partial, print_result, warn, write_chart
from manille.display.screen import CommandResult, Paragraph, Screen
from manille.game.question import Question
from manille.notation.deals import read_open_deal
from manille.notation.questions import call_question, card_question, read_choice
from manille.storage.rules_file import read_rules
from manille.text.errors import SettingError
from manille.text.notices import without_notices


def _deliver(
    analysis: manille.Analysis,
    output_format: str,
    plot: Path | None,
    report: Path | None,
    save: Path | None = None,
    why_not: str | None = None,
) -> None:
    """Print an analysis in one format, and write the files that were asked for. Nothing else is worked out."""
    findings, asked = analysis.findings, None if why_not is None else analysis.why_not(why_not).command_result()
    screen, record = list[Paragraph](), records.analysis_record(findings)
    if output_format == "table":
        *verdict, footer = analysis_screen(findings, analysis.insight_to_show(*ON_A_SCREEN))
        screen = [*verdict, *cast(Screen, asked.screen if asked else []), footer]
    else:
        for warning in wording.warnings(findings):
            warn(warning)
    if output_format == "json" and (insight := analysis.insight_to_show(*EVERY_PART)):
        record |= records.insight_record(findings, insight)
    record |= {"why_not": asked.record} if asked else {}
    files = (save, analysis.save), (plot, functools.partial(write_chart, analysis.plot)), (report, analysis.report)
    print_result(output_format, CommandResult(screen, record, records.option_rows(findings)), files)


def _answer(ask: Callable[..., manille.Analysis], question: Callable[[], Question], **arguments: Any) -> None:
    """Run the analysis `ask`, and print and write its result. `question` reads the position, to check `--why-not`."""
    outputs = {name: arguments.pop(name) for name in ("output_format", "plot", "report", "save", "why_not")}
    if outputs["why_not"] is not None:
        if outputs["output_format"] == "csv":
            raise SettingError("--why-not needs --format table or json.")
        # A slip in it is refused before the long run.
        with without_notices():
            read_choice(outputs["why_not"], question(), arguments["lang"])
    result = ask(**arguments)
    _deliver(result, **outputs)
    exit_if_partial(result.complete)


@click.command(cls=options.Command)
@options.hand
@options.decision
@options.standing
@options.players
@options.analysis
def bid(**arguments: Any) -> None:
    """Value each call that you could make.

    HAND is spades.hearts.diamonds.clubs, or eight cards in any order.

    \b
      manille bid 10AK7.108.Q.9
      manille bid 10A.10K8.7.Q9 --after hearts --score 62-91
      manille bid "10S AS KS 7S 10H 8H QD 9C" --after "spades coinche"
    """
    hand, after, rules, lang = (arguments[name] for name in ("hand", "after", "rules", "lang"))
    _answer(manille.analyse, lambda: call_question(hand, after, (), read_rules(rules), lang), **arguments)


@click.command(cls=options.Command)
@options.hand
@options.finished_auction
@options.played
@options.standing
@options.players
@options.analysis
def play(**arguments: Any) -> None:
    """Value each card that you could play.

    HAND is the cards that you still hold. The cards played tell whose turn it is.

    \b
      manille play 10AK7.108.Q.9 --after spades
      manille play Q9.10K8.A7.J --after spades --played 9C
      manille play 10AK7.108.Q.9 --after spades --why-not 10H
    """
    hand, after, played, rules, lang = (arguments[name] for name in ("hand", "after", "played", "rules", "lang"))
    _answer(manille.analyse_play, lambda: card_question(hand, after, played, (), read_rules(rules), lang), **arguments)


@click.command(cls=options.Command)
@click.argument("file", type=click.Path(path_type=Path))
@options.lang
@options.outputs
def show(file: Path, lang: str, output_format: str, plot: Path | None, report: Path | None) -> None:
    """Show a result that --save kept."""
    _deliver(manille.load(file, lang=lang), output_format, plot, report)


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
    from manille.advice.solved_deal import solution_result
    from manille.search.solution import solution

    print_result(output_format, solution_result(solution(deal)))
