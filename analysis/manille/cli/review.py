"""`manille review`"""

import functools
from pathlib import Path
from typing import Any

import click

import manille
from manille.cli import options
from manille.cli.output import BAD_INPUT, Files, exit_if_partial, print_result, warn, write_chart
from manille.deals.table import holds_deals
from manille.game.cards import SEATS, SOUTH
from manille.game.rules import Rules
from manille.notation.facts import read_seat
from manille.notation.seating import PlayerLike, PlayersLike
from manille.reviews.api import review_of, review_result
from manille.reviews.calls import REVIEW_PRECISION, call_columns, call_rows
from manille.reviews.grades import INTERRUPTED
from manille.reviews.sources import DealsToReview, read_source, sheet_in, source_in
from manille.search.settings import Settings, settings_for_each
from manille.storage.players_file import read_players
from manille.storage.rules_file import read_rules
from manille.storage.sheets import Sheet
from manille.text.errors import SettingError
from manille.text.language import say
from manille.text.reading import folded
from manille.text.vocabulary import SEAT_WORDS


def _one_deal(
    after: str, played: str, hands: tuple[str, ...], score: str | None, rules: Rules, lang: str
) -> DealsToReview:
    by_seat: list[str | None] = [None] * len(SEATS)
    for word, sign, hand in (written.partition("=") for written in hands):
        if not sign or folded(word) not in SEAT_WORDS or by_seat[seat := read_seat(folded(word), SOUTH)]:
            raise SettingError("Write --hand SEAT=HAND once for each seat, such as west=Q9.AK7.A7.J.")
        by_seat[seat] = hand
    return read_source(manille.Deal(by_seat, after, played, score=score, rules=rules, lang=lang), rules, lang)


def _review_calls(sheet: Sheet, rules: Rules, lang: str, settings: Settings, output_format: str) -> bool:
    from manille.reviews.call_grades import grade_table
    from manille.reviews.call_screen import calls_result

    columns = call_columns(sheet, lang)
    grades = grade_table(call_rows(columns, rules, lang), settings)
    problems = {number: grade for number, grade in grades.items() if isinstance(grade, str) and grade != INTERRUPTED}
    for number, problem in problems.items():
        warn(say("Row {number}: {problem}", number=number, problem=problem))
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
    graded = review_of(source, settings, players)
    files: Files = [(plot, functools.partial(write_chart, graded.plot)), (report, graded.report)]
    print_result(output_format, review_result(graded, as_data=output_format != "table"), files)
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
    file: Path | None,
    after: str | None,
    played: str,
    hands: tuple[str, ...],
    score: str | None,
    players: list[tuple[str, PlayerLike]],
    club: Path | None,
    rules: str,
    lang: str,
    output_format: str,
    plot: Path | None,
    report: Path | None,
    **effort: Any,
) -> None:
    """Find the calls and cards that lost points, and say why.

    FILE is CSV, .xlsx or .ods. A table of deals has the columns after (the auction) and played (the cards in order),
    and may have south, west, north, east, score and players. A table of calls has hand, after and call.

    \b
      manille review evening.xlsx --report evening.html
      manille review --after hearts --played "9C JC AC 7C" --hand west=Q9.AK7.A7.J
    """
    if (file is None) == (after is None) or (file and (played or hands or score)):
        raise SettingError("Give either a FILE, or one deal with --after and --played.")
    chosen, settings = read_rules(rules), settings_for_each(**effort, usual_precision=REVIEW_PRECISION)
    sheet, known = file and sheet_in(file), read_players(club) if club else {}
    if sheet and not holds_deals(sheet.headings):
        if plot or report:
            raise SettingError("--plot and --report are for a table of deals, and this is a table of calls.")
        if players or club:
            raise SettingError("--player and --players are for a table of deals, and this is a table of calls.")
        all_read = _review_calls(sheet, chosen, lang, settings, output_format)
    else:
        source = source_in(sheet, chosen, lang) if sheet else _one_deal(after or "", played, hands, score, chosen, lang)
        all_read = _review_deals(source, settings, [*known.items(), *players], output_format, plot, report)
    if not all_read:
        raise click.exceptions.Exit(BAD_INPUT)
