"""Control variates: measuring them on each layout, adding them up in folds, and taking out the luck that they show."""

import numpy as np

from manille.kernels.arrays import Array
from manille.kernels.compiler import float_kernel, helper, kernel
from manille.kernels.simd.bits import count_bits
from manille.kernels.sums import add_products, add_rounds

# A control whose squares add up to less than this, once the others are allowed for, tells nothing new.
_REDUNDANT = 1e-6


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


@float_kernel
def tally_folds(values: Array, size: int, rounds: Array, products: Array) -> None:
    """Cut the rounds of `size` deals into folds, and fill `products[fold]` as a `Tally`'s.

    `rounds[row, round]` comes with the controls and then the weights, after a row for each of the `values`.
    """
    for row in range(len(values)):
        add_rounds(values[row], size, rounds[row])
    count = rounds.shape[1]
    for fold in range(len(products)):
        add_products(rounds, count * fold // len(products), count * (fold + 1) // len(products), products[fold])


@helper
def _correct(others: Array, own: Array, choices: int) -> None:
    """Turn a fold's `own` products into those of its residuals, by a regression on the products of the `others`.

    The controls follow the `choices`, and are taken out one at a time, the last first. `others` is used up.
    """
    weight = len(own) - 1
    for pivot in range(weight, choices - 1, -1):
        if others[pivot, pivot] <= _REDUNDANT:
            continue
        for row in range(pivot):
            slope = others[row, pivot] / others[pivot, pivot]
            for other in range(pivot):
                others[row, other] -= slope * others[pivot, other]
            # The weight is the intercept, which stays in the residuals.
            if pivot < weight:
                for other in range(len(own)):
                    own[row, other] -= slope * own[pivot, other]
                for other in range(len(own)):
                    own[other, row] -= slope * own[other, pivot]


@float_kernel
def cross_fit(folds: Array, others: Array, own: Array, net: Array) -> None:
    """Correct each of the `folds` by the rest, and add its products without the controls' rows to `net`.

    `others` and `own` are scratch space.
    """
    for fold in range(len(folds)):
        for row in range(len(own)):
            for other in range(len(own)):
                total = 0.0
                for each in range(len(folds)):
                    total += folds[each, row, other] * (each != fold)
                others[row, other], own[row, other] = total, folds[fold, row, other]
        _correct(others, own, len(net) - 1)
        # Place −1 is the weight's in both.
        for row in range(-1, len(net) - 1):
            for other in range(-1, len(net) - 1):
                net[row, other] += own[row, other]
