"""How the choices of a question turn out, deal by deal."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol

import numpy as np

from manille.engine.beliefs.posterior import Deals
from manille.engine.play.card_players import CardPlayer
from manille.engine.play.referee import NO_PLAN, played_on
from manille.game.cards import Card, cards_in
from manille.game.history import History, replay
from manille.kernels.arrays import Array
from manille.kernels.play_on import Plan
from manille.kernels.sums import look_up


class Outcomes(NamedTuple):
    """How a batch of simulated deals ended after each of some choices: the tricks' result, and the doubles."""

    outcomes: Array  # [choice, deal]: rows of the `score_table`
    doublings: Array  # [choice, deal]: 0 if the deal is undoubled, 1 if it is coinched, and 2 if surcoinched

    @classmethod
    def of_cards(cls, outcomes: Array, doublings: int) -> "Outcomes":
        """The outcomes of play-outs after an auction that is over, and was doubled so many times."""
        return cls(outcomes, np.full(outcomes.shape, doublings, np.uint8))

    def values(self, payoffs: Array) -> Array:
        """What each deal is worth after each choice: its entry of `payoffs[outcome, doublings]`."""
        return self.values_among(len(self.outcomes), np.arange(len(self.outcomes)), payoffs)

    def values_among(self, choices: int, rows: Array, payoffs: Array) -> Array:
        """Write the values into `rows` of a zeroed [choice, deal] array, which has room for all the `choices`."""
        look_up(self.outcomes, self.doublings, payoffs, rows, values := np.zeros((choices, self.outcomes.shape[1])))
        return values


class PlayOuts(Protocol):
    """Plays sampled deals to their end after each choice of a question, be it a call or a card."""

    @property
    def player(self) -> CardPlayer: ...

    def __call__(self, deals: Deals, choices: Sequence[str]) -> Outcomes: ...

    def line(self, choice: str, deal: Deals) -> History:
        """Play one deal to its end after a choice, and return its calls and cards."""


@dataclass(frozen=True)
class CardPlayOuts:
    """Plays sampled deals to their end after each legal card. Equal cards share one play-out, and so one value."""

    history: History
    lowest_equals: Mapping[str, Card]
    player: CardPlayer
    plan: Plan = NO_PLAN  # for the later cards of the seat on turn

    def __call__(self, deals: Deals, choices: Sequence[str]) -> Outcomes:
        cards = [self.lowest_equals[choice] for choice in choices]
        distinct = list(dict.fromkeys(cards))
        outcomes, _ = played_on(self.player, self.history, distinct, deals.hands, deals.tie_breaks, plan=self.plan)
        if len(distinct) < len(cards):
            outcomes = outcomes.take(list(map(distinct.index, cards)), axis=0)
        return Outcomes.of_cards(outcomes, self.history.auction.doublings)

    def recorded(self, deals: Deals, cards: Sequence[Card]) -> tuple[Outcomes, Array]:
        """Play the deals on after these very cards, and also give those played before each turn [card, turn, deal]."""
        ends, gone = played_on(
            self.player, self.history, cards, deals.hands, deals.tie_breaks, plan=self.plan, record=True
        )
        return Outcomes.of_cards(ends, self.history.auction.doublings), gone

    def line(self, choice: str, deal: Deals) -> History:
        _, gone = self.recorded(deal, [Card(choice)])
        return replay(self.history.auction, [next(cards_in(card)) for card in np.diff(gone.ravel()).tolist()])
