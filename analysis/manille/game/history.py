"""The cards played so far in a deal, and what they prove."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from manille.game.auction import Auction
from manille.game.cards import HAND_SIZE, PACK, PACK_SIZE, SEATS, Card, bit, cards_in, mask_of
from manille.game.rules import first_leader
from manille.game.trick import Duty, duties, holder, playable
from manille.text.errors import IllegalError

_PLAYERS = len(SEATS)


class Denial(NamedTuple):
    """Had `seat` held any of `cards`, `duty` would have forbidden him to play `card`."""

    seat: int
    cards: int
    card: Card
    trick_number: int
    duty: Duty

    def refuse_if_held(self, hand: int) -> None:
        if held := hand & self.cards:
            raise IllegalError(
                "{seat} cannot have played {card} in trick {number} while holding {held}: {rule}.",
                seat=SEATS[self.seat].title(),
                card=self.card,
                number=self.trick_number,
                held=next(cards_in(held)),
                rule=IllegalError(self.duty.value),
            )


@dataclass(frozen=True)
class History:
    auction: Auction
    contract: int
    played: tuple[Card, ...]
    seats: tuple[int, ...]  # who played each card
    denials: tuple[Denial, ...]
    on_turn: int

    @property
    def trick(self) -> tuple[Card, ...]:
        return self.played[len(self.played) - len(self.played) % _PLAYERS :]

    @property
    def leaders(self) -> tuple[int, ...]:
        """Who led each trick. After a whole one comes its winner, even at the end of the deal."""
        return (*self.seats, self.on_turn)[::_PLAYERS]

    def played_by(self, seat: int) -> int:
        return mask_of(card for card, player in zip(self.played, self.seats, strict=True) if player == seat)

    def cards_left(self, seat: int) -> int:
        return HAND_SIZE - self.seats.count(seat)

    def denied(self, seat: int) -> int:
        """The cards that a seat has shown he doesn't hold now."""
        cards = 0
        for denial in self.denials:
            cards |= denial.cards if denial.seat == seat else 0
        return cards

    def playable(self, hand: int) -> int:
        return playable(hand, self.trick, self.contract, self.auction.rules)

    def refuse_if_denied(self, seat: int, hand: int) -> None:
        for denial in self.denials:
            if denial.seat == seat:
                denial.refuse_if_held(hand)

    def then(self, card: Card) -> "History":
        seat, trick = self.on_turn, self.trick
        self.refuse_if_denied(seat, bit(card))
        unmet = itertools.takewhile(
            lambda duty: not duty[1] & bit(card), duties(trick, self.contract, self.auction.rules)
        )
        number = len(self.played) // _PLAYERS + 1
        denials = [Denial(seat, cards, card, number, duty) for duty, cards in unmet if cards]
        # Of a player who doesn't follow suit, that is the plainest thing to say.
        denials.sort(key=lambda denial: denial.duty != Duty.FOLLOW)
        places_on = 1 + (holder((*trick, card), self.contract) if len(trick) == _PLAYERS - 1 else 0)
        return History(
            self.auction,
            self.contract,
            (*self.played, card),
            (*self.seats, seat),
            (*self.denials, *denials),
            (seat + places_on) % _PLAYERS,
        )


def replay(auction: Auction, played: Sequence[Card]) -> History:
    auction = auction.finished()
    assert auction.contract is not None
    history = History(auction, auction.contract, (), (), (), first_leader(auction.rules))
    for card in played:
        history = history.then(card)
    return history


def check_own_hand(history: History, hand: int) -> None:
    """Refuse a history that can't be true if the player on turn still holds `hand`."""
    seat, gone = history.on_turn, mask_of(history.played)
    if len(history.played) == PACK_SIZE:
        raise IllegalError("All 32 cards have been played.")
    if hand & gone:
        raise IllegalError(
            "{card} is both in the hand and among the cards played. Give only the cards still held.",
            card=next(cards_in(hand & gone)),
        )
    if hand.bit_count() != history.cards_left(seat):
        raise IllegalError(
            "After {played} cards played {seat} is on turn and holds {left} cards, but this hand has {count}.",
            played=len(history.played),
            seat=SEATS[seat].title(),
            left=history.cards_left(seat),
            count=hand.bit_count(),
        )
    history.refuse_if_denied(seat, hand)
    if not _can_be_dealt(history, seat, hand, gone):
        _refuse_first_impossible_card(history, seat, hand)


def _can_be_dealt(history: History, seat: int, hand: int, gone: int) -> bool:
    """Hall's condition: every group of hidden seats can be given as many cards as it holds."""
    others = [other for other in range(_PLAYERS) if other != seat]
    for size in range(1, len(others) + 1):
        for group in itertools.combinations(others, size):
            barred = PACK
            for other in group:
                barred &= history.denied(other)
            if (PACK & ~(hand | gone | barred)).bit_count() < sum(map(history.cards_left, group)):
                return False
    return True


def _refuse_first_impossible_card(history: History, seat: int, hand: int) -> None:
    dealt = hand | history.played_by(seat)
    so_far = replay(history.auction, ())
    for card in history.played:
        before, so_far = so_far, so_far.then(card)
        if not _can_be_dealt(so_far, seat, dealt, mask_of(so_far.played)):
            fresh = so_far.denials[len(before.denials) :]
            raise IllegalError(
                "{seat} cannot have played {card} in trick {number}: {rule}, and then no deal fits the cards unseen.",
                seat=SEATS[before.on_turn].title(),
                card=card,
                number=len(before.played) // _PLAYERS + 1,
                rule=IllegalError(fresh[0].duty.value if fresh else "it must be another player's"),
            )


@dataclass(frozen=True)
class OpenDeal:
    hands: tuple[int, ...]  # as dealt, South first
    history: History


def open_deal(hands: Sequence[int], auction: Auction, played: Sequence[Card]) -> OpenDeal:
    for (name, hand), (other_name, other) in itertools.combinations(zip(SEATS, hands, strict=True), 2):
        if hand & other:
            raise IllegalError(
                "{card} is in both {seat}'s and {other}'s hands.",
                card=next(cards_in(hand & other)),
                seat=name.title(),
                other=other_name.title(),
            )
    history = replay(auction, ())
    for card in played:
        seat = history.on_turn
        if not hands[seat] & bit(card):
            raise IllegalError(
                "{seat} is on turn in trick {number} and doesn't hold {card}.",
                seat=SEATS[seat].title(),
                number=len(history.played) // _PLAYERS + 1,
                card=card,
            )
        history = history.then(card)
        history.refuse_if_denied(seat, hands[seat] & ~history.played_by(seat))
    return OpenDeal(tuple(hands), history)
