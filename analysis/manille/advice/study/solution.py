"""A deal solved with open cards."""

from dataclasses import dataclass

import numpy as np

from manille.engine.solver import best_lines, final_points, points_after_each_card
from manille.engine.table import Table, table_at
from manille.game.cards import Card, cards_in, mask_of, side_sign
from manille.game.history import History, OpenDeal
from manille.kernels.play.table import TURNS


@dataclass(frozen=True)
class Solution:
    deal: OpenDeal
    points: int  # the declarers' final points
    after_card: dict[Card, int]  # the same after each legal card, best for the player on turn first
    line: History  # the whole deal, finished by best play


def _table(deal: OpenDeal) -> Table:
    return table_at(deal.history, np.array(deal.hands, np.uint32)[:, None], np.zeros(1, np.uint32))


def declarers_points(deal: OpenDeal) -> int:
    table = _table(deal)
    return int((table.points if table.turn == TURNS else final_points(table))[0])


def solution(deal: OpenDeal) -> Solution:
    history, table = deal.history, _table(deal)
    if table.turn == TURNS:
        return Solution(deal, declarers_points(deal), {}, history)
    points = points_after_each_card(table)[0].tolist()
    legal = cards_in(history.playable(deal.hands[history.on_turn] & ~mask_of(history.played)))
    ranked = sorted(legal, key=lambda card: -side_sign(history.on_turn) * points[card])
    for cards in best_lines(table, TURNS - table.turn)[0].tolist():
        history = history.then(next(cards_in(cards)))
    return Solution(deal, points[ranked[0]], {card: points[card] for card in ranked}, history)
