"""Weighted sums and their products. Unlike a BLAS library's, their digits never depend on the number of threads."""

import numpy as np

from manille.kernels.arrays import Array
from manille.kernels.compiler import float_kernel, helper, kernel, unsigned
from manille.kernels.play.table import member_of


@helper
def _dot(left: Array, right: Array) -> float:
    total = 0.0
    for place in range(len(left)):
        total += left[place] * right[place]
    return total


@helper
def _add_rounds_of(size: int, terms: Array, sums: Array) -> None:
    for number in range(len(terms) // size):
        total = 0.0
        for deal in range(size):
            total += terms[unsigned(number * size + deal)]
        sums[number] = total


@helper
def add_rounds(terms: Array, size: int, sums: Array) -> None:
    """Fill `sums` for each round of `size` deals, of which the last may be short."""
    sums[-1] = 0
    # Written out, so that the short inner loops have a known length.
    if size == 1:
        _add_rounds_of(1, terms, sums)
    elif size == 3:
        _add_rounds_of(3, terms, sums)
    else:
        _add_rounds_of(size, terms, sums)
    for deal in range(len(terms) // size * size, len(terms)):
        sums[-1] += terms[deal]


@helper
def _sum(terms: Array) -> float:
    total = 0.0
    for place in range(len(terms)):
        total += terms[place]
    return total


@helper
def add_products(rows: Array, start: int, stop: int, products: Array) -> None:
    """Fill `products[row, other]` with the dot product of each two rows, over the columns from `start` to `stop`."""
    for row in range(len(rows)):
        for other in range(row + 1):
            products[row, other] = products[other, row] = _dot(rows[row][start:stop], rows[other][start:stop])


@float_kernel
def tally_rounds(
    values: Array, weights: Array, size: int, terms: Array, rounds: Array, sums: Array, products: Array
) -> float:
    """Fill a `Tally`'s sums and products, and return its squared weight. `terms` and `rounds` are scratch space."""
    for row in range(len(values)):
        for deal in range(len(weights)):
            terms[deal] = weights[deal] * values[row, deal]
        add_rounds(terms, size, rounds[row])
    add_rounds(weights, size, rounds[-1])
    for row in range(len(rounds)):
        sums[row] = _sum(rounds[row])
    add_products(rounds, 0, rounds.shape[1], products)
    return _dot(weights, weights)


WIN, LOSS, COINCHED, RESULTS = range(4)


@kernel
def look_up(outcomes: Array, doublings: Array, payoffs: Array, rows: Array, values: Array) -> None:
    """Fill each choice's row of `values` with `payoffs[outcome, doublings]`."""
    for choice in range(len(outcomes)):
        own = values[rows[choice]]
        for deal in range(outcomes.shape[1]):
            own[deal] = payoffs[outcomes[choice, deal], doublings[choice, deal]]


@kernel
def sum_by_member(values: Array, weights: Array, tie_breaks: Array, sums: Array) -> None:
    """Add each deal's weighted `values` [row, deal], and then its weight, to the `sums` of the member who played it."""
    for deal in range(len(weights)):
        own = sums[member_of(tie_breaks[deal])]
        for row in range(len(values)):
            own[row] += weights[deal] * values[row, deal]
        own[len(values)] += weights[deal]


@float_kernel
def count_results(values: Array, doublings: Array, weights: Array, rows: Array, counts: Array) -> None:
    """Fill each choice's row of `counts` with the weight of its wins, its losses and its doubled deals."""
    for choice in range(len(doublings)):
        row = rows[choice]
        won = lost = coinched = 0.0
        for deal in range(len(weights)):
            won += weights[deal] * (values[row, deal] > 0)
            lost += weights[deal] * (values[row, deal] < 0)
            coinched += weights[deal] * (doublings[choice, deal] > 0)
        counts[row, WIN], counts[row, LOSS], counts[row, COINCHED] = won, lost, coinched


@float_kernel
def weigh_bits(sets: Array, weights: Array, sums: Array) -> None:
    """Fill `sums[bit]` with the weight of the deals whose 32-bit set has it."""
    for number in range(len(sums)):
        total, wanted = 0.0, np.uint32(1 << number)
        for deal in range(len(sets)):
            total += weights[deal] if sets[deal] & wanted else 0.0
        sums[number] = total
