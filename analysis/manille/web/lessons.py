"""A graded choice, in the words of a tutor."""

from typing import NamedTuple

from manille.display.words import label
from manille.game.deal import DealState
from manille.reviews.grades import GradedChoice
from manille.reviews.grading import lesson_for
from manille.reviews.wording import hindsight_lines, what_was_better
from manille.text.language import say, translated
from manille.web.matches import GRADING


class TutorsNote(NamedTuple):
    """What the browser's tutor says about one wrong choice: a title, and a few sentences on what was better and why."""

    step: int
    grade: str
    title: str
    lines: list[str]


def lesson(deal: DealState, decision: GradedChoice, when: str = "") -> TutorsNote:
    better = what_was_better(decision.cost)
    title = say("{choice}: {grade}", choice=label(decision.choice), grade=translated(decision.grade))
    lines = [
        f"{better[0].upper()}{better[1:]}.",
        str(lesson_for(deal, decision, GRADING)),
        *hindsight_lines(decision),
    ]
    return TutorsNote(
        decision.step, decision.grade, " · ".join(filter(None, [when, title[0].upper() + title[1:]])), lines
    )
