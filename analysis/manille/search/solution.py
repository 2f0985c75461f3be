"""A deal solved with open cards. Its auction is over, and its four hands are known."""

from dataclasses import dataclass

import numpy as np

from manille.engine.play.solver import best_lines, final_points, points_after_each_card, points_lost
from manille.engine.play.table import Table, table_at
from manille.game.cards import Card, cards_in, side_sign
from manille.game.deal import DealState
from manille.kernels.play.table import TURNS
from manille.text.errors import IllegalError


@dataclass(frozen=True)
class Solution:
    """A position solved with all four hands open: the result of best play, that of each legal card, and a best line."""

    deal: DealState
    points: int  # the declarers' final points
    after_card: dict[Card, int]  # the same after each legal card, best for the player on turn first
    line: DealState  # the whole deal, finished by best play


def _table(deal: DealState) -> Table:
    assert deal.history is not None
    return table_at(deal.history, np.array(deal.hands, np.uint32)[:, None], np.zeros(1, np.uint32))


def declarers_points(deal: DealState) -> int:
    """The declarers' final points with best play. It is refused if they depend on a small card that was guessed."""
    results = (each.points if each.turn is None else int(final_points(_table(each))[0]) for each in deal.completions)
    first = next(results)
    if any(other != first for other in results):
        raise IllegalError("The result depends on which small cards are meant. Name them instead of _.")
    return first


def solution(deal: DealState) -> Solution:
    """Solve a position with open cards: the result of best play, that of each legal card, and a best line."""
    if (seat := deal.turn) is None:
        return Solution(deal, declarers_points(deal), {}, deal)
    table, line = _table(deal), deal
    points = points_after_each_card(table)[0].tolist()
    ranked = sorted(map(Card, deal.choices), key=lambda card: -side_sign(seat) * points[card])
    for cards in best_lines(table, TURNS - table.turn)[0].tolist():
        line = line.then(next(cards_in(cards)))
    return Solution(deal, declarers_points(deal), {card: points[card] for card in ranked}, line)


def lost_in_hindsight(deal: DealState) -> list[int]:
    """The points that each card played lost, with open cards."""
    return points_lost(_table(deal.at(len(deal.auction.calls))), deal.played)
