"""What shows a lesson to be true: the ledger as a table, and one layout played out after both choices."""

from typing import NamedTuple

import numpy as np

from manille.coach.coaching import are_equal, simulation_for_lessons
from manille.coach.comparison import Comparison, PlayedPair, compare
from manille.coach.ideas import theme_and_idea
from manille.coach.lesson import Lesson
from manille.display.screen import Grid, Lines, Screen
from manille.display.words import hand_text, how_it_ended, label, seat_name, trick_rows, what_was_said
from manille.engine.stats.tally import Tally
from manille.game.cards import PACK, SEATS, bit, cards_in
from manille.game.deal import DealState
from manille.game.question import Question
from manille.kernels.arrays import Array
from manille.search.play_outs import played_line
from manille.search.settings import Settings
from manille.text.language import say, terms


class Example(NamedTuple):
    """The evidence for a lesson: the rows of its ledger, and a typical deal after each of the two choices."""

    ledger: list[dict[str, object]]  # empty for calls
    lines: tuple[DealState, ...]


def _our_tricks(both: Comparison, pair: PlayedPair) -> list[Array]:
    """For each choice, [trick, deal]: whether the player's side took it."""
    return [tricks.winners % 2 == both.question.seat % 2 for tricks in pair.tricks]


def _ledger_rows(both: Comparison, pair: PlayedPair, deals_a_round: int) -> list[dict[str, object]]:
    if not both.fates:
        return []
    ours, (good, bad) = _our_tricks(both, pair), both.fates
    taken = [tricks.cards_where(won) for tricks, won in zip(pair.tricks, ours, strict=True)]

    def row(name: str, points: list[Array], *ruffed: float) -> dict[str, object]:
        tally = Tally.of(points, pair.deals.weights, deals_a_round)
        gain, error = tally.estimate(0, 1)
        cells = {"card": name, "best": tally.mean(0), "choice": tally.mean(1), "gain": gain, "gain_error": error}
        return cells | dict(zip(("best_ruffed", "choice_ruffed"), ruffed, strict=False))

    rows = [
        row(str(card), [card.points * (cards & bit(card) > 0) for cards in taken], good.ruffed[card], bad.ruffed[card])
        for card in cards_in(PACK)
        if card.points
    ]
    return [*rows, row("tricks", [both.question.rules.trick_points * won.sum(axis=0) for won in ours])]


def _typical_deal(both: Comparison, pair: PlayedPair) -> int:
    """A likely layout on which the best choice gains about what it usually does, and by the lesson's idea."""
    weights, gains = pair.deals.weights, pair.gains
    card = theme_and_idea(both)[1].card if both.best != both.choice else None
    shows_idea = np.ones(len(gains), bool)
    if card:
        won = zip(pair.tricks, _our_tricks(both, pair), strict=True)
        after_best, after_choice = (tricks.cards_where(ours) & bit(card) > 0 for tricks, ours in won)
        shows_idea = after_best & ~after_choice
    is_likely, distance = weights >= np.median(weights), abs(gains - np.average(gains, weights=weights))
    # The last key counts most.
    return int(np.lexsort((-weights, distance, ~is_likely, ~shows_idea, gains <= 0))[0])


def example_of(question: Question, settings: Settings, best: str, choice: str) -> Example:
    """On the same layouts as the lesson."""
    simulation = simulation_for_lessons(question, settings)
    # Equal cards have one value, so they have one column.
    both, pair = compare(simulation, best, best if are_equal(question, best, choice) else choice)
    deal = pair.deals.part(slice(number := _typical_deal(both, pair), number + 1))
    lines = tuple(played_line(simulation.play_outs, each, deal, question.standing) for each in (best, choice))
    return Example(_ledger_rows(both, pair, simulation.deals_a_round), lines)


def _trick_cells(deal: DealState) -> list[list[str]]:
    """Each trick's cards in the order played, after its leader's name, and what it is worth to whom."""
    cells = []
    for trick in trick_rows(deal):
        in_order = trick.cards[trick.leader :] + trick.cards[: trick.leader]
        led = f"{seat_name(trick.leader)[0]}: {terms(' '.join(map(str, in_order)))}"
        cells.append([led, f"{seat_name(trick.winner or 0)[0]} {trick.points}"])
    return cells


def example_screen(lesson: Lesson, question: Question, example: Example) -> Screen:
    names = lesson.cost.best, lesson.choice
    said = [Lines([say("Why not {choice}?", choice=lesson.choice)], "headline"), Lines([str(lesson)])]
    if lesson.theme is None:
        return [said]
    hands = [f"{seat_name(each):5}  {hand_text(example.lines[0].hands[each])}" for each in range(len(SEATS))]
    headings = [say("trick"), *(each for name in names for each in (label(name), say("won by")))]
    rows = [
        [str(number), *good, *bad]
        for number, (good, bad) in enumerate(zip(*map(_trick_cells, example.lines), strict=True), 1)
    ]
    ends = [
        say("After {choice}: {story}", choice=name, story=line_story(deal, question))
        for name, deal in zip(names, example.lines, strict=True)
    ]
    first = len(question.history.tricks) if question.history else 0
    return [
        said,
        [Lines([say("One typical deal, played both ways")], "bold"), Lines(hands)],
        [Grid(headings, rows[first:], text_columns=len(headings))],
        [Lines(ends)],
    ]


def line_story(deal: DealState, question: Question) -> str:
    """How one of the two lines ended. After a call, the rest of the auction differs too."""
    calls = "" if question.history else what_was_said(deal.auction, question.seat)
    return f"{calls} {how_it_ended(deal, question.seat)}".strip()
