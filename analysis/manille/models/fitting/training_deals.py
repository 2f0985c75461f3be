"""The contracts that `club` is trained on."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from manille.engine.arrays import points_held, suit_strengths
from manille.engine.bidding.auctions import MOST_CALLS, by_seats, final_auctions
from manille.engine.bidding.bidders import Bidder
from manille.engine.play.contracts import Contracts
from manille.engine.play.dealing import for_members, random_bits, shuffled
from manille.engine.play.table import Table
from manille.engine.watch import stop_if_asked
from manille.game.auction import opening
from manille.game.cards import NO_TRUMP, NORTH, SEATS, SOUTH, SUITS
from manille.game.rules import Rules
from manille.kernels.arrays import Array
from manille.kernels.play.table import ENDINGS

# A set of deals is an array of words [row, deal]: the four hands, and then these.
_TRUMPS, _NAMER = len(SEATS), len(SEATS) + 1
_NO_DEALS = np.zeros((_NAMER + 1, 0), np.uint32)
_DEALS_A_CHUNK = 1 << 15
# A slam is lost on most deals, and teaches nothing there: half the forced no-trumps get a strong hand.
_STRONG_AMONG = 8


class Mix(NamedTuple):
    """The shares of a network's training deals. In the rest the namer picks his longest suit, as people do."""

    # Those that the bidder really bids, to the network's ending of the auction.
    bid: float
    no_trump: float  # at most so many of them have no trumps
    # An analysis values bad calls too, so some contracts are forced on any hand.
    any_suit: float
    any_no_trump: float


class BidDeals:
    """A stock of deals that a bidder has bid, sorted by the ending of the auction and by whether there are trumps."""

    def __init__(self, rules: Rules, bidder: Bidder, rng: np.random.Generator, deals: int, most_of_a_kind: int) -> None:
        parts = [[_NO_DEALS] for _ in range(2 * ENDINGS)]
        for _ in range(deals // _DEALS_A_CHUNK):
            stop_if_asked()
            hands, uniforms = shuffled(rng, _DEALS_A_CHUNK), rng.random((MOST_CALLS, _DEALS_A_CHUNK))
            bid = Contracts.of_each(*final_auctions(opening(rules), by_seats([bidder] * len(SEATS), hands), uniforms))
            chunk, kinds = np.vstack([hands, bid.trumps, bid.namer]), 2 * bid.ending + (bid.trumps == NO_TRUMP)
            for kind, found in enumerate(parts):
                if sum(part.shape[1] for part in found) < most_of_a_kind:
                    found.append(chunk[:, kinds == kind].astype(np.uint32))
        self._by_kind = [np.concatenate(found, axis=1) for found in parts]

    def of(self, ending: int, *, no_trump: bool) -> Array:
        return self._by_kind[2 * ending + no_trump]


def _forced(rng: np.random.Generator, longest: int, any_suit: int, no_trump: int) -> Array:
    """So many deals of each kind, in which South or North is made to name that, whatever he holds."""
    strong, hands = no_trump // 2, shuffled(rng, longest + any_suit + no_trump)
    pool = shuffled(rng, _STRONG_AMONG * strong)
    best = np.argsort(-2 * points_held(pool[SOUTH]) - points_held(pool[NORTH]), kind="stable")[:strong]
    hands[:, :strong] = pool[:, best]
    trumps = suit_strengths(hands[SOUTH]).argmax(axis=1)
    trumps[:no_trump], trumps[no_trump : no_trump + any_suit] = NO_TRUMP, rng.integers(len(SUITS), size=any_suit)
    namers = rng.choice([SOUTH, NORTH], len(trumps))
    return np.vstack([np.where(namers == NORTH, np.roll(hands, NORTH, axis=0), hands), trumps, namers]).astype(
        np.uint32
    )


def training_tables(
    rules: Rules, stock: BidDeals | None, ending: int, mix: Mix, rng: np.random.Generator, shape: tuple[int, int]
) -> Iterator[Table]:
    """Deal tables to train the network for one ending on. `shape` is their number, and the deals at each.

    No deal of the `stock` is used twice. Where it has too few, forced contracts fill the table up.
    """
    count, size = shape
    for number in range(count):
        any_suit, no_trump, bid = int(mix.any_suit * size), int(mix.any_no_trump * size), _NO_DEALS
        if stock:
            without_trumps = stock.of(ending, no_trump=True)[:, number::count][:, : int(mix.no_trump * size)]
            bid = np.hstack([without_trumps, stock.of(ending, no_trump=False)[:, number::count]])[
                :, : int(mix.bid * size)
            ]
        deals = np.hstack([bid, _forced(rng, size - bid.shape[1] - any_suit - no_trump, any_suit, no_trump)])
        # The network learns from the deals in their order, so the kinds must not come in runs.
        deals = deals.take(rng.permutation(size), axis=1)
        under = Contracts(rules, deals[_TRUMPS], deals[_NAMER], ending)
        yield Table.start(under, deals[: len(SEATS)], for_members(random_bits(rng, size), 0))
