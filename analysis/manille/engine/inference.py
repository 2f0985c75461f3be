"""Reading the hidden hands from the calls and the cards chosen, without trusting either too far."""

from dataclasses import dataclass

import numpy as np

from manille.engine.bidders import Bidders, likelihood
from manille.engine.players.fast import Club, choices_noted, notes_on
from manille.engine.styles import NAIVE
from manille.engine.table import Table
from manille.game.auction import Auction
from manille.game.cards import PACK_SIZE, SEATS, bit
from manille.game.history import History
from manille.kernels.arrays import Array
from manille.kernels.network.club import score_cards
from manille.kernels.network.reading import weigh_card

# The shares of calls put down to the fitted bidding and to the naive one. The rest could be anything.
_FITTED_SHARE, _NAIVE_SHARE = 0.75, 0.23


@dataclass(frozen=True)
class Reader:
    bidders: Bidders  # how each seat is supposed to bid
    club: Club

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
        weights = np.ones(hands.shape[1])
        no_luck = np.zeros(len(weights), np.uint32)
        table = Table.start(history.auction.rules, hands, history.contract, history.auction.namer, no_luck)
        scores = np.empty((table.width, PACK_SIZE), np.int16)
        for card, seat in zip(history.played, history.seats, strict=True):
            if seat != history.on_turn:
                score_cards(notes := notes_on(views := table.views()), self.club.network, scores)
                weigh_card(scores, views.legal(), choices_noted(notes), int(card), weights)
            table.play(bit(card))
        return weights
