"""The page of problems that is played with no server, and that prints as a sheet.

It has no script, since a phone's preview of a file runs none: each choice is a radio button, which shows its answer.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from manille.display.html import rendered
from manille.display.words import run_line
from manille.game.cards import SEATS
from manille.game.deal import DealState


class Answer(NamedTuple):
    """What the page says of one call or card."""

    grade: str
    is_right: bool
    title: str
    lines: Sequence[str]


class Exercise(NamedTuple):
    """A position with an answer for each of its choices, and the one answer that is printed."""

    position: DealState
    names: Sequence[str]  # by seat
    origin: str  # where it comes from, if from a deal that somebody played
    story: Sequence[str]  # the partner, the calls and the score
    answers: Mapping[str, Answer]
    key: Sequence[str]  # its headline first

    @property
    def seen(self) -> DealState:
        """The position without any hand."""
        return replace(self.position, hands=(0,) * len(SEATS))


def page_of(title: str, remarks: Sequence[str], exercises: Sequence[Exercise], seed: int | None = None) -> str:
    """One self-contained HTML page. Rules that all the exercises share are named at its top, and else in each."""
    rules = [run_line(each.position.rules, None, seed=seed) for each in exercises]
    shared = rules[:1] if len(set(rules)) == 1 else []
    if not shared:
        exercises = [each._replace(story=[*each.story, line]) for each, line in zip(exercises, rules, strict=True)]
    return rendered("practice/page.html", title=title, remarks=[*remarks, *shared], exercises=exercises)
