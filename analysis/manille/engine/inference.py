"""Reading the hidden hands from the calls and the cards chosen, without trusting either too far."""

import functools
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from manille.engine.bidders import Bidder, Bidders, likelihood
from manille.engine.dealing import Purpose, filled_up, stream
from manille.engine.layouts import TrumpTilt
from manille.engine.players.fast import Club
from manille.engine.referee import WORKSPACE
from manille.engine.styles import NAIVE
from manille.engine.table import as_dealt, laws_of
from manille.game.auction import Auction
from manille.game.cards import NO_TRUMP, PACK, SEATS, SUIT_SIZE, suit_cards
from manille.game.history import History
from manille.kernels.arrays import Array
from manille.kernels.bidding.hand_values import HOLDINGS
from manille.kernels.network.reading import Leniency, Reading, odds_of_scores, weigh_cards

# The shares of calls put down to the fitted bidding and to the naive one. The rest could be anything.
_FITTED_SHARE, _NAIVE_SHARE = 0.75, 0.23
# A rare explanation of the calls is drawn more often than it happens, so that its weight stays small.
_HANDS_A_HOLDING, _LEAST_FIT, _TILT_POWER = 48, 0.003, 0.75
# People are not `club`.
_OF_PEOPLE = Leniency(trust=0.7, whim=0.1)


@dataclass(frozen=True)
class Reader:
    bidders: Bidders  # how each seat is supposed to bid
    club: Club
    leniencies: Sequence[Leniency] = (_OF_PEOPLE,) * len(SEATS)

    def chances(self, hands: Array, auction: Auction) -> Array:
        """How the reader supposes that people bid."""
        anything = (1 - _FITTED_SHARE - _NAIVE_SHARE) / len(auction.choices)
        return (
            _FITTED_SHARE * self.bidders[auction.seat].chances(hands, auction)
            + _NAIVE_SHARE * NAIVE.chances(hands, auction)
            + anything
        )

    def fit_of_calls(self, auction: Auction, own_seat: int, hands: Array) -> Array:
        return likelihood([self] * len(SEATS), auction, own_seat, hands)

    def fit_of_cards(self, history: History, hands: Array) -> Array:
        """For each layout as dealt, the chance of the cards that the other seats chose."""
        rules, weights = history.auction.rules, np.ones(hands.shape[1])
        dealt = as_dealt(rules, hands, history.contract, history.auction.namer, np.zeros(len(weights), np.uint32))
        reading = Reading(
            np.array(history.played, np.intp),
            np.array([-1 if seat == history.on_turn else seat for seat in history.seats], np.intp),
            odds_of_scores(tuple(self.leniencies)),
            np.array([whim for _, whim in self.leniencies]),
        )
        weigh_cards(dealt, reading, *WORKSPACE.room, laws_of(rules), self.club.network, weights)
        return weights


@functools.lru_cache(maxsize=256)
def trump_tilt(auction: Auction, own_seat: int, bidder: Bidder) -> TrumpTilt | None:
    """Favours the trump holdings on which the others would call as they did, whatever my own hand."""
    if (suit := auction.contract) is None or suit == NO_TRUMP:
        return None
    rng, hands = stream(0, Purpose.PILOT), np.zeros((2, HOLDINGS * _HANDS_A_HOLDING), np.uint32)
    hands[0] = np.arange(HOLDINGS).repeat(_HANDS_A_HOLDING) << suit * SUIT_SIZE
    some, fits = filled_up(rng, hands, PACK ^ suit_cards(suit), (0, 1))[0], np.ones((len(SEATS), hands.shape[1]))
    for before, call in auction.steps:
        if before.seat != own_seat:
            fits[before.seat] *= bidder.chances(some, before)[before.choices.index(call)]
    means = fits.reshape(len(SEATS), HOLDINGS, -1).mean(axis=-1)
    return TrumpTilt(suit, (means / means.max(axis=1, keepdims=True) + _LEAST_FIT) ** _TILT_POWER)
