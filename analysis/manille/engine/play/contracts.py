"""What a play-out is played under: the rules, and how the auction ended."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from manille.game.auction import Auction
from manille.game.cards import NOBODY
from manille.game.rules import Rules
from manille.kernels.arrays import Array


class Contracts(NamedTuple):
    """The rules that some deals are played under, with their trumps, who named those, and who doubled.

    Each is one number for all the deals, or an array with one for each: [deal], or [line, deal] for several lines of
    play on the same hands. The fast players don't heed the doubles, which only multiply the score.
    """

    rules: Rules
    trumps: Array | int  # a suit, or `NO_TRUMP`
    namer: Array | int
    coincher: Array | int = NOBODY
    surcoincher: Array | int = NOBODY

    @classmethod
    def of(cls, auction: Auction) -> "Contracts":
        """The contract of deals that all had this auction."""
        assert auction.contract is not None
        return cls(auction.rules, auction.contract, auction.namer, *auction.doublers)

    @classmethod
    def of_each(cls, auctions: Sequence[Auction], ends: Array) -> "Contracts":
        """The contracts of deals of which each had the auction at its place in `ends`."""
        by_auction = np.array([cls.of(auction)[1:] for auction in auctions])
        return cls(auctions[0].rules, *by_auction.T.take(ends, axis=1))

    @property
    def doublings(self) -> Array:
        """How many times each deal was doubled: 0, 1 or 2."""
        return np.sum([self.coincher != NOBODY, self.surcoincher != NOBODY], axis=0)  # type: ignore[no-any-return]
