"""The public explanation of one choice: its sentences, its ledger, and two lines of play."""

from __future__ import annotations

import functools
from typing import TYPE_CHECKING, Self

from manille.advice.example_screen import example_screen, line_story
from manille.advice.records import lesson_record
from manille.coach.lesson import Lesson
from manille.deals.deal import Deal
from manille.display.caller import LocalisedResult, frame_of, public
from manille.display.html import rendered
from manille.display.screen import CommandResult
from manille.game.question import Question
from manille.search.settings import Settings

if TYPE_CHECKING:
    import pandas as pd

    from manille.coach.examples import Example


class Explanation(str, LocalisedResult):
    """Why one call or card is worse than the best. It is the coach's sentences, as a string, and draws in Jupyter."""

    def __new__(cls, lesson: Lesson | str, *position: object) -> Self:
        # A copy is made from its text, and then given the rest.
        return super().__new__(cls, str(lesson))

    def __init__(self, lesson: Lesson, question: Question, settings: Settings) -> None:
        LocalisedResult.__init__(self)
        self._lesson, self._question, self._settings = lesson, question, settings

    @property
    def best(self) -> str:
        return self._lesson.cost.best

    @property
    def choice(self) -> str:
        """The call or card that is compared with the best."""
        return self._lesson.choice

    @property
    def cost(self) -> float:
        """The points that it loses, on the layouts of the ledger."""
        return self._lesson.cost.points.value

    @property
    def cost_error(self) -> float:
        return self._lesson.cost.points.error

    @property
    def theme(self) -> str | None:
        """The idea's name, such as `draw-trumps`; `other` if none fits, and None where the two are level."""
        return self._lesson.theme

    @functools.cached_property
    def _example(self) -> Example:
        from manille.coach.examples import example_of

        return example_of(self._question, self._settings, self.best, self.choice)

    @property
    @public
    def ledger(self) -> pd.DataFrame | None:
        """For cards: the points that your side takes from each point card, and for `tricks`, after either choice."""
        return frame_of(self._example.ledger, index="card") if self._question.history else None

    @property
    @public
    def lines(self) -> tuple[Deal, Deal]:
        """One typical layout played to its end twice: after the best choice, and after this one."""
        after_best, after_choice = map(Deal.of, self._example.lines)
        return after_best, after_choice

    @public
    def _repr_html_(self) -> str:
        lines = zip((self.best, self.choice), self._example.lines, strict=True) if self.theme else ()
        stories = [(choice, deal, line_story(deal, self._question)) for choice, deal in lines]
        return rendered("advice/explanation.html", text=str(self), lines=stories)

    def command_result(self) -> CommandResult:
        """What `--why-not` prints: the lesson, with its ledger and its example deal."""
        record = lesson_record(self._lesson) | {"ledger": self._example.ledger, "lines": list(map(str, self.lines))}
        return CommandResult(example_screen(self._lesson, self._question, self._example.lines), record)
