"""One deal, from the first call to the last trick."""

import contextlib
import functools
import itertools
import operator
import random
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from manille.game.auction import Auction, opening
from manille.game.cards import NO_TRUMP, NORTH, PACK, PACK_SIZE, SEATS, SOUTH, Card, bit, cards_in, dotted, mask_of
from manille.game.history import History, Trick, no_layout_left, possible_cards, replay
from manille.game.question import Question
from manille.game.rules import Rules
from manille.game.score import declarers_score, multiplier
from manille.game.standing import Standing
from manille.text.errors import IllegalError

_SMALL_CARD = re.compile("[789]([♠♥♦♣])")


class Recollection(NamedTuple):
    """How a half-remembered deal was written down, and what else it may have been."""

    hands: tuple[str | None, ...]  # dotted, with `_` for a small card
    played: tuple[str, ...]  # with `_♠` and `?`, and with the cards after the first `?`
    others: tuple["DealState", ...]  # all the other deals that fit, which differ only in their small cards


@dataclass(frozen=True)
class DealState:
    """A legal deal, as far as it has gone. A move is a call's name or a `Card`."""

    hands: tuple[int, ...]  # as dealt, South first; 0 while the eight cards aren't all known
    auction: Auction
    history: History | None = None  # once the auction is over
    standing: Standing = field(default_factory=Standing)
    recollection: Recollection | None = field(default=None, compare=False)
    other_auctions: tuple[Auction, ...] = ()  # what else it may have been, where the record doesn't say who doubled

    @property
    def rules(self) -> Rules:
        return self.auction.rules

    @property
    def played(self) -> tuple[Card, ...]:
        return self.history.played if self.history else ()

    @property
    def moves(self) -> tuple[str, ...]:
        """The calls and then the cards so far."""
        return (*self.auction.calls, *self.played)

    @property
    def tricks(self) -> tuple[Trick, ...]:
        return self.history.tricks if self.history else ()

    @property
    def turn(self) -> int | None:
        """The seat that calls or plays next, or None once the deal is over."""
        if len(self.played) == PACK_SIZE:
            return None
        return self.history.on_turn if self.history else self.auction.seat

    @property
    def points(self) -> int:
        """The points that the declarers have taken in the tricks so far."""
        return sum(trick.points for trick in self.tricks if trick.winner in (SOUTH, NORTH))

    @property
    def tricks_won(self) -> int:
        """How many tricks the declarers have taken so far."""
        return sum(trick.winner in (SOUTH, NORTH) for trick in self.tricks)

    @property
    def stake(self) -> int:
        """What the contract, the doubles and a carried tie multiply the score by."""
        no_trump = self.auction.contract == NO_TRUMP
        return multiplier(self.rules, no_trump, self.auction.doublings) << self.standing.carried

    @property
    def result(self) -> int | None:
        """The declarers' signed score, or None until the deal is over."""
        if self.turn is not None:
            return None
        no_trump = self.auction.contract == NO_TRUMP
        score = declarers_score(self.rules, self.points, self.tricks_won, no_trump, self.auction.doublings)
        return score << self.standing.carried

    @property
    def stops_at_a_forgotten_card(self) -> bool:
        """Whether the record has more cards than could be worked out."""
        return len(self.as_written.played) > len(self.played)

    @property
    def as_written(self) -> Recollection:
        """The hands and cards as they were written down, so that no guessed card is saved as a fact."""
        hands = tuple(dotted(hand) if hand else None for hand in self.hands)
        return self.recollection or Recollection(hands, self.played, ())

    @property
    def completions(self) -> tuple["DealState", ...]:
        """This deal, and every other that its record fits by naming the small cards differently."""
        return self, *(self.recollection.others if self.recollection else ())

    @functools.cached_property
    def guessed(self) -> int:
        """The small cards that are only guessed: the completions differ in who held them, or in when they fell."""
        if not self.recollection:
            return 0
        places = zip(*((*deal.hands, *map(bit, deal.played)) for deal in self.completions), strict=True)
        return functools.reduce(operator.or_, (cards ^ first for first, *others in places for cards in others), 0)

    @property
    def has_gaps(self) -> bool:
        """Whether its record also fits other small cards or another auction."""
        return bool(self.guessed or self.other_auctions)

    def shown(self, text: str) -> str:
        """A move or a sentence, with `_♥` in place of each card that is only guessed."""
        return _SMALL_CARD.sub(lambda card: f"_{card[1]}" if bit(Card(card[0])) & self.guessed else card[0], text)

    def held(self, seat: int) -> int:
        """The cards that a seat still holds, or 0 if his hand isn't known."""
        return self.hands[seat] & ~mask_of(self.played)

    @property
    def choices(self) -> tuple[str, ...]:
        """The legal calls or cards. For a hand that isn't known, they are all the cards that it may yet play."""
        if not self.history:
            return self.auction.choices
        if self.hands[seat := self.history.on_turn]:
            return tuple(cards_in(self.history.playable(self.held(seat))))
        return tuple(filter(self._allows, cards_in(PACK)))

    @property
    def has_choice(self) -> bool:
        """Whether the hand on turn is known, and has more than one call or card to pick from."""
        return self.turn is not None and bool(self.hands[self.turn]) and len(self.choices) > 1

    def _allows(self, card: Card) -> bool:
        with contextlib.suppress(IllegalError):
            return bool(self.then(card))
        return False

    def question(self) -> Question:
        """The next decision, as the seat on turn sees it."""
        assert self.turn is not None
        if self.history:
            return Question.in_play(self.held(self.turn), self.history, self.standing)
        return Question(self.held(self.turn), self.auction, standing=self.standing)

    def then(self, move: str) -> "DealState":
        """The deal after one more move, which is refused if it is illegal."""
        if self.recollection:
            return replace(self, recollection=None).then(move)
        if not isinstance(move, Card):
            auction = self.auction.then(move)
            return replace(self, auction=auction, history=None if auction.choices else replay(auction, ()))
        if not self.history:
            caller = SEATS[self.auction.seat].title()
            raise IllegalError("{card} cannot be played yet: {seat} has still to call.", card=move, seat=caller)
        self._refuse_if_not_his(self.history, move)
        seat, history = self.history.on_turn, self.history.then(move)
        history.refuse_if_denied(seat, self.held(seat) & ~bit(move))
        if all(self.hands):
            return DealState(self.hands, self.auction, history, self.standing)
        if (hands := hands_told_by(history, self.hands)) is None:
            raise no_layout_left(self.history, history)
        return replace(self, hands=hands, history=history)

    def _refuse_if_not_his(self, history: History, card: Card) -> None:
        if self.turn is None:
            raise IllegalError("The deal is over after 32 cards, so {card} is one too many.", card=card)
        where = {"seat": SEATS[self.turn].title(), "number": history.trick_number, "card": card}
        if card in history.played:
            first = history.played.index(card) // len(SEATS) + 1
            raise IllegalError(
                "{seat} cannot have played {card} in trick {number}: it was played in trick {first}.",
                first=first,
                **where,
            )
        if not bit(card) & (self.hands[self.turn] or ~sum(self.hands)):
            raise IllegalError("{seat} is on turn in trick {number} and doesn't hold {card}.", **where)

    def at(self, moves: int) -> "DealState":
        """The deal as it stood after so many moves, with the hands that are known by now."""
        if self.history and all(self.hands) and (turn := moves - len(self.auction.calls)) >= 0:
            return DealState(self.hands, self.auction, self.history.at(turn), self.standing)
        # Going through the moves again may also tell a hand that isn't known.
        start = DealState(self.hands, opening(self.rules), None, self.standing)
        return functools.reduce(DealState.then, self.moves[:moves], start)

    def held_at(self, moves: int, seat: int) -> int:
        """The cards that a seat still held after so many moves."""
        return self.hands[seat] & ~mask_of(self.played[: max(moves - len(self.auction.calls), 0)])

    def steps(self) -> Iterator[tuple["DealState", str]]:
        """Each move, with the deal as it stood before it."""
        state = self.at(0)
        for done, move in enumerate(self.moves, 1):
            yield state, move
            state = self.at(done) if state.history and all(self.hands) else state.then(move)

    def choices_faced(self) -> list["DealState"]:
        """The deal as it stood before each move that was a real choice, and that is known to have been made."""
        faced = (state for state, _ in self.steps() if state.has_choice and self.is_sure_of(len(state.moves)))
        # On the way, guessed cards may seem to tell a hand that isn't known.
        return [state for state in faced if state.turn is not None and self.hands[state.turn]]

    def is_sure_of(self, step: int) -> bool:
        """Whether the move at this step was made by that seat in each of the auctions that the record allows."""
        return all(self.step_under(auction, step) is not None for auction in self.other_auctions)

    def step_under(self, auction: Auction, step: int) -> int | None:
        """The index that the move at `step` has if another `auction` was the true one; None if that lacks the call."""
        own, other = (
            [*((at.seat, at.contract, at.doublings, call) for at, call in each.steps), *self.played]
            for each in (self.auction, auction)
        )
        return other.index(own[step]) if own[step] in other else None


