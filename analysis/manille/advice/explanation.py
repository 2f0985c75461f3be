"""The public explanation of one choice: its sentences, its ledger, and two lines of play."""

from __future__ import annotations

import functools
from typing import TYPE_CHECKING, Self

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

    _lesson: Lesson
    _question: Question
    _settings: Settings

    def __new__(cls, lesson: Lesson, question: Question, settings: Settings) -> Self:
        return super().__new__(cls, str(lesson))

    def __init__(self, lesson: Lesson, question: Question, settings: Settings) -> None:
        LocalisedResult.__init__(self)
        self._lesson, self._question, self._settings = lesson, question, settings

    def __reduce__(self) -> tuple[type[str], tuple[str]]:
        # Copied or sent to another process, it is its sentences. The rest would need the analysis.
        return str, (str(self),)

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
        from manille.coach.examples import line_story

        lines = zip((self.best, self.choice), self._example.lines, strict=True) if self.theme else ()
        stories = [(choice, deal, line_story(deal, self._question)) for choice, deal in lines]
        return rendered("advice/explanation.html", text=str(self), lines=stories)


def explanation_result(said: Explanation) -> CommandResult:
    """For the command line. It is no member, since members are promised to users."""
    from manille.coach.examples import example_screen

    record = lesson_record(said._lesson) | {"ledger": said._example.ledger, "lines": list(map(str, said.lines))}
    return CommandResult(example_screen(said._lesson, said._question, said._example), record)
