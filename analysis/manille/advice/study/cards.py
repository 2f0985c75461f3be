"""What each legal card is worth."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from manille.advice.study.play_outs import Outcomes
from manille.engine.players.player import CardPlayer
from manille.engine.posterior import Deals
from manille.engine.referee import finish
from manille.engine.table import table_at
from manille.game.cards import Card, bit
from manille.game.history import History
from manille.game.score import DOUBLINGS


@dataclass(frozen=True)
class CardPlayOuts:
    """Plays sampled deals to their end after each legal card. Equal cards share one play-out, and so one value."""

    history: History
    lowest_equals: Mapping[str, Card]
    player: CardPlayer

    def __call__(self, deals: Deals, choices: Sequence[str]) -> Outcomes:
        table, cards = table_at(self.history, deals.hands, deals.tie_breaks), [self.lowest_equals[c] for c in choices]
        outcomes = {}
        for card in set(cards):
            trial = table.copy()
            trial.play(bit(card))
            finish(self.player, trial)
            outcomes[card] = trial.outcomes()
        doublings = np.zeros((len(choices), DOUBLINGS, table.size), np.float32)
        doublings[:, self.history.auction.doublings] = 1
        return Outcomes(np.array([outcomes[card] for card in cards]), doublings)

    def start_of_play(self, choice: str, deal: Deals) -> History:
        return self.history.then(self.lowest_equals[choice])
