"""Simulated bidders. A bidder is handed his own hands and the calls so far, and nothing else."""

import functools
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Protocol

import numpy as np

from manille.game.auction import PASS, REPLIES, Auction
from manille.game.cards import CONTRACTS, NO_TRUMP, NORTH
from manille.kernels.arrays import Array
from manille.kernels.bidding.hand_values import soften, soften_double, value_hands
from manille.kernels.bidding.thresholds import A_LINE, PASSING

# A situation is a kind of call, and has one table of values. For each namer and for suits and no-trump
# there is the naming itself, then a double after each of the `REPLIES`. South's pass comes last.
SITUATIONS = PASSING + 1


def situation(auction: Auction, call: str) -> tuple[int, int]:
    """The table that values a naming, South's pass or a double, and the contract to read it with."""
    if auction.contract is None and call == PASS:
        return PASSING, NO_TRUMP
    contract = CONTRACTS.index(call) if auction.contract is None else auction.contract
    step = 0 if auction.contract is None else 1 + REPLIES.index(auction.replies)
    return (2 * (auction.namer == NORTH) + (contract == NO_TRUMP)) * A_LINE + step, contract


def valued_calls(auction: Auction) -> tuple[str, ...]:
    """The choices that have a table. A double is valued against passing, which then counts for nothing."""
    return auction.choices if auction.contract is None else auction.choices[:1]


@functools.lru_cache(maxsize=1024)
def situations_at(auction: Auction) -> Array:
    """The table and the contract that value each of the `valued_calls`, as an array with a row for each."""
    return np.array([situation(auction, call) for call in valued_calls(auction)])


class Bidder(Protocol):
    """A bidding strategy: for many hands at once, the chance of each call that the auction allows next."""

    def chances(self, hands: Array, auction: Auction) -> Array:
        """The chance of each call with each hand, [choice, deal], in the order of `auction.choices`."""


# One bidder for each seat.
Bidders = Sequence[Bidder]


def soft_chances(values: Array) -> Array:
    """`values` [choice, deal], turned into chances in place, with the softness of a naming."""
    soften(values, np.empty(values.shape[1], np.float32))
    return values


def chances_by_values(values: Array, auction: Auction) -> Array:
    """Turn the `values` [choice, deal] of any decision into chances, in place. A double has its own softness."""
    if auction.contract is None:
        return soft_chances(values)
    soften_double(values)
    return values


@dataclass(frozen=True, eq=False)
class FittedBidder:
    """A bidder who looks up each call's expected points in fitted tables, and chooses by a sharp softmax."""

    tables: Array  # float32 [situation, row, holding]
    # Points added to the values, for a style or a score: [situation, deal], or [situation, 1] for all deals alike.
    leanings: Array = field(default_factory=lambda: np.zeros((SITUATIONS, 1), np.float32))

    def values(self, hands: Array, auction: Auction) -> Array:
        """The expected points of each call with each hand, [choice, deal]."""
        values = np.zeros((len(auction.choices), len(hands)), np.float32)
        hands = np.ascontiguousarray(hands, np.uint32)
        value_hands(self.tables.ravel(), self.leanings, situations_at(auction), hands, auction.contract is None, values)
        return values

    def chances(self, hands: Array, auction: Auction) -> Array:
        return chances_by_values(self.values(hands, auction), auction)


class OneHand:
    """Wraps the bidder of a seat that holds the same hand in every deal, so that his chances are computed only once."""

    def __init__(self, bidder: Bidder, hand: int) -> None:
        self._chances = functools.cache(functools.partial(bidder.chances, np.array([hand], np.uint32)))

    def chances(self, hands: Array, auction: Auction) -> Array:
        return self._chances(auction)


@dataclass(frozen=True)
class MixedBidder:
    """Makes each call as one of several bidders would, picked by their shares. Any share left over is a random call."""

    parts: tuple[tuple[float, Bidder], ...]

    def chances(self, hands: Array, auction: Auction) -> Array:
        return _chances_of(self, hands, auction, slice(None))


def _chances_of(bidder: Bidder, hands: Array, auction: Auction, choices: int | slice) -> Array:
    """Some rows of his chances. Of a mixture, only those rows are mixed."""
    if not isinstance(bidder, MixedBidder):
        return bidder.chances(hands, auction)[choices]
    at_random = (1 - sum(share for share, _ in bidder.parts)) / len(auction.choices)
    return np.add(sum(share * _chances_of(part, hands, auction, choices) for share, part in bidder.parts), at_random)


def likelihood(bidders: Bidders, auction: Auction, own_seat: int | None, hands: Array) -> Array:
    """The chance, in each deal, that the seats but my own would have called as they did."""
    product = np.ones(hands.shape[1])
    for before, call in auction.steps:
        if before.seat != own_seat:
            product *= _chances_of(bidders[before.seat], hands[before.seat], before, before.choices.index(call))
    return product
