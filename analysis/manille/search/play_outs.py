"""How the choices of a question turn out, deal by deal."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol

import numpy as np

from manille.engine.beliefs.posterior import Deals
from manille.engine.play.card_players import CardPlayer
from manille.engine.play.referee import played_on
from manille.game.cards import Card
from manille.game.history import History
from manille.game.score import DOUBLINGS
from manille.kernels.arrays import Array
from manille.kernels.sums import expect


class Outcomes(NamedTuple):
    """How a batch of simulated deals ended after each of some choices: the tricks' result, and the odds of doubles."""

    outcomes: Array  # [choice, deal]: rows of the `score_table`
    doublings: Array  # [choice, doublings, deal]: the chance that the deal is undoubled, coinched or surcoinched

    @classmethod
    def of_cards(cls, outcomes: Array, doublings: int) -> "Outcomes":
        """The outcomes of play-outs after an auction that is over, and was doubled so many times."""
        chances = np.zeros((len(outcomes), DOUBLINGS, len(outcomes[0])), np.float32)
        chances[:, doublings] = 1
        return cls(outcomes, chances)

    def values(self, payoffs: Array) -> Array:
        """What each deal is worth after each choice: `payoffs[outcome, doublings]`, averaged over the doubles."""
        return self.values_among(len(self.outcomes), np.arange(len(self.outcomes)), payoffs)

    def values_among(self, choices: int, rows: Array, payoffs: Array) -> Array:
        """Write the values into `rows` of a zeroed [choice, deal] array, which has room for all the `choices`."""
        expect(self.outcomes, self.doublings, payoffs, rows, values := np.zeros((choices, self.outcomes.shape[1])))
        return values


class PlayOuts(Protocol):
    """Plays sampled deals to their end after each choice of a question, be it a call or a card."""

    @property
    def player(self) -> CardPlayer: ...

    def __call__(self, deals: Deals, choices: Sequence[str]) -> Outcomes: ...

    def start_of_play(self, choice: str, deal: Deals) -> History:
        """Where one deal stands once the choice is made and the auction is over."""


@dataclass(frozen=True)
class CardPlayOuts:
    """Plays sampled deals to their end after each legal card. Equal cards share one play-out, and so one value."""

    history: History
    lowest_equals: Mapping[str, Card]
    player: CardPlayer

    def __call__(self, deals: Deals, choices: Sequence[str]) -> Outcomes:
        cards = [self.lowest_equals[choice] for choice in choices]
        distinct = list(dict.fromkeys(cards))
        outcomes, _ = played_on(self.player, self.history, distinct, deals.hands, deals.tie_breaks)
        return Outcomes.of_cards(outcomes[list(map(distinct.index, cards))], self.history.auction.doublings)

    def start_of_play(self, choice: str, deal: Deals) -> History:
        return self.history.then(Card(choice))
