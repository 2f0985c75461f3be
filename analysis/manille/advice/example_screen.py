"""An example deal on a screen, played both ways side by side."""

from collections.abc import Sequence

from manille.coach.lesson import Lesson
from manille.display.screen import Grid, Lines, Screen
from manille.display.words import hand_text, how_it_ended, label, seat_name, trick_rows, what_was_said
from manille.game.cards import SEATS
from manille.game.deal import DealState
from manille.game.question import Question
from manille.text.language import say, terms


def _trick_cells(deal: DealState) -> list[list[str]]:
    """Each trick's cards in the order played, after its leader's name, and what it is worth to whom."""
    cells = []
    for trick in trick_rows(deal):
        in_order = trick.cards[trick.leader :] + trick.cards[: trick.leader]
        led = f"{seat_name(trick.leader)[0]}: {terms(' '.join(map(str, in_order)))}"
        cells.append([led, f"{seat_name(trick.winner or 0)[0]} {trick.points}"])
    return cells


def example_screen(lesson: Lesson, question: Question, lines: Sequence[DealState]) -> Screen:
    """A lesson, with one deal as it goes after the best choice and after the other."""
    names = lesson.cost.best, lesson.choice
    said = [Lines([say("Why not {choice}?", choice=lesson.choice)], "headline"), Lines([str(lesson)])]
    if lesson.theme is None:
        return [said]
    hands = [f"{seat_name(each):5}  {hand_text(lines[0].hands[each])}" for each in range(len(SEATS))]
    headings = [say("trick"), *(each for name in names for each in (label(name), say("won by")))]
    rows = [
        [str(number), *good, *bad] for number, (good, bad) in enumerate(zip(*map(_trick_cells, lines), strict=True), 1)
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


def line_story(deal: DealState, question: Question) -> str:
    """How an example deal ended, in words. After a call, the rest of the auction differs too."""
    calls = "" if question.history else what_was_said(deal.auction, question.seat)
    return f"{calls} {how_it_ended(deal, question.seat)}".strip()
