"""Ways of bidding other than the fitted one."""

import numpy as np

from manille.engine.arrays import suit_lengths, suit_strengths
from manille.engine.bidders import soft_chances
from manille.game.auction import Auction
from manille.game.cards import NO_TRUMP, SUITS
from manille.kernels.compiler import Array

# What a naive player's other calls fall short by, in points: enough that only a slip makes them.
_NEVER = -8.0
_TRUMPS_TO_COINCHE, _TRUMPS_TO_SURCOINCHE, _TRUMPS_TO_BACK_PARTNER = 4, 5, 3


class _NaiveBidder:
    """Names his longest suit, never passes, and doubles on trump length."""

    def chances(self, hands: Array, auction: Auction) -> Array:
        values = np.full((len(auction.choices), len(hands)), _NEVER, np.float32)
        if auction.contract is None:
            strengths = suit_strengths(hands).T
            values[: len(SUITS)][strengths == np.maximum.reduce(list(strengths))] = 0
        else:
            trumps = np.zeros(len(hands)) if auction.contract == NO_TRUMP else suit_lengths(hands)[:, auction.contract]
            to_surcoinche = _TRUMPS_TO_SURCOINCHE if auction.seat == auction.namer else _TRUMPS_TO_BACK_PARTNER
            doubles = trumps >= (to_surcoinche if auction.doublings else _TRUMPS_TO_COINCHE)
            values[0, doubles] = values[1, ~doubles] = 0
        return soft_chances(values)


NAIVE = _NaiveBidder()
