"""The chance of all that the hidden seats did. It is a product over the seats, each by his own hand alone."""

from typing import NamedTuple

import numpy as np

from manille.kernels.arrays import Array
from manille.kernels.compiler import helper, kernel
from manille.kernels.reading.calls import CallReading, weigh_calls
from manille.kernels.reading.cards import MOST_KINDS, PRIOR, CardReading, weigh_cards
from manille.kernels.simd.emit import stack_array

_RUN = 512
_chances_buffer = stack_array((1, MOST_KINDS, _RUN), np.float32)


class Reading(NamedTuple):
    """All the calls and cards so far, with how each seat is taken to choose them."""

    calls: CallReading
    cards: CardReading


@helper
def share_among_kinds(reading: Reading, seat: int, chances: Array, start: int, stop: int) -> None:
    """Share the chances in the first row of `chances[member, kind, start:stop]` out among each member's kinds."""
    whole = chances[0, 0, start:stop]
    for member in range(len(chances) - 1, -1, -1):
        for kind in range(MOST_KINDS - 1, -1, -1):
            own, prior = chances[member, kind, start:stop], reading.cards.kinds[seat, PRIOR, kind]
            for hand in range(len(own)):
                own[hand] = whole[hand] * prior


@helper
def over_kinds(chances: Array, hand: int) -> np.float32:
    total = np.float32(0)
    for kind in range(MOST_KINDS):
        total += chances[kind, hand]
    return total


@kernel
def weigh_hands(
    reading: Reading, member: int, seat: int, by_calls: bool, by_cards: bool, hands: Array, weights: Array
) -> None:
    """Multiply the weight of each of a seat's `hands`, as dealt, by the chance of his calls, his cards, or both.

    The cards are read by one `member` of `club`'s ensemble.
    """
    chances, networks = _chances_buffer(), reading.cards.networks[member : member + 1]
    for first in range(0, len(hands), _RUN):
        some, own = hands[first : first + _RUN], weights[first : first + _RUN]
        if by_calls:
            weigh_calls(reading.calls, seat, some, chances[0, 0])
        else:
            for hand in range(len(some)):
                chances[0, 0, hand] = 1
        share_among_kinds(reading, seat, chances, 0, len(some))
        if by_cards:
            weigh_cards(reading.cards, networks, seat, 0, some, chances, (0, len(some)))
        for hand in range(len(some)):
            own[hand] *= over_kinds(chances[0], hand)
