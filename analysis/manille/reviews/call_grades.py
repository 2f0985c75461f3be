"""Grading calls that were made."""

from collections.abc import Sequence
from dataclasses import dataclass

from manille.advice.findings import Option
from manille.advice.running import on_one_thread
from manille.advice.settings import Settings
from manille.engine.estimate import Estimate
from manille.engine.runner import in_order
from manille.engine.watch import task
from manille.game.auction import COINCHE, PASS, SURCOINCHE
from manille.game.question import Question
from manille.reviews.call_sheet import Row
from manille.reviews.grades import INTERRUPTED
from manille.text.language import marked, say

_DOUBLING_MISTAKES = {
    (PASS, COINCHE): marked("missed a coinche"),
    (PASS, SURCOINCHE): marked("missed a surcoinche"),
    (COINCHE, PASS): marked("coinched too lightly"),
    (SURCOINCHE, PASS): marked("surcoinched too lightly"),
}


@dataclass(frozen=True)
class Grade:
    question: Question
    best: Option
    made: Option | None
    cost: Estimate | None

    @property
    def mistake(self) -> str | None:
        """What kind of mistake the call was, unless it was as good as any."""
        if self.made is None or self.made.ties_with_best:
            return None
        made, best = self.made.choice, self.best.choice
        if self.question.auction.contract is not None:
            return _DOUBLING_MISTAKES[made, best]
        if PASS in (made, best):
            return marked("passed instead of naming" if made == PASS else "named instead of passing")
        return marked("named the wrong contract")


def graded(rows: Sequence[Row], settings: Settings) -> list[Grade | str]:
    """A grade or a problem for each row. After an interrupt, the rows not reached have that as their problem."""
    analyse = on_one_thread([row[0] for row in rows if not isinstance(row, str)], settings)

    def grade(row: Row) -> Grade | str:
        if isinstance(row, str):
            return row
        question, call = row
        found = analyse(question)
        if call is None:
            return Grade(question, found.options[0], None, None)
        return Grade(question, found.options[0], found.option(call), found.cost(call))

    grades: list[Grade | str] = []
    try:
        with task(say("Grading calls")) as report, in_order(grade, rows, settings.threads) as results:
            for result in results:
                grades.append(result)
                report(len(grades) / len(rows))
    except KeyboardInterrupt:
        grades += [row if isinstance(row, str) else INTERRUPTED for row in rows[len(grades) :]]
    return grades
