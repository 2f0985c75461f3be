"""A player who follows a plan: for some courses of the play, the card that one seat is to play next."""

import functools
from collections.abc import Collection, Mapping
from typing import NamedTuple

import numpy as np

from manille.engine.play.card_players import HonestPlayer
from manille.engine.play.fast_players import LanePlayer
from manille.engine.play.table import Views
from manille.game.cards import PACK_SIZE, Card, mask_of
from manille.kernels.arrays import Array


def extended(courses: Array, cards: Array) -> Array:
    """Add a card, given as a bit, to each course of play. A course is a number with a digit for each card, up to 12."""
    return courses * PACK_SIZE + np.bitwise_count(cards - np.uint32(1))  # type: ignore[no-any-return]


class Moves(NamedTuple):
    """The planned cards of one turn."""

    courses: Array  # ascending
    cards: Array  # for each, as a bit


class PlanFollower(HonestPlayer):
    """Plays like the `usual` player, but where the cards since `first_turn` are a course for which a card is planned.

    A course starts with one of the `first_cards`.
    The plan is for the known hand of one seat, and is looked up by the cards on the table, so it sees nothing hidden.
    """

    def __init__(
        self, usual: LanePlayer, first_turn: int, first_cards: Collection[Card], by_turn: Mapping[int, Moves]
    ) -> None:
        self.usual, self.first_cards, self._first_turn, self._by_turn = usual, first_cards, first_turn, by_turn
        self.hears_auction, self.uses_members = usual.hears_auction, usual.uses_members
        self.last_turn, self._firsts = max(by_turn), np.uint32(mask_of(first_cards))

    def choose(self, views: Views) -> Array:
        cards = self.usual.choose(views)
        if moves := self._by_turn.get(views.turn):
            first, *_ = since = [played[: views.size] for played in views.played[self._first_turn :]]
            courses = functools.reduce(extended, since, np.zeros(views.size, np.int64))
            places = moves.courses.searchsorted(courses).clip(max=len(moves.courses) - 1)
            is_planned = (moves.courses[places] == courses) & (first & self._firsts > 0)
            cards = np.where(is_planned, moves.cards[places], cards)
        return cards
