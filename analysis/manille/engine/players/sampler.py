"""`sampler:N`, the textbook yardstick."""

import numpy as np

from manille.engine.beliefs.layouts import Knowledge, Layouts
from manille.engine.play.solver import points_after_each_card
from manille.engine.play.table import table_at
from manille.engine.players.searcher import Searcher
from manille.engine.watch import stop_if_asked
from manille.game.cards import side_sign
from manille.game.question import Question
from manille.kernels.arrays import Array

_SOLVED_AT_ONCE = 20


class Sampler(Searcher):
    """Perfect-information Monte Carlo: he solves uniformly drawn layouts, and plays the card that does best."""

    def __init__(self, layouts: int) -> None:
        self.layouts, self.cost = layouts, 25_000 * layouts

    def _pick(self, question: Question, cards: Array, rng: np.random.Generator) -> int:
        assert question.history is not None
        hands = Layouts(Knowledge.of(question)).draw(rng, self.layouts)
        totals = np.zeros(len(cards))
        for some in np.array_split(hands, -(-self.layouts // _SOLVED_AT_ONCE), axis=1):
            stop_if_asked()
            table = table_at(question.history, some, np.zeros(some.shape[1], np.uint32))
            totals += points_after_each_card(table)[:, cards].sum(axis=0)
        return int(cards[(side_sign(question.seat) * totals).argmax()])
