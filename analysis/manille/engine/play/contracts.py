"""What a play-out is played under: the rules, and how the auction ended."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from manille.game.auction import DOUBLES_BY_ENDING, PASS, Auction
from manille.game.rules import Rules
from manille.kernels.arrays import Array

_DOUBLINGS_BY_ENDING = np.array([len(calls) - calls.count(PASS) for calls in DOUBLES_BY_ENDING], np.uint8)


class Contracts(NamedTuple):
    """The rules that some deals are played under, with their trumps, who named those, and who doubled.

    Each is one number for all the deals, or an array with one for each: [deal], or [line, deal] for several lines of
    play on the same hands.
    """

    rules: Rules
    trumps: Array | int  # a suit, or `NO_TRUMP`
    namer: Array | int
    ending: Array | int = 0  # as in `Auction.ending`

    @classmethod
    def of(cls, auction: Auction) -> "Contracts":
        """The contract of deals that all had this auction."""
        assert auction.contract is not None
        return cls(auction.rules, auction.contract, auction.namer, auction.ending)

    @classmethod
    def of_each(cls, auctions: Sequence[Auction], ends: Array) -> "Contracts":
        """The contracts of deals of which each had the auction at its place in `ends`."""
        by_auction = np.array([cls.of(auction)[1:] for auction in auctions])
        return cls(auctions[0].rules, *by_auction.T.take(ends, axis=1))

    @property
    def lines(self) -> tuple[int, ...]:
        """The number of lines of play as a shape, which is empty if there is just the one."""
        return next((each.shape[:1] for each in self[1:] if isinstance(each, np.ndarray) and each.ndim > 1), ())

    @property
    def doublings(self) -> Array:
        """How many times each deal was doubled: 0, 1 or 2."""
        return _DOUBLINGS_BY_ENDING.take(self.ending)
