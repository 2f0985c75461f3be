"""The contracts that `club` is trained on."""

import numpy as np

from manille.engine.arrays import points_held, suit_strengths
from manille.engine.bidding.auctions import MOST_CALLS, by_seats, final_auctions
from manille.engine.bidding.bidders import Bidder
from manille.engine.play.contracts import Contracts
from manille.engine.play.dealing import random_bits, shuffled
from manille.engine.play.table import Table
from manille.game.auction import Auction
from manille.game.cards import NO_TRUMP, NORTH, SEATS, SOUTH, SUITS
from manille.game.rules import Rules

# Most deals follow the fitted auction. In the others the namer picks his longest suit, as people do, or
# any suit or no-trump, since an analysis values those choices too.
_LONGEST_SHARE, _ANY_SUIT_SHARE, _NO_TRUMP_SHARE = 0.15, 0.08, 0.12
# A slam is lost on most deals, and teaches nothing there: half the forced no-trumps get a strong hand.
_STRONG_AMONG = 8
# Card play pays no heed to the doubles, so only South's call and North's are drawn.
_NAMING_CALLS = 2


def training_table(rules: Rules, bidder: Bidder | None, rng: np.random.Generator, deals: int) -> Table:
    """A table of deals to train on, with a mix of contracts. Without a bidder, the namer picks his longest suit."""
    hands, share = shuffled(rng, deals), rng.random(deals)
    namers = rng.choice([SOUTH, NORTH], deals)
    contracts = suit_strengths(hands[namers, np.arange(deals)]).argmax(axis=1)

    no_trump = share < _NO_TRUMP_SHARE
    any_suit = ~no_trump & (share < _NO_TRUMP_SHARE + _ANY_SUIT_SHARE)
    fitted = share >= _NO_TRUMP_SHARE + _ANY_SUIT_SHARE + _LONGEST_SHARE
    contracts[no_trump] = NO_TRUMP
    contracts[any_suit] = rng.integers(len(SUITS), size=any_suit.sum())
    strong = np.flatnonzero(share < _NO_TRUMP_SHARE / 2)
    pool = shuffled(rng, _STRONG_AMONG * len(strong))
    best = np.argsort(-2 * points_held(pool[SOUTH]) - points_held(pool[NORTH]), kind="stable")[: len(strong)]
    hands[:, strong] = pool[:, best]
    hands[:, strong] = np.where(namers[strong] == NORTH, np.roll(hands[:, strong], NORTH, axis=0), hands[:, strong])
    if bidder is not None:
        some = hands[:, fitted]
        uniforms = np.zeros((MOST_CALLS, some.shape[1]))
        uniforms[:_NAMING_CALLS] = rng.random((_NAMING_CALLS, some.shape[1]))
        bid = Contracts.of_each(*final_auctions(Auction(rules), by_seats([bidder] * len(SEATS), some), uniforms))
        contracts[fitted], namers[fitted] = bid.trumps, bid.namer
    return Table.start(Contracts(rules, contracts, namers), hands, random_bits(rng, deals))
