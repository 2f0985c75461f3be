"""A wrong choice as the site shows it: what was chosen, what was better and by how much, and why."""

from typing import NamedTuple

from manille.display.words import label
from manille.reviews.grades import GradedChoice
from manille.reviews.wording import default_table_lines, hindsight_lines, what_was_better
from manille.text.language import say, translated


class MistakeNote(NamedTuple):
    """The title and the few sentences that the site shows for one wrong choice."""

    grade: str
    title: str
    lines: list[str]
    link: str


def _capitalised(text: str) -> str:
    return text[0].upper() + text[1:]


def mistake_note(decision: GradedChoice, *circumstances: str, link: str = "") -> MistakeNote:
    """The note on a wrong choice. The `circumstances`, such as the trick and the player, come first in its title."""
    title = _capitalised(say("{choice}: {grade}", choice=label(decision.choice), grade=translated(decision.grade)))
    lines = [
        f"{_capitalised(what_was_better(decision.cost))}.",
        str(decision.lesson),
        *default_table_lines(decision),
        *hindsight_lines(decision),
    ]
    return MistakeNote(decision.grade, " · ".join([*filter(None, circumstances), title]), lines, link)
