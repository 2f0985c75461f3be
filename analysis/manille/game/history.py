"""The cards played so far in a deal, and what they prove."""

import functools
import itertools
import operator
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from manille.game.auction import Auction
from manille.game.cards import HAND_SIZE, PACK, PACK_SIZE, SEATS, Card, bit, cards_in, mask_of
from manille.game.rules import first_leader
from manille.game.trick import Duty, duties, holder, playable
from manille.text.errors import IllegalError

_PLAYERS = len(SEATS)


class Denial(NamedTuple):
    """Proof that a seat lacks some `cards`: with any of them, a rule of play would have forbidden his `card`."""

    seat: int
    cards: int
    card: Card
    trick_number: int
    duty: Duty


class Trick(NamedTuple):
    """A finished trick: who led it, its four cards in order, who won it, and its points."""

    leader: int
    cards: tuple[Card, ...]
    winner: int
    points: int


@dataclass(frozen=True)
class History:
    """The public record of a deal's play: each card, who played it, what it proves he lacks, and whose turn it is."""

    auction: Auction
    contract: int
    played: tuple[Card, ...]
    seats: tuple[int, ...]  # who played each card
    denials: tuple[Denial, ...]
    on_turn: int

    @property
    def trick(self) -> tuple[Card, ...]:
        """The cards on the table."""
        return self.played[len(self.played) - len(self.played) % _PLAYERS :]

    @property
    def trick_by_seat(self) -> dict[int, Card]:
        """The cards on the table in the order played, by the seat that played each."""
        return dict(zip(self.seats[len(self.played) - len(self.trick) :], self.trick, strict=True))

    @property
    def leaders(self) -> tuple[int, ...]:
        """Who led each trick. After a whole one comes its winner, even at the end of the deal."""
        return (*self.seats, self.on_turn)[::_PLAYERS]

    @property
    def trick_number(self) -> int:
        """The number of the trick under way, from 1."""
        return len(self.played) // _PLAYERS + 1

    @functools.cached_property
    def tricks(self) -> tuple[Trick, ...]:
        """The tricks that are finished."""
        tricks = []
        for number, (leader, winner) in enumerate(itertools.pairwise(self.leaders)):
            cards = self.played[number * _PLAYERS : (number + 1) * _PLAYERS]
            points = sum(card.points for card in cards) + self.auction.rules.trick_points
            tricks.append(Trick(leader, cards, winner, points))
        return tuple(tricks)

    def played_by(self, seat: int) -> int:
        return mask_of(itertools.compress(self.played, [player == seat for player in self.seats]))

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
        """Refuses a hand with a card that would have made one of this seat's earlier cards illegal."""
        for denial in self.denials:
            if denial.seat == seat and (held := hand & denial.cards):
                raise IllegalError(
                    "{seat} cannot have played {card} in trick {number} while holding {held}: {rule}.",
                    seat=SEATS[seat].title(),
                    card=denial.card,
                    number=denial.trick_number,
                    held=next(cards_in(held)),
                    rule=IllegalError(denial.duty.value),
                )

    def at(self, turn: int) -> "History":
        """The history as it stood after so many cards."""
        played = self.played[:turn]
        gone = set(played)
        denials = tuple([denial for denial in self.denials if denial.card in gone])
        on_turn = (*self.seats, self.on_turn)[len(played)]
        return History(self.auction, self.contract, played, self.seats[:turn], denials, on_turn)

    def then(self, card: Card) -> "History":
        """The history after the seat on turn plays this card, which is refused if he has shown that he lacks it."""
        seat, trick = self.on_turn, self.trick
        self.refuse_if_denied(seat, own := bit(card))
        denials: list[Denial] = []
        for duty, cards in duties(trick, self.contract, self.auction.rules):
            if cards & own:
                break
            if cards:
                # Of a player who doesn't follow suit, that is the plainest thing to say.
                place = 0 if duty is Duty.FOLLOW else len(denials)
                denials.insert(place, Denial(seat, cards, card, self.trick_number, duty))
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
    """The history of these cards, played in order after this auction."""
    auction = auction.finished()
    assert auction.contract is not None
    history = History(auction, auction.contract, (), (), (), first_leader(auction.rules))
    for card in played:
        history = history.then(card)
    return history


def check_own_hand(history: History, hand: int) -> None:
    """Refuses a history that can't be true if the player on turn still holds `hand`."""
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
            "After {played} {played:|card|cards} played {seat} is on turn and holds {left} {left:|card|cards}, "
            "but this hand has {count}.",
            played=len(history.played),
            seat=SEATS[seat].title(),
            left=history.cards_left(seat),
            count=hand.bit_count(),
        )
    history.refuse_if_denied(seat, hand)
    if possible_cards(history, {seat: hand}) is None:
        dealt = {seat: hand | history.played_by(seat)}
        first = next(turn for turn in itertools.count(1) if possible_cards(history.at(turn), dealt) is None)
        raise no_layout_left(history.at(first - 1), history.at(first))


def possible_cards(history: History, known: Mapping[int, int]) -> dict[int, int] | None:
    """The cards that each other seat may hold now, beside the `known` hands; None if no layout is left.

    By Hall's condition, every group of seats must have as many cards open to it as it holds. A group that has
    just so many leaves none of them to the others.
    """
    unseen = PACK & ~mask_of(history.played) & ~sum(known.values())
    allowed = {seat: unseen & ~history.denied(seat) for seat in range(_PLAYERS) if seat not in known}
    possible, left = dict(allowed), {seat: history.cards_left(seat) for seat in allowed}
    for size in range(1, len(allowed) + 1):
        for group in itertools.combinations(allowed, size):
            cards = functools.reduce(operator.or_, map(allowed.__getitem__, group))
            if (spare := cards.bit_count() - sum(map(left.__getitem__, group))) < 0:
                return None
            for seat in () if spare else allowed.keys() - group:
                possible[seat] &= ~cards
    return possible


def no_layout_left(before: History, after: History) -> IllegalError:
    """The error for the card, played between these two histories, after which no deal fits the cards unseen."""
    fresh = after.denials[len(before.denials) :]
    return IllegalError(
        "{seat} cannot have played {card} in trick {number}: {rule}, and then no deal fits the cards unseen.",
        seat=SEATS[before.on_turn].title(),
        card=after.played[-1],
        number=before.trick_number,
        rule=IllegalError(fresh[0].duty.value if fresh else "it must be another player's"),
    )
