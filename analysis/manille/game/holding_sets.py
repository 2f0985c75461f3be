"""Sets of hands, written suit by suit. That is the form in which layouts can be counted and drawn exactly.

A set of holdings is a number with a bit for each of a suit's 256 holdings. A case has one such set for each suit, and
stands for all the hands that keep to the four. Any set of hands is a few cases that don't overlap.
"""

import functools
import operator
from collections.abc import Iterable, Iterator

from manille.game.cards import ONE_SUIT, SUIT_COUNT, SUIT_SIZE

Case = tuple[int, ...]

_HOLDINGS = range(ONE_SUIT + 1)


@functools.cache
def of_lengths(lengths: range) -> int:
    """The set of the holdings that have so many cards."""
    return sum(1 << holding for holding in _HOLDINGS if holding.bit_count() in lengths)


@functools.cache
def with_cards(has: int, lacks: int) -> int:
    """The set of the holdings that have some ranks, and lack others."""
    return sum(1 << holding for holding in _HOLDINGS if holding & (has | lacks) == has)


def is_in(hand: int, case: Case) -> bool:
    return all(
        allowed >> holding & 1 for allowed, holding in zip(case, hand.to_bytes(SUIT_COUNT, "little"), strict=True)
    )


def _has_a_hand(case: Case, size: int) -> bool:
    """Whether the case's holdings can make a hand of this size."""
    sizes = {0}
    for allowed in case:
        lengths = [length for length in range(SUIT_SIZE + 1) if allowed & of_lengths(range(length, length + 1))]
        sizes = {so_far + length for so_far in sizes for length in lengths}
    return size in sizes


def _without(case: Case, other: Case, size: int) -> Iterator[Case]:
    """The hands of one case that are not in another, told apart by the first suit in which they leave it."""
    if not _has_a_hand(both := tuple(map(operator.and_, case, other)), size):
        yield case
        return
    for suit in range(SUIT_COUNT):
        if _has_a_hand(part := (*both[:suit], case[suit] & ~other[suit], *case[suit + 1 :]), size):
            yield part


def united(cases: Iterable[Case], size: int) -> Iterator[Case]:
    """Cases that don't overlap, and that hold just the hands of this size that are in any of the given ones."""
    earlier: list[Case] = []
    for case in cases:
        parts = [case] if _has_a_hand(case, size) else []
        for other in earlier:
            parts = [rest for part in parts for rest in _without(part, other, size)]
        earlier.append(case)
        yield from parts
