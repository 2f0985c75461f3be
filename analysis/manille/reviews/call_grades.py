"""Grading calls that were made."""

import contextlib
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from manille.deals.call_table import RecordedCall
from manille.engine.runner import in_groups, keep_results
from manille.engine.stats.estimate import Appraisal
from manille.game.auction import COINCHE, PASS, SURCOINCHE
from manille.game.cards import SEATS
from manille.game.players import Player, Seating
from manille.game.question import Question
from manille.models.fitted import fit_beforehand
from manille.notation.seating import PlayersLike, read_seats, refuse_slow, seating_to_analyse
from manille.reviews.assumed import AssumedPlayers, read_assumed
from manille.reviews.grades import INTERRUPTED, GradedChoice
from manille.search.costs import CostSearch
from manille.search.settings import Settings
from manille.search.simulation import simulation
from manille.storage.sheets import RowLabel
from manille.text.errors import ManilleError
from manille.text.language import marked, say

_MOST_ROWS_A_GROUP = 8
_DOUBLING_MISTAKES = {
    (PASS, COINCHE): marked("missed a coinche"),
    (PASS, SURCOINCHE): marked("missed a surcoinche"),
    (COINCHE, PASS): marked("coinched too lightly"),
    (SURCOINCHE, PASS): marked("surcoinched too lightly"),
}


class GradedCallRow(NamedTuple):
    """One row of a table of calls, graded: the best call with its value, and the grade of the call that was made."""

    question: Question
    best: str
    value: Appraisal
    made: GradedChoice | None  # None if the row doesn't say
    assumed: dict[str, Player]  # by name or by seat; empty if the play model's name says it all

    @property
    def mistake(self) -> str | None:
        """What kind of mistake the call was, if it was graded as wrong."""
        if self.made is None or not self.made.is_wrong:
            return None
        if self.question.auction.contract is not None:
            return _DOUBLING_MISTAKES[self.made.choice, self.best]
        if PASS in (self.made.choice, self.best):
            return marked("named instead of passing" if self.best == PASS else "passed instead of naming")
        return marked("named the wrong contract")


def _seating_at(row: RecordedCall, usual: Seating, assumed: AssumedPlayers | None) -> Seating:
    """Who sits at a row's table. Those whom the row itself describes outrank those given for all rows."""
    own_seat = row.question.seat
    seating = assumed.at(row, own_seat) if assumed else usual
    described = seating_to_analyse(usual.south, row.described, own_seat)
    for seat in (seat for word, _ in row.described for seat in read_seats(word, own_seat)):
        refuse_slow([described[seat]])
        seating = seating.with_player(seat, described[seat])
    return seating


def _graded_together(
    rows: Sequence[RecordedCall], settings: Settings, assumed: AssumedPlayers | None
) -> list[GradedCallRow | str]:
    """Grade some rows by searches that run together. A row that can't be graded gets its problem instead."""
    try:
        tables = [replace(settings, players=_seating_at(row, settings.players, assumed), threads=1) for row in rows]
        searches = [CostSearch(simulation(row.question, at), row.call) for row, at in zip(rows, tables, strict=True)]
        costs, values = CostSearch.costs(searches), CostSearch.best_values(searches)
    except ManilleError as error:
        # Alone, each row shows whether the problem is its own.
        return [_graded_together([row], settings, assumed)[0] for row in rows] if rows[1:] else [str(error)]
    grades: list[GradedCallRow | str] = []
    for row, table, cost, value in zip(rows, tables, costs, values, strict=True):
        made = GradedChoice.of(row.question, row.call, cost) if row.call else None
        seated = dict(zip(row.players or SEATS, table.players, strict=True)) if assumed or row.described else {}
        grades.append(GradedCallRow(row.question, cost.best, value, made, seated))
    return grades


def grade_table(
    rows: Mapping[RowLabel, RecordedCall | str], settings: Settings, players: PlayersLike
) -> dict[RowLabel, GradedCallRow | str]:
    """Find a grade or a problem for each row. After an interrupt, the rows not reached have that as their problem."""
    assumed = read_assumed(players, settings.players.south, rows.values())
    sound = {label: row for label, row in rows.items() if not isinstance(row, str)}
    fit_beforehand((row.question for row in sound.values()), settings.threads)
    groups = in_groups(list(sound.values()), _MOST_ROWS_A_GROUP if settings.is_quick else 1, settings.threads)
    grade = partial(_graded_together, settings=settings, assumed=assumed)
    grades: list[GradedCallRow | str] = []
    with contextlib.suppress(KeyboardInterrupt):
        keep_results(say("Grading calls"), grade, groups, settings.threads, grades.extend, size=len)
    ungraded = {label: row if isinstance(row, str) else INTERRUPTED for label, row in rows.items()}
    return ungraded | dict(zip(sound, grades, strict=False))
