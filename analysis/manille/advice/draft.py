"""A question as it is put together by clicks, on the page or in the explorer. It may be unfinished."""

import functools
from typing import NamedTuple

from manille.display.words import seat_name
from manille.game.auction import Auction, legal_part, opening
from manille.game.cards import HAND_SIZE, PACK_SIZE, SEATS, Card, bit
from manille.game.deal import DealState, dealt
from manille.game.history import replay
from manille.game.question import Question
from manille.game.rules import Rules
from manille.notation.questions import at_score
from manille.notation.standing import PairLike
from manille.text.language import say


class DraftCalls(NamedTuple):
    """The calls that a user has clicked. Illegal ones are kept, and stand again once he mends the cause."""

    calls: tuple[str, ...]
    rules: Rules

    @property
    def legal(self) -> Auction:
        """The auction up to the first call that cannot stand."""
        return legal_part(self.calls, self.rules)

    @property
    def refused(self) -> tuple[str, ...]:
        """The first call that cannot stand, and all after it."""
        return self.calls[len(self.legal.calls) :]

    def whole(self) -> Auction:
        """The auction of all the calls, which is refused with the cause if one cannot stand."""
        return functools.reduce(Auction.then, self.calls, opening(self.rules))


class Draft(NamedTuple):
    """The hand, calls and cards that a user has clicked so far, which may not make a whole question yet."""

    hand: int  # as dealt; any number of cards so far
    auction: Auction
    played: tuple[Card, ...] = ()
    seat: int | None = None  # if the user said whose hand it is

    def missing(self) -> str | None:
        """A sentence on what has still to be picked, or None if the question is whole. Impossible cards are refused."""
        if (count := self.hand.bit_count()) != HAND_SIZE:
            # The cards played can be impossible whatever the hand.
            self._replace(hand=0)._deal_so_far()
            return say(
                "Pick your eight cards: you have {count}."
                if count < HAND_SIZE
                else "A hand has 8 cards, but this one has {count}.",
                count=count,
            )
        if (turn := self._deal_so_far().turn) is None:
            return say("All 32 cards have been played.")
        if turn != self._seat():
            return say(
                "{seat} is to call: add his call."
                if self.auction.choices
                else "{seat} is on turn: add the card that he played.",
                seat=seat_name(turn),
            )
        return None

    def _seat(self) -> int:
        """The user's seat: the one that he said, or whoever played one of his cards, or else the one on turn."""
        if self.seat is not None:
            return self.seat
        if self.auction.choices:
            return self.auction.seat
        history = replay(self.auction, self.played[:PACK_SIZE])
        mine = (seat for seat, card in zip(history.seats, history.played, strict=True) if bit(card) & self.hand)
        return next(mine, history.on_turn)

    def _deal_so_far(self) -> DealState:
        hands = [self.hand * (seat == self._seat()) for seat in range(len(SEATS))]
        return functools.reduce(DealState.then, (*self.auction.calls, *self.played), dealt(hands, self.auction.rules))

    def question(self, score: PairLike) -> Question:
        """The finished question, once nothing is missing. The score gives the asker's side first."""
        return at_score(self._deal_so_far().question(), score)
