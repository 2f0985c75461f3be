"""`manille review` and `manille players`"""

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
from manille.people.api import players_of, players_result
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


def _exit_if_any(problems: list[str]) -> None:
    """End with the exit code for bad input if some rows could not be read."""
    if problems:
        raise click.exceptions.Exit(BAD_INPUT)


def _review_calls(columns: Columns, rules: Rules, settings: Settings, players: PlayersLike, output_format: str) -> None:
    """Print the review of a table of calls."""
    from manille.reviews.call_grades import grade_table
    from manille.reviews.call_screen import calls_result

    grades = grade_table(calls_in(columns, rules), settings, players)
    problems = row_problems({label: grade for label, grade in grades.items() if grade != INTERRUPTED})
    for problem in problems:
        warn(problem)
    print_result(output_format, calls_result(grades, columns, rules, settings))
    exit_if_partial(INTERRUPTED not in grades.values())
    _exit_if_any(problems)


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
@options.file_to_write("--practice", options.PAGES, "Write the mistakes as problems, to play on a phone or to print")
@click.option("--for", "whose", metavar="NAME", help="With --practice: only this player's mistakes.")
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
    practice, whose = others.pop("practice"), others.pop("whose")
    if whose is not None and not practice:
        raise SettingError("--for says whose mistakes --practice writes, so give both.")
    club, seated = others.pop("club"), others.pop("players")
    chosen, settings = read_rules(rules), settings_for_each(**others, usual_precision=REVIEW_PRECISION)
    sheet, players = file and sheet_in(file), [*(read_players(club) if club else {}).items(), *seated]
    if sheet and holds_calls(sheet.headings):
        if plot or report:
            raise SettingError("--plot and --report are for a table of deals, and this is a table of calls.")
        if practice:
            raise SettingError("--practice is for a table of deals, and this is a table of calls.")
        _review_calls(Columns.of(sheet, lang), chosen, settings, players, output_format)
        return
    source = source_in(sheet, chosen, lang) if sheet else _one_deal(chosen, lang, **deal)
    from manille.reviews.exercises import player_among
    from manille.reviews.grading import grade_deals

    player = None if whose is None else player_among(whose, source.rows.values())
    graded = Review(grade_deals(source, settings, players))
    files: Files = [
        (plot, functools.partial(write_chart, graded.plot)),
        (report, graded.report),
        (practice, functools.partial(graded.practice, player=player)),
    ]
    print_result(output_format, graded.command_result(as_data=output_format != "table"), files)
    exit_if_partial(graded.complete)
    _exit_if_any(source.problems)


@click.command("players", cls=options.Command)
@click.argument("file", type=click.Path(path_type=Path))
@options.file_to_write("--out", (".toml",), "Keep the players, for --players and --player")
@options.rules
@options.threads
@options.lang
@options.output_format
def learn(file: Path, out: Path | None, rules: str, threads: int | None, lang: str, output_format: str) -> None:
    """Learn how each person bids and plays.

    FILE is a table of deals, as for manille review. Its column players names them, the dealer first.

    \b
      manille players evening.xlsx --out club.toml
      manille review evening.xlsx --players club.toml
    """
    known = players_of(source := read_source(file, read_rules(rules), lang), threads)
    print_result(output_format, players_result(known), [(out, known.save)])
    _exit_if_any(source.problems)
