"""What shows a lesson to be true: the ledger as a table, and one layout played out after both choices."""

from typing import NamedTuple

import numpy as np

from manille.coach.coaching import lesson_run, second_look
from manille.coach.comparison import Comparison, compare
from manille.coach.ideas import theme_and_idea
from manille.coach.paired_run import PairedRun
from manille.coach.position import CardChoice
from manille.game.cards import PACK, bit, cards_in, side_sign
from manille.game.deal import DealState
from manille.game.question import Question
from manille.kernels.arrays import Array
from manille.search.settings import Settings
from manille.search.stakes import MANCHE, counted, goal

_LAYOUTS_TRIED = 32
# A typical deal has the usual gain above all, and then the usual result.
_WEIGHT_OF_THE_RESULT = 0.25


class Example(NamedTuple):
    """The evidence for a lesson: the rows of its ledger, and a typical deal after each of the two choices."""

    ledger: list[dict[str, object]]  # empty for calls
    lines: tuple[DealState, ...]


def _ledger_rows(both: Comparison, run: PairedRun) -> list[dict[str, object]]:
    """For cards: a row for each point card and one for the tricks, with what it brings after either choice."""
    if not both.fates:
        return []
    ours, (good, bad) = run.our_tricks(), both.fates
    taken = [tricks.cards_where(won) for tricks, won in zip(run.tricks, ours, strict=True)]

    def row(name: str, points: list[Array], *ruffed: float) -> dict[str, object]:
        tally = run.tally(points)
        gain, error = tally.estimate(0, 1)
        cells = {"card": name, "best": tally.mean(0), "choice": tally.mean(1), "gain": gain, "gain_error": error}
        return cells | dict(zip(("best_ruffed", "choice_ruffed"), ruffed, strict=False))

    rows = [
        row(str(card), [card.points * (cards & bit(card) > 0) for cards in taken], good.ruffed[card], bad.ruffed[card])
        for card in cards_in(PACK)
        if card.points
    ]
    return [*rows, row("tricks", [both.question.rules.trick_points * won.sum(axis=0) for won in ours])]


def _most_typical_first(both: Comparison, run: PairedRun) -> Array:
    """The layouts' numbers, first the likely ones where the best choice gains as usual, and by the lesson's idea."""
    weights, values = run.deals.weights, run.values(MANCHE if both.cost.point_worth else counted(both.question))
    gains = np.subtract(*values)
    card = theme_and_idea(both)[1].card if both.best != both.choice else None
    shows_idea = np.ones(len(gains), bool)
    if card:
        won = zip(run.tricks, run.our_tricks(), strict=True)
        after_best, after_choice = (tricks.cards_where(ours) & bit(card) > 0 for tricks, ours in won)
        shows_idea = after_best & ~after_choice
    elif both.fates and CardChoice(both).turns_on_slam:
        shows_idea = np.not_equal(*((ours == (both.question.seat % 2 == 0)).all(axis=0) for ours in run.our_tricks()))
    odd_gain, odd_result = (abs(each - np.average(each, weights=weights)) for each in (gains, values[0]))
    is_likely, distance = weights >= np.median(weights), odd_gain + _WEIGHT_OF_THE_RESULT * odd_result
    # The last key counts most.
    return np.lexsort((-weights, distance, ~is_likely, ~shows_idea, gains <= 0))


def _lines_that_differ(both: Comparison, run: PairedRun, best: str, choice: str) -> tuple[DealState, DealState]:
    """The most typical layout on which the best choice scores more as it is shown, played after each choice.

    A layout's gain may be a mean over several endings of the auction, and only one of those is shown.
    """
    numbers = _most_typical_first(both, run)[: _LAYOUTS_TRIED if both.best != both.choice else 1]
    for number in numbers:
        good, bad = run.line(best, number), run.line(choice, number)
        if side_sign(both.question.seat) * ((good.result or 0) - (bad.result or 0)) > 0:
            return good, bad
    return run.line(best, numbers[0]), run.line(choice, numbers[0])


def example_of(question: Question, settings: Settings, best: str, choice: str) -> Example:
    """The ledger and a typical deal for the lesson on two choices, from the very layouts of that lesson."""
    # Equal cards have one value, so they have one column.
    run = lesson_run(second_look(question, settings), best, best if question.are_equal(best, choice) else choice)
    both = compare(run)
    return Example(_ledger_rows(both, run), _lines_that_differ(both, run, best, choice))


def deal_at_percentile(run: PairedRun, share: float) -> DealState:
    """The deal after the best choice that goes better than this share of all."""
    worst_first = np.argsort(run.values(goal(run.simulation.question))[0], kind="stable")
    shares = run.deals.weights[worst_first].cumsum() / run.deals.weights.sum()
    return run.line(run.choices[0], worst_first[np.searchsorted(shares, share)])
