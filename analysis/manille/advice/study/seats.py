"""What one simulated player does with one hand."""

import numpy as np

from manille.engine.bidders import Bidder
from manille.engine.dealing import Purpose, random_bits, stream
from manille.engine.players.fast import tidy_choices
from manille.engine.players.player import CardPlayer
from manille.engine.referee import next_cards
from manille.engine.table import DealContext, Table, table_at
from manille.game.cards import SEATS, Card, bit, cards_in, rank_of
from manille.game.question import Question
from manille.kernels.arrays import Array


def chances_of_calls(question: Question, bidder: Bidder) -> dict[str, float]:
    chances = bidder.chances(np.array([question.hand], np.uint32), question.auction)[:, 0].astype(float)
    return dict(zip(question.choices, (chances / chances.sum()).tolist(), strict=True))


def _alone_at_table(question: Question, tie_breaks: Array) -> Table:
    """The other three hands are left empty: an honest player has no use for them."""
    assert question.history is not None
    hands = np.zeros((len(SEATS), 1), np.uint32)
    hands[question.seat] = question.hand
    table = table_at(question.history, hands, tie_breaks)
    table.contexts = [DealContext(question.auction, question.standing)]
    return table


def chosen_card(question: Question, player: CardPlayer, seed: int) -> Card:
    table = _alone_at_table(question, random_bits(stream(seed, Purpose.CARD), 1))
    return next(cards_in(int(next_cards(player, table)[0])))


def natural_order(question: Question) -> list[str]:
    """The legal cards, as a person would pick among equals: one that is worth a thought, and then the lowest."""
    tidy = int(tidy_choices(_alone_at_table(question, np.zeros(1, np.uint32)).views())[0])
    return sorted(question.choices, key=lambda card: (not tidy & bit(Card(card)), rank_of(Card(card))))
