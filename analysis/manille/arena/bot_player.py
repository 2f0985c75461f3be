"""A bot at a table of many deals, which still advance together."""

import functools

import numpy as np

from manille.arena.bots import Bot, cards_from
from manille.deals.view import View
from manille.engine.play.card_players import HonestPlayer
from manille.engine.play.fast_players import Club
from manille.engine.play.table import Views
from manille.engine.watch import stop_if_asked
from manille.game.cards import PACK_SIZE, Card, cards_in
from manille.game.question import Question
from manille.kernels.arrays import Array

_CARDS = np.array([Card(number) for number in range(PACK_SIZE)], object)


@functools.lru_cache(maxsize=4096)
def _as_cards(cards: int) -> tuple[Card, ...]:
    return tuple(cards_in(cards))


class BotPlayer(HonestPlayer):
    """Plays the cards that a user's function picks. Where it leaves several open, `club` chooses among them."""

    deals_a_chunk = 256
    cost = 500
    hears_auction = uses_context = True

    def __init__(self, bot: Bot, club: Club) -> None:
        self._bot, self._club = bot, club

    def choose(self, views: Views) -> Array:
        assert views.contexts is not None
        legal = views.legal()
        allowed = legal.copy()
        columns = np.flatnonzero(np.bitwise_count(legal) > 1)
        numbers = np.array([np.bitwise_count(played[columns] - 1) for played in views.played], np.intp)
        played = _CARDS[numbers.reshape(views.turn, len(columns)).T].tolist()
        seen = (row[columns].tolist() for row in (views.on_turn, views.words(views.own_hands), legal))
        for column, so_far, seat, held, choices in zip(columns.tolist(), played, *seen, strict=True):
            stop_if_asked()
            auction, standing, number = views.contexts[column]
            view = View(seat, Question(held, auction, (), tuple(so_far), standing), _as_cards(choices))
            allowed[column] = cards_from(self._bot, view, number) or choices
        return self._club.choose_among(views, allowed)
