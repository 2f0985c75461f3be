"""How well a card fits a hand: the chance that a player like `club`, but less sure of himself, plays it."""

import numpy as np

from manille.kernels.arrays import Array
from manille.kernels.compiler import float_kernel, signed
from manille.kernels.network.neurons import SCORE_SCALE
from manille.kernels.simd.bits import count_bits, highest_bit_number, lowest_bit_number

# People are not `club`: his log-odds are shrunk by this factor, and this share of cards is put down to whim.
_TRUST, _WHIM = 0.7, 0.1


@float_kernel
def weigh_card(scores: Array, legal: Array, choices: Array, card: int, weights: Array) -> None:
    """Multiply each column's weight by the chance of `card`. `scores[column, card]` is `club`'s."""
    for column in range(len(weights)):
        cards, distinct = signed(legal[column]), signed(choices[column])
        chance = 1.0
        if distinct & (distinct - 1):
            # Touching blanks are one choice to him, scored on the lowest.
            scored = highest_bit_number(distinct & (2 << card) - 1)
            odds = 0.0
            while distinct:
                lead = signed(scores[column, lowest_bit_number(distinct)]) - scores[column, scored]
                odds += np.exp(np.float32(lead * (_TRUST / SCORE_SCALE)))
                distinct &= distinct - 1
            chance = 1 / odds
        else:
            scored = lowest_bit_number(distinct)
        merged = (cards & ~signed(choices[column])) >> scored
        alike = lowest_bit_number(~(merged | 1))
        weights[column] *= (1 - _WHIM) * chance / alike + _WHIM / count_bits(cards)
