"""Walking the whole auction on deals whose every contract is played out."""

import functools
from collections.abc import Callable, Mapping
from dataclasses import dataclass

import numpy as np

from manille.engine.bidding.bidders import Bidder, Bidders
from manille.engine.play.card_players import CardPlayer
from manille.engine.play.contracts import Contracts
from manille.engine.play.referee import played_out
from manille.game.auction import Auction
from manille.game.rules import Rules
from manille.kernels.arrays import Array


class ContractValues:
    """What any finished auction is worth on a fixed set of deals. Each contract is played out once, when first asked.

    `worth` is [outcome, doublings].
    """

    def __init__(self, rules: Rules, player: CardPlayer, hands: Array, tie_breaks: Array, worth: Array) -> None:
        self.hands, self._worth = hands, worth
        self._outcomes = functools.cache(
            lambda contract, namer: played_out(player, Contracts(rules, contract, namer), hands, tie_breaks)
        )

    def valued(self, bidder: Bidder) -> Callable[[Auction], tuple[Array, Array]]:
        """A function from a point of the auction to his chances and each choice's worth, with him in all seats."""

        @functools.cache
        def at(auction: Auction) -> tuple[Array, Array]:
            worths = [
                np.multiply(*at(after)).sum(axis=0) if after.choices else self.at_end(after)
                for after in map(auction.then, auction.choices)
            ]
            return bidder.chances(self.hands[auction.seat], auction), np.array(worths)

        return at

    def at_end(self, auction: Auction) -> Array:
        """What each deal is worth after this finished auction."""
        return self._worth[self._outcomes(auction.contract, auction.namer), auction.doublings]  # type: ignore[no-any-return]


@dataclass(frozen=True)
class _PlannedBidder:
    """A bidder for one known hand, whose call at each point of the auction is fixed in advance."""

    picks: Mapping[Auction, int]

    def chances(self, hands: Array, auction: Auction) -> Array:
        chances = np.zeros((len(auction.choices), len(hands)), np.float32)
        chances[self.picks[auction]] = 1
        return chances


def best_reply(auction: Auction, bidders: Bidders, contracts: ContractValues, weights: Array) -> Bidder:
    """The calls that do best over these deals for the seat on turn, who holds the same hand in all of them."""
    picks = {}

    def expected(point: Auction, reach: Array) -> float:
        if not point.choices:
            return float((reach * contracts.at_end(point)).sum())
        if point.seat == auction.seat:
            worths = [expected(point.then(call), reach) for call in point.choices]
            # Of equal choices, the last is the quiet one.
            picks[point] = max(reversed(range(len(worths))), key=worths.__getitem__)
            return worths[picks[point]]
        chances = bidders[point.seat].chances(contracts.hands[point.seat], point)
        return sum(
            expected(point.then(call), reach * chance) for call, chance in zip(point.choices, chances, strict=True)
        )

    expected(auction, weights)
    return _PlannedBidder(picks)
