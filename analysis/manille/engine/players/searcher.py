"""An honest player who searches, one deal at a time."""

import numpy as np

from manille.engine.arrays import each_card
from manille.engine.play.card_players import HonestPlayer
from manille.engine.play.dealing import Purpose, stream
from manille.engine.play.table import Views
from manille.engine.watch import stop_if_asked
from manille.game.auction import PASS, Auction
from manille.game.cards import CONTRACTS, NORTH, SUIT_SIZE, suit_cards
from manille.game.question import Question
from manille.game.standing import Standing
from manille.kernels.arrays import Array
from manille.kernels.play import table as rows

_TRUMP_CARDS = [suit_cards(contract) for contract in range(len(CONTRACTS))]


def _question(views: Views, column: int) -> Question:
    """All that the player on turn knows of one deal."""
    if views.contexts:
        auction, standing, _ = views.contexts[column]
    else:
        contract = CONTRACTS[_TRUMP_CARDS.index(views.row(rows.TRUMPS)[column])]
        calls = (PASS, contract) if views.row(rows.NAMER)[column] == NORTH else (contract,)
        auction, standing = Auction(views.rules, calls).ended(views.row(rows.ENDING)[column]), Standing()
    hand = int(views.words(views.own_hands)[column])
    return Question(hand, auction.finished(), (), tuple(views.cards_played(column)), standing)


class Searcher(HonestPlayer):
    """The base of the players who pick each card by a search over layouts of the hidden hands, one deal at a time."""

    deals_a_chunk = 1

    def choose(self, views: Views) -> Array:
        chosen = self._candidates(views)
        for column in np.flatnonzero(np.bitwise_count(chosen) > 1).tolist():
            stop_if_asked()
            _, cards = each_card(chosen[column : column + 1])
            rng = stream(int(views.row(rows.TIE_BREAKS)[column]), Purpose.CARD, views.turn)
            lowest_first = cards[np.argsort(cards % SUIT_SIZE, kind="stable")]
            chosen[column] = 1 << int(self._pick(_question(views, column), lowest_first, rng))
        return chosen

    def _candidates(self, views: Views) -> Array:
        return views.legal()

    def _pick(self, question: Question, cards: Array, rng: np.random.Generator) -> int:
        """Choose one of the `cards`, which come lowest first."""
        raise NotImplementedError
