"""How auctions that have come as far as a contract end, deal by deal."""

import functools
from collections.abc import Sequence

import numpy as np

from manille.engine.bidding.bidders import Bidders, FittedBidder, situation
from manille.game.auction import PASS, REPLIES, Auction
from manille.game.cards import CONTRACTS, NO_TRUMP
from manille.kernels.arrays import Array
from manille.kernels.bidding.doubles import DOUBLES, MADE, NOT_MADE, DoubleDecisions, end_doubles, end_fitted_doubles


@functools.lru_cache(maxsize=256)
def _doubles(auctions: tuple[Auction, ...]) -> DoubleDecisions:
    """For each auction: who decides on each double, and by which table, or that it was made or can't be."""
    seats, situations = np.zeros((len(auctions), DOUBLES), np.intp), np.full((len(auctions), DOUBLES, 2), NOT_MADE)
    for number, auction in enumerate(auctions):
        for count, reply in enumerate(auction.replies):
            if reply != PASS:
                situations[number, REPLIES.index(auction.replies[:count])] = MADE
        for point in auction.decisions:
            if point.contract is not None:
                seats[number, double := REPLIES.index(point.replies)] = point.seat
                situations[number, double, int(point.contract == NO_TRUMP)] = situation(point, point.choices[0])[0]
    return DoubleDecisions(seats, situations)


class Doubling:
    """Draws, for each deal, whether four bidders leave a contract undoubled, and who coinches and surcoinches it."""

    def __init__(self, bidders: Bidders) -> None:
        self._bidders, self._fitted = bidders, None
        fitted = [each for each in bidders if isinstance(each, FittedBidder) and each.leanings.shape[1] == 1]
        # The usual case needs no Python between one double and the next.
        if len(fitted) == len(bidders) and all(each.tables is fitted[0].tables for each in fitted):
            self._fitted = fitted[0].tables.ravel(), np.array([each.leanings[:, 0] for each in fitted])

    def __call__(self, auctions: Sequence[Auction], hands: Array, contracts: Array, tie_breaks: Array) -> Array:
        """Draw the endings [auction, deal]. Where North is about to name, `contracts[auction, deal]` says what."""
        endings = np.empty(contracts.shape, np.uint8)
        if self._fitted:
            hands = np.ascontiguousarray(hands)
            end_fitted_doubles(*self._fitted, _doubles(tuple(auctions)), hands, contracts, tie_breaks, endings)
            return endings
        for auction, named, ends in zip(auctions, contracts, endings, strict=True):
            if auction.contract is not None:
                end_doubles(self._chances(auction, hands).ravel(), tie_breaks, ends)
                continue
            chances = np.empty((DOUBLES, hands.shape[1]), np.float32)
            for call in auction.choices:
                if len(which := np.flatnonzero(named == CONTRACTS.index(call))):
                    chances[:, which] = self._chances(auction.then(call), hands.take(which, axis=1))
            end_doubles(chances.ravel(), tie_breaks, ends)
        return endings

    def _chances(self, auction: Auction, hands: Array) -> Array:
        """The chance that each double is made if the auction comes to it, [double, deal]."""
        chances = np.zeros((DOUBLES, hands.shape[1]), np.float32)
        chances[_doubles((auction,)).situations[0, :, 0] == MADE] = 1
        for point in auction.decisions:
            chances[REPLIES.index(point.replies)] = self._bidders[point.seat].chances(hands[point.seat], point)[0]
        return chances
