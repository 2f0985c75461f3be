"""The record of a deal, laid out for the kernels that weigh hidden hands by it."""

import functools
from collections.abc import Iterator

import numpy as np

from manille.engine.beliefs.kinds import Kinds, kind_table
from manille.engine.bidding.bidders import SITUATIONS, Bidder, FittedBidder, MixedBidder, situations_at
from manille.engine.bidding.styles import NAIVE, BidderFactory, naive_chances, naive_needs
from manille.engine.play.contracts import Contracts
from manille.engine.play.table import as_dealt, trick_rules
from manille.game.auction import Auction
from manille.game.cards import SEATS, SUITS, numbers_of
from manille.game.history import History
from manille.game.players import Seating
from manille.game.standing import Standing
from manille.kernels.arrays import Array, aligned_empty
from manille.kernels.play.table import PUBLIC_PLANES, InitialDeals
from manille.kernels.reading.calls import MOST_CHOICES, CallReading
from manille.kernels.reading.cards import CardReading, record_positions
from manille.kernels.simd.lanes import LANES

# During the play, these shares of a player's calls are put down to his own style and to the naive one.
_OWN_SHARE, _NAIVE_SHARE = 0.75, 0.23
# A seat mixes at most two fitted bidders: one with the score in mind, and one without.
_MOST_FITTED = 2


def leniently(bidder: Bidder) -> Bidder:
    """Mix some naive and some random calls into a bidder's, as his calls are read during the play."""
    return MixedBidder(((_OWN_SHARE, bidder), (_NAIVE_SHARE, NAIVE)))


def _parts(bidder: Bidder, share: float = 1) -> Iterator[tuple[float, Bidder]]:
    """Flatten a mixture into its plain bidders, each with its share."""
    if isinstance(bidder, MixedBidder):
        for own, part in bidder.parts:
            yield from _parts(part, share * own)
    else:
        yield share, bidder


@functools.lru_cache(maxsize=32)
def call_reading(auction: Auction, standing: Standing, players: Seating, styles: BidderFactory) -> CallReading:
    """Lay the calls out for the kernels that weigh hands by them.

    No kernel can ask a user's function, so the calls of a seat that bids by one are left out.
    """
    steps = [(before, call) for before, call in auction.steps if not callable(players[before.seat].style)]
    reading = CallReading(
        np.array(
            [(at.seat, at.choices.index(call), len(situations_at(at)), *naive_needs(at)) for at, call in steps], int
        ).reshape(len(steps), -1 if steps else 0),
        styles.fitted.tables.ravel(),
        np.zeros((len(steps), MOST_CHOICES, 2), int),
        np.zeros((len(steps), _MOST_FITTED), np.float32),
        np.zeros((len(steps), _MOST_FITTED, SITUATIONS, 1), np.float32),
        np.zeros((len(steps), 1 << len(SUITS)), np.float32),
    )
    bidders = styles.bidders(players, standing)
    for number, (before, call) in enumerate(steps):
        parts = list(_parts(leniently(bidders[before.seat])))
        reading.situations[number, : len(situations_at(before))] = situations_at(before)
        for place, (share, fitted) in enumerate((s, part) for s, part in parts if isinstance(part, FittedBidder)):
            reading.shares[number, place], reading.leanings[number, place] = share, fitted.leanings
        naively = sum(share for share, part in parts if part is NAIVE) * naive_chances(before)
        at_random = (1 - sum(share for share, _ in parts)) / len(before.choices)
        reading.otherwise[number, : naively.shape[1]] = naively[before.choices.index(call)] + at_random
    return reading


@functools.lru_cache(maxsize=32)
def _start_without_hands(auction: Auction) -> InitialDeals:
    nothing = np.zeros((len(SEATS), 1), np.uint32)
    return as_dealt(Contracts.of(auction), nothing, nothing[0])


def card_reading(history: History, kinds: tuple[Kinds, ...], networks: Array) -> CardReading:
    """Lay the cards played out for the kernels that weigh hands by them, with the table as it stood before each.

    The `networks` [member, byte] are `club`'s for this auction.
    """
    reading = CardReading(
        np.array(numbers_of(history.played), np.intp),
        np.array(history.seats, np.intp),
        aligned_empty((len(history.played) + 1, 1, PUBLIC_PLANES, LANES), np.uint8),
        kind_table(kinds),
        networks,
        trick_rules(history.auction.rules),
    )
    record_positions(_start_without_hands(history.auction), np.zeros(LANES, np.intp), reading)
    return reading
