"""How well a card fits a hand: the chance that a player like `club`, but less sure of himself, plays it."""

from typing import NamedTuple

import numpy as np

from manille.game.cards import BLANK_RANKS, SUIT_SIZE
from manille.kernels.arrays import Array
from manille.kernels.compiler import float_kernel, helper, signed, unsigned
from manille.kernels.network.neurons import SCORE_SCALE
from manille.kernels.network.tidy import BLANKS
from manille.kernels.simd.bits import count_bits, highest_bit_number, lowest_bit_number


class Leniency(NamedTuple):
    trust: float  # `club`'s log-odds are multiplied by this
    whim: float  # the share of cards that could be any


@helper
def _chance_of(scores: Array, choices: int, card: int, trust: float) -> float:
    """Among his `choices`."""
    if choices == 1 << card:
        return 1.0
    odds = np.float32(0)
    while choices:
        lead = signed(scores[unsigned(lowest_bit_number(choices))]) - scores[unsigned(card)]
        odds += np.exp(np.float32(lead * (trust / SCORE_SCALE)))
        choices &= choices - 1
    return 1 / odds  # type: ignore[return-value]


@float_kernel
def weigh_card(scores: Array, legal: Array, choices: Array, card: int, leniency: Leniency, weights: Array) -> None:
    """Multiply each column's weight by the chance of `card`. `scores[column, card]` is `club`'s."""
    blanks = BLANKS << (card & -SUIT_SIZE) if card % SUIT_SIZE < BLANK_RANKS else 0
    for column in range(len(weights)):
        cards, tidy = signed(legal[column]), signed(choices[column])
        chance = 0.0
        # He thinks of a suit's lowest blank, where a person might play any.
        standing_in = tidy & (blanks | 1 << card) & (2 << card) - 1
        if standing_in:
            scored = highest_bit_number(standing_in)
            alike = 1 + count_bits(cards & ~tidy & blanks & -1 << scored)
            chance = _chance_of(scores[column], tidy, scored, leniency.trust) / alike
        weights[column] *= (1 - leniency.whim) * chance + leniency.whim / count_bits(cards)