def hands_told_by(history: History, hands: Sequence[int]) -> tuple[int, ...] | None:
    """These hands, with each unknown one filled in if the play leaves it no doubt; None if no deal fits the play."""
    known = {seat: hand for seat, hand in enumerate(hands) if hand}
    if (possible := possible_cards(history, known)) is None:
        return None
    for seat, cards in possible.items():
        known[seat] = cards | history.played_by(seat) if cards.bit_count() == history.cards_left(seat) else 0
    return tuple(known[seat] for seat in range(len(SEATS)))


def dealt(hands: Sequence[int], rules: Rules, standing: Standing | None = None) -> DealState:
    """A deal before the first call. Three hands tell the fourth."""
    for (name, hand), (other_name, other) in itertools.combinations(zip(SEATS, hands, strict=True), 2):
        if hand & other:
            raise IllegalError(
                "{card} is in both {seat}'s and {other}'s hands.",
                card=next(cards_in(hand & other)),
                seat=name.title(),
                other=other_name.title(),
            )
    rest = PACK - sum(hands) if hands.count(0) == 1 else 0
    return DealState(tuple(hand or rest for hand in hands), opening(rules), None, standing or Standing())


def shuffled_pack(rng: random.Random) -> list[int]:
    """Shuffle the pack and deal it into four hands."""
    pack = rng.sample(list(cards_in(PACK)), PACK_SIZE)
    return [mask_of(pack[seat :: len(SEATS)]) for seat in range(len(SEATS))]
