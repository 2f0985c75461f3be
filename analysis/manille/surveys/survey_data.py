"""Finished surveys, as arrays."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from manille.engine.arrays import holdings
from manille.game.auction import Auction
from manille.game.cards import CONTRACTS, NO_TRUMP, SUIT_SIZE, SUITS
from manille.kernels.arrays import Array


@dataclass(frozen=True)
class SurveyData:
    """The hands surveyed at one point of the auction and each choice's value, as arrays. Trumps are renamed hearts."""

    auction: Auction
    hands: Array
    weights: Array  # they add up to how often a deal comes to this situation, in any suit
    values: Array  # [choice, hand]; for a lead, NaN where the hand lacks the card

    @classmethod
    def of(cls, auction: Auction, chance: float, hands: Array, weights: Array, values: Array) -> "SurveyData":
        """One survey's arrays with its trumps renamed hearts, since no suit is special."""
        if auction.contract is not None and auction.contract != NO_TRUMP:
            turned = np.roll(holdings(hands), CONTRACTS.index("hearts") - auction.contract, axis=1)
            hands, chance = turned.view(np.uint32).ravel(), chance * len(SUITS)
            if not auction.choices:
                values = np.roll(values, (CONTRACTS.index("hearts") - auction.contract) * SUIT_SIZE, axis=0)
        calls = tuple("hearts" if call in SUITS else call for call in auction.calls)
        return cls(Auction(auction.rules, calls), hands, weights * (chance / weights.sum()), values)

    def value_of(self, choice: str) -> Array:
        return self.values[self.auction.choices.index(choice)]  # type: ignore[no-any-return]


def pooled(surveys: Sequence[SurveyData]) -> list[SurveyData]:
    """Merge the surveys of each situation, which count by their size, and put them in the order of the auction."""
    found = []
    points = Auction(surveys[0].auction.rules).decisions
    for point in dict.fromkeys([*points, *(survey.auction for survey in surveys)]):
        if alike := [survey for survey in surveys if survey.auction == point]:
            hands = np.concatenate([survey.hands for survey in alike])
            weights = np.concatenate([survey.weights * len(survey.hands) / len(hands) for survey in alike])
            found.append(SurveyData(point, hands, weights, np.concatenate([survey.values for survey in alike], axis=1)))
    return found
