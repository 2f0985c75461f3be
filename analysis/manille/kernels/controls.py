"""Control variates: measuring them on each layout, and taking the luck that they show out of a tally's sums."""

import numpy as np

from manille.kernels.arrays import Array
from manille.kernels.compiler import helper, kernel
from manille.kernels.simd.bits import count_bits

# A control with less variance than this, once the others are allowed for, tells nothing new.
_REDUNDANT = 1e-9


@kernel
def write_controls(hands: Array, pairs: Array, means: Array, rows: Array) -> None:
    """Fill `rows[control, layout]`: each of `hands[seat, layout]` adds the product of its counts of a pair of sets."""
    for control in range(len(pairs)):
        first, second, row = pairs[control, 0], pairs[control, 1], rows[control]
        for layout in range(len(row)):
            row[layout] = -means[control]
        for seat in range(len(hands)):
            for layout in range(len(row)):
                hand = hands[seat, layout]
                row[layout] += np.int32(count_bits(hand & first) * count_bits(hand & second))


@helper
def _centre(sums: Array, products: Array, means: Array, centred: Array) -> None:
    for row in range(len(means)):
        means[row] = sums[row] / sums[-1]
        for other in range(row + 1):
            with_weight = means[row] * products[other, -1] + means[other] * products[row, -1]
            square = products[row, other] - with_weight + means[row] * means[other] * products[-1, -1]
            centred[row, other] = centred[other, row] = square


@kernel
def regress(sums: Array, products: Array, means: Array, centred: Array, net_sums: Array, net_products: Array) -> None:
    """From a `Tally`'s sums and products with controls, fill those of the residuals after a regression on them.

    The controls are taken out one at a time, the last first. `means` and `centred` are scratch space.
    """
    _centre(sums, products, means, centred)
    quantities, squared_weight = len(net_sums) - 1, products[-1, -1]
    rounds = free_rounds = sums[-1] ** 2 / squared_weight
    for control in range(len(means) - 1, quantities - 1, -1):
        if centred[control, control] > _REDUNDANT * squared_weight:
            free_rounds -= 1
            for row in range(control):
                slope = centred[row, control] / centred[control, control]
                means[row] -= slope * means[control]
                for other in range(control):
                    centred[row, other] -= slope * centred[control, other]
    # Once because fitted slopes leave residuals too small, and once for the noise in the slopes themselves.
    widening = (rounds / free_rounds) ** 2
    net_sums[-1], net_products[-1, -1] = sums[-1], squared_weight
    for row in range(quantities):
        net_sums[row] = means[row] * sums[-1]
        net_products[row, -1] = net_products[-1, row] = means[row] * squared_weight
        for other in range(quantities):
            net_products[row, other] = widening * centred[row, other] + means[row] * means[other] * squared_weight
