"""What shows a lesson to be true: the ledger as a table, and one layout played out after both choices."""

from typing import NamedTuple

import numpy as np

from manille.coach.coaching import lesson_run, second_look
from manille.coach.comparison import Comparison, compare
from manille.coach.ideas import theme_and_idea
from manille.coach.paired_run import PairedRun
from manille.game.cards import PACK, bit, cards_in
from manille.game.deal import DealState
from manille.game.question import Question
from manille.kernels.arrays import Array
from manille.search.settings import Settings
from manille.search.stakes import MANCHE, counted, goal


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


def _typical_deal(both: Comparison, run: PairedRun) -> int:
    """A likely layout on which the best choice gains about what it usually does, and by the lesson's idea."""
    weights, gains = (
        run.deals.weights,
        np.subtract(*run.values(MANCHE if both.cost.point_worth else counted(both.question))),
    )
    card = theme_and_idea(both)[1].card if both.best != both.choice else None
    shows_idea = np.ones(len(gains), bool)
    if card:
        won = zip(run.tricks, run.our_tricks(), strict=True)
        after_best, after_choice = (tricks.cards_where(ours) & bit(card) > 0 for tricks, ours in won)
        shows_idea = after_best & ~after_choice
    is_likely, distance = weights >= np.median(weights), abs(gains - np.average(gains, weights=weights))
    # The last key counts most.
    return int(np.lexsort((-weights, distance, ~is_likely, ~shows_idea, gains <= 0))[0])


def example_of(question: Question, settings: Settings, best: str, choice: str) -> Example:
    """The ledger and a typical deal for the lesson on two choices, from the very layouts of that lesson."""
    # Equal cards have one value, so they have one column.
    run = lesson_run(second_look(question, settings), best, best if question.are_equal(best, choice) else choice)
    number = _typical_deal(both := compare(run), run)
    return Example(_ledger_rows(both, run), (run.line(best, number), run.line(choice, number)))


def deal_at_percentile(run: PairedRun, share: float) -> DealState:
    """The deal after the best choice that goes better than this share of all."""
    worst_first = np.argsort(run.values(goal(run.simulation.question))[0], kind="stable")
    shares = run.deals.weights[worst_first].cumsum() / run.deals.weights.sum()
    return run.line(run.choices[0], worst_first[np.searchsorted(shares, share)])
