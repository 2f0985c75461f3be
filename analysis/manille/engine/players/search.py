"""An honest player who searches, one deal at a time."""

import numpy as np

from manille.engine.arrays import each_card
from manille.engine.dealing import Purpose, stream
from manille.engine.players.player import HonestPlayer
from manille.engine.table import Views
from manille.engine.watch import stop_if_asked
from manille.game.auction import PASS, Auction
from manille.game.cards import CONTRACTS, NORTH, SUIT_SIZE, Card, side_sign, suit_cards
from manille.game.history import replay
from manille.game.question import Question
from manille.kernels.arrays import Array
from manille.kernels.play import table as rows

_TRUMP_CARDS = [suit_cards(contract) for contract in range(len(CONTRACTS))]


def _question(views: Views, column: int) -> Question:
    """All that the player on turn knows of one deal. Like `club`, he pays no heed to the doubles."""
    contract = CONTRACTS[_TRUMP_CARDS.index(views.row(rows.TRUMPS)[column])]
    naming = Auction(views.rules, (PASS, contract) if views.row(rows.NAMER)[column] == NORTH else (contract,))
    history = replay(naming, [Card(int(cards[column]).bit_length() - 1) for cards in views.played])
    return Question(int(views.words(views.own_hands)[column]), naming, (), history)


class Searcher(HonestPlayer):
    deals_a_chunk = 1

    def choose(self, views: Views) -> Array:
        chosen = views.legal()
        for column in np.flatnonzero(np.bitwise_count(chosen) > 1).tolist():
            stop_if_asked()
            _, cards = each_card(chosen[column : column + 1])
            # Of cards that do equally well, the lowest is played.
            cards = cards[np.argsort(cards % SUIT_SIZE, kind="stable")]
            question = _question(views, column)
            rng = stream(int(views.row(rows.LUCK)[column]), Purpose.CARD, views.turn)
            worth = side_sign(question.seat) * self._declarers_totals(question, cards, rng)
            chosen[column] = 1 << int(cards[worth.argmax()])
        return chosen

    def _declarers_totals(self, question: Question, cards: Array, rng: np.random.Generator) -> Array:
        raise NotImplementedError
