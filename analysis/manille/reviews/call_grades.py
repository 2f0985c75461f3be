"""Grading calls that were made."""

import contextlib
from collections.abc import Mapping
from typing import NamedTuple

from manille.engine.runner import keep_results
from manille.engine.stats.estimate import Estimate
from manille.game.auction import COINCHE, PASS, SURCOINCHE
from manille.game.question import Question
from manille.models.fitted import fit_beforehand
from manille.reviews.calls import Row
from manille.reviews.grades import INTERRUPTED, GradedChoice
from manille.search.costs import CostSearch
from manille.search.settings import Settings
from manille.search.simulation import simulation
from manille.storage.sheets import RowLabel
from manille.text.language import marked, say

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
    value: Estimate
    made: GradedChoice | None  # None if the row doesn't say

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


def grade_table(rows: Mapping[RowLabel, Row], settings: Settings) -> dict[RowLabel, GradedCallRow | str]:
    """A grade or a problem for each row. After an interrupt, the rows not reached have that as their problem."""
    fit_beforehand((row[0] for row in rows.values() if not isinstance(row, str)), settings.threads)

    def grade(row: Row) -> GradedCallRow | str:
        if isinstance(row, str):
            return row
        question, call = row
        cost = (search := CostSearch(simulation(question, settings), call)).cost()
        made = GradedChoice.of(question, call, cost) if call else None
        return GradedCallRow(question, cost.best, search.best_value(), made)

    grades: list[GradedCallRow | str] = []
    with contextlib.suppress(KeyboardInterrupt):
        keep_results(say("Grading calls"), grade, list(rows.values()), settings.threads, grades.append)
    ungraded = {label: row if isinstance(row, str) else INTERRUPTED for label, row in rows.items()}
    return ungraded | dict(zip(rows, grades, strict=False))
