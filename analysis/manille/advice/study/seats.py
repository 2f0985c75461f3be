"""What one simulated player does with one hand."""

import numpy as np

from manille.engine.bidders import Bidder
from manille.engine.dealing import Purpose, random_bits, stream
from manille.engine.players.player import Player
from manille.engine.referee import next_cards
from manille.engine.table import table_at
from manille.game.cards import SEATS, Card, cards_in
from manille.game.question import Question


def chances_of_calls(question: Question, bidder: Bidder) -> dict[str, float]:
    chances = bidder.chances(np.array([question.hand], np.uint32), question.auction)[:, 0].astype(float)
    return dict(zip(question.choices, (chances / chances.sum()).tolist(), strict=True))


def chosen_card(question: Question, player: Player, seed: int) -> Card:
    """The other three hands are left empty: the player has no use for them."""
    assert question.history is not None
    hands = np.zeros((len(SEATS), 1), np.uint32)
    hands[question.seat] = question.hand
    table = table_at(question.history, hands, random_bits(stream(seed, Purpose.CARD), 1))
    return next(cards_in(int(next_cards(player, table)[0])))
