"""`manille review`"""

import functools
from pathlib import Path
from typing import Any

import click

import manille
from manille.cli import options
from manille.cli.output import BAD_INPUT, Files, exit_if_partial, print_result, warn, write_chart
from manille.deals.call_table import calls_in
from manille.deals.columns import Columns, holds_calls, row_problems
from manille.game.cards import SEATS, SOUTH
from manille.game.rules import Rules
from manille.notation.facts import read_seat
from manille.notation.seating import PlayersLike
from manille.reviews.api import Review
from manille.reviews.calls import REVIEW_PRECISION
from manille.reviews.grades import INTERRUPTED
from manille.reviews.sources import DealsToReview, read_source, sheet_in, source_in
from manille.search.settings import Settings, settings_for_each
from manille.storage.players_file import read_players
from manille.storage.rules_file import read_rules
from manille.text.errors import SettingError
from manille.text.reading import folded
from manille.text.vocabulary import SEAT_WORDS


def _one_deal(
    rules: Rules, lang: str, after: str, played: str, hands: tuple[str, ...], score: str | None
) -> DealsToReview:
    """Read the deal that the options give in place of a file."""
    by_seat: list[str | None] = [None] * len(SEATS)
    for word, sign, hand in (written.partition("=") for written in hands):
        if not sign or folded(word) not in SEAT_WORDS or by_seat[seat := read_seat(folded(word), SOUTH)]:
            raise SettingError("Write --hand SEAT=HAND once for each seat, such as west=Q9.AK7.A7.J.")
        by_seat[seat] = hand
    return read_source(manille.Deal(by_seat, after, played, score=score, rules=rules, lang=lang), rules, lang)


def _review_calls(columns: Columns, rules: Rules, settings: Settings, players: PlayersLike, output_format: str) -> bool:
    """Print the review of a table of calls. It returns whether every row could be read."""
    from manille.reviews.call_grades import grade_table
    from manille.reviews.call_screen import calls_result

    grades = grade_table(calls_in(columns, rules), settings, players)
    problems = row_problems({label: grade for label, grade in grades.items() if grade != INTERRUPTED})
    for problem in problems:
        warn(problem)
    print_result(output_format, calls_result(grades, columns, rules, settings))
    exit_if_partial(INTERRUPTED not in grades.values())
    return not problems


def _review_deals(
    source: DealsToReview,
    settings: Settings,
    players: PlayersLike,
    output_format: str,
    plot: Path | None,
    report: Path | None,
) -> bool:
    """Print the review of some deals and write its files. It returns whether every row could be read."""
    from manille.reviews.grading import grade_deals

    graded = Review(grade_deals(source, settings, players))
    files: Files = [(plot, functools.partial(write_chart, graded.plot)), (report, graded.report)]
    print_result(output_format, graded.command_result(as_data=output_format != "table"), files)
    exit_if_partial(graded.complete)
    return not source.problems


@click.command(cls=options.Command)
@click.argument("file", type=click.Path(path_type=Path), required=False)
@click.option("--after", metavar="CALLS", help="Instead of a file, one deal: its auction.")
@options.played
@click.option(
    "--hand", "hands", multiple=True, metavar="SEAT=HAND", help="A hand as dealt, if the cards played don't tell it."
)
@click.option("--score", metavar="DECLARERS-DEFENDERS", help="The score before that deal.")
@options.players
@click.option("--players", "club", type=click.Path(path_type=Path), help="A file from manille players: who they are.")
@options.many_analyses(REVIEW_PRECISION)
@options.file_to_write("--plot", options.PICTURES, "Draw each player's losses")
@options.file_to_write("--report", options.PAGES, "Write a page with every deal")
def review(
    file: Path | None, rules: str, lang: str, output_format: str, plot: Path | None, report: Path | None, **others: Any
) -> None:
    """Find the calls and cards that lost points, and say why.

    FILE is CSV, .xlsx or .ods. A table of deals has the columns after (the auction) and played (the cards in order),
    and may have south, west, north, east, score and players. A table of calls has hand, after and call.

    \b
      manille review evening.xlsx --report evening.html
      manille review --after hearts --played "9C JC AC 7C" --hand west=Q9.AK7.A7.J
    """
    deal = {name: others.pop(name) for name in ("after", "played", "hands", "score")}
    if (file is None) == (deal["after"] is None) or (file and any(deal.values())):
        raise SettingError("Give either a FILE, or one deal with --after and --played.")
    club, seated = others.pop("club"), others.pop("players")
    chosen, settings = read_rules(rules), settings_for_each(**others, usual_precision=REVIEW_PRECISION)
    sheet, players = file and sheet_in(file), [*(read_players(club) if club else {}).items(), *seated]
    if sheet and holds_calls(sheet.headings):
        if plot or report:
            raise SettingError("--plot and --report are for a table of deals, and this is a table of calls.")
        all_read = _review_calls(Columns.of(sheet, lang), chosen, settings, players, output_format)
    else:
        source = source_in(sheet, chosen, lang) if sheet else _one_deal(chosen, lang, **deal)
        all_read = _review_deals(source, settings, players, output_format, plot, report)
    if not all_read:
        raise click.exceptions.Exit(BAD_INPUT)
