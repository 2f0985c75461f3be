"""The public explanation of one choice: its sentences, its ledger, and two lines of play."""

from __future__ import annotations

import functools
from typing import TYPE_CHECKING, Self

from manille.advice.records import lesson_record
from manille.coach.lesson import Lesson
from manille.deals.deal import Deal
from manille.display.caller import LocalisedResult, frame_of, public
from manille.display.html import rendered
from manille.display.screen import CommandResult, Grid, Lines, Screen
from manille.display.words import hand_text, how_it_ended, label, seat_name, trick_rows, what_was_said
from manille.game.cards import SEATS
from manille.game.deal import DealState
from manille.game.question import Question
from manille.search.settings import Settings
from manille.text.language import say, terms

if TYPE_CHECKING:
    import pandas as pd

    from manille.coach.examples import Example


def _trick_cells(deal: DealState) -> list[list[str]]:
    """Each trick's cards in the order played, after its leader's name, and what it is worth to whom."""
    cells = []
    for trick in trick_rows(deal):
        in_order = trick.cards[trick.leader :] + trick.cards[: trick.leader]
        led = f"{seat_name(trick.leader)[0]}: {terms(' '.join(map(str, in_order)))}"
        cells.append([led, f"{seat_name(trick.winner or 0)[0]} {trick.points}"])
    return cells


def line_story(deal: DealState, question: Question) -> str:
    """How an example deal ended, in words. After a call, the rest of the auction differs too."""
    calls = "" if question.history else what_was_said(deal.auction, question.seat)
    return f"{calls} {how_it_ended(deal, question.seat)}".strip()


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
    def cost_model_error(self) -> float:
        return self._lesson.cost.model_error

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

    def _screen(self) -> Screen:
        """The lesson, with one deal as it goes after the best choice and after the other."""
        names, question, lines = (self.best, self.choice), self._question, self._example.lines
        said = [Lines([say("Why not {choice}?", choice=self.choice)], "headline"), Lines([str(self._lesson)])]
        if self.theme is None:
            return [said]
        hands = [f"{seat_name(each):5}  {hand_text(lines[0].hands[each])}" for each in range(len(SEATS))]
        headings = [say("trick"), *(each for name in names for each in (label(name), say("won by")))]
        rows = [
            [str(number), *good, *bad]
            for number, (good, bad) in enumerate(zip(*map(_trick_cells, lines), strict=True), 1)
        ]
        ends = [
            say("After {choice}: {story}", choice=name, story=line_story(deal, question))
            for name, deal in zip(names, lines, strict=True)
        ]
        first = len(question.history.tricks) if question.history else 0
        return [
            said,
            [Lines([say("One typical deal, played both ways")], "bold"), Lines(hands)],
            [Grid(headings, rows[first:], text_columns=len(headings))],
            [Lines(ends)],
        ]

    def command_result(self) -> CommandResult:
        """What `--why-not` prints: the lesson, with its ledger and its example deal."""
        record = lesson_record(self._lesson) | {"ledger": self._example.ledger, "lines": list(map(str, self.lines))}
        return CommandResult(self._screen(), record)
