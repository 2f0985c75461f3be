"""What a player knows of the hands besides the calls: the `--given` facts."""

import functools
import itertools
from collections.abc import Iterator
from dataclasses import dataclass, replace

from manille.game.cards import (
    HAND_SIZE,
    HOLDING_POINTS,
    MANILLE,
    ONE_SUIT,
    RANK_POINTS,
    SEATS,
    SUIT_COUNT,
    SUIT_SIZE,
    SUITS,
    cards_in,
    listed,
    partner,
)
from manille.game.holding_sets import Case, is_in, of_lengths, united, with_cards

# The sums over all four suits that a fact can bound, each with what a holding adds to it.
TOTALS = {"points": HOLDING_POINTS, "manilles": tuple(holding >> MANILLE for holding in range(ONE_SUIT + 1))}
SIDES = ("declarers", "defenders")
_ANY_LENGTH = range(SUIT_SIZE + 1)


def most_of(total: str, hands: int = 1) -> int:
    """The most that so many hands can have of one of the `TOTALS`, or else of a suit."""
    if total == "points":
        return sum(sorted(RANK_POINTS * SUIT_COUNT)[-hands * HAND_SIZE :])
    return SUIT_COUNT if total else SUIT_SIZE


def _bound_text(allowed: range, highest: int) -> str:
    fewest, most = allowed[0], allowed[-1]
    if fewest == most:
        return f"={most}"
    if not fewest:
        return f"<={most}"
    return f">={fewest}" if most == highest else f"={fewest}-{most}"


@dataclass(frozen=True)
class Fact:
    """Something known of the cards that a seat or a side was dealt.

    It is one of these: cards that it has or lacks (masks), a suit's length, a total, a shape, or any of several facts.
    """

    seat: int
    has: int = 0
    lacks: int = 0
    suit: int = 0
    lengths: range = _ANY_LENGTH
    total: str = ""  # one of `TOTALS`, which then lies in `amounts`
    amounts: range = range(0)
    shape: tuple[range, ...] = ()  # the lengths of the longest suits, the longest first
    any_of: tuple["Fact", ...] = ()  # none of which is about a total
    of_side: bool = False  # whether it is about his and his partner's cards together

    @property
    def seats(self) -> tuple[int, ...]:
        """The seats whose cards it is about."""
        return (self.seat, partner(self.seat)) if self.of_side else (self.seat,)

    @property
    def named_suit(self) -> int | None:
        """The suit of its length, or of the last of its cards; None for a total, a shape, or any of several facts."""
        if cards := self.has | self.lacks:
            return (cards.bit_length() - 1) // SUIT_SIZE
        return None if self.total or self.shape or self.any_of else self.suit

    @property
    def _predicate(self) -> str:
        """Its text after the seat or the side."""
        if self.any_of:
            return " or ".join(fact._predicate for fact in self.any_of)
        if self.has or self.lacks:
            has, lacks = ("have", "lack") if self.of_side else ("has", "lacks")
            return f"{has if self.has else lacks} {listed(cards_in(self.has | self.lacks))}"
        if self.shape[1:]:
            return f"shape={'-'.join(str(lengths[0]) for lengths in self.shape)}"
        if self.shape:
            return f"shape{_bound_text(self.shape[0], SUIT_SIZE)}"
        bound = _bound_text(self.amounts if self.total else self.lengths, most_of(self.total, len(self.seats)))
        return f"{self.total or SUITS[self.suit]}{bound}"

    def __str__(self) -> str:
        return f"{SIDES[self.seat % 2] if self.of_side else SEATS[self.seat]} {self._predicate}"

    def _overlapping_cases(self) -> Iterator[Case]:
        if self.any_of:
            yield from (case for fact in self.any_of for case in fact._overlapping_cases())
        elif self.shape:
            for suits in itertools.permutations(range(SUIT_COUNT), len(self.shape)):
                lengths = dict(zip(suits, self.shape, strict=True))
                yield tuple(of_lengths(lengths.get(suit, range(self.shape[-1].stop))) for suit in range(SUIT_COUNT))
        else:
            has, lacks = (cards.to_bytes(SUIT_COUNT, "little") for cards in (self.has, self.lacks))
            yield tuple(
                with_cards(has[suit], lacks[suit]) & of_lengths(self.lengths if suit == self.suit else _ANY_LENGTH)
                for suit in range(SUIT_COUNT)
            )

    @functools.cached_property
    def cases(self) -> tuple[Case, ...]:
        """The hands that fit it, as cases that don't overlap. A total is left aside: it ties the suits together."""
        return tuple(united(self._overlapping_cases(), HAND_SIZE * len(self.seats)))

    def holds_for(self, cards: int) -> bool:
        """Whether it is true of a seat, or a side, that was dealt these cards."""
        if self.total:
            return sum(TOTALS[self.total][held] for held in cards.to_bytes(SUIT_COUNT)) in self.amounts
        return any(is_in(cards, case) for case in self.cases)

    def with_suits_swapped(self, one: int, other: int) -> "Fact":
        """The same fact, were these two suits to trade names."""

        def swapped(cards: int) -> int:
            differing = (cards >> one * SUIT_SIZE ^ cards >> other * SUIT_SIZE) & ONE_SUIT
            return cards ^ differing << one * SUIT_SIZE ^ differing << other * SUIT_SIZE

        suit = self.suit if self.lengths == _ANY_LENGTH else {one: other, other: one}.get(self.suit, self.suit)
        any_of = tuple(fact.with_suits_swapped(one, other) for fact in self.any_of)
        return replace(self, has=swapped(self.has), lacks=swapped(self.lacks), suit=suit, any_of=any_of)
