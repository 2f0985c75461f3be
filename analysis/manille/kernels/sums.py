"""Weighted sums and their products. Unlike a BLAS library's, their digits never depend on the number of threads."""

from manille.kernels.arrays import Array
from manille.kernels.compiler import float_kernel, helper, unsigned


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
def _add_rounds(terms: Array, size: int, sums: Array) -> float:
    """Fill `sums` for each round of `size` deals, of which the last may be short. Returns the sum of all."""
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
    total = 0.0
    for number in range(len(sums)):
        total += sums[number]
    return total


@float_kernel
def tally_rounds(
    values: Array, weights: Array, size: int, terms: Array, rounds: Array, sums: Array, products: Array
) -> float:
    """Fill a `Tally`'s sums and products, and return its squared weight. `terms` and `rounds` are scratch space."""
    for row in range(len(rounds)):
        for deal in range(len(weights)):
            terms[deal] = weights[deal] * (values[row, deal] if row < len(values) else 1.0)
        sums[row] = _add_rounds(terms, size, rounds[row])
        for other in range(row + 1):
            products[row, other] = products[other, row] = _dot(rounds[row], rounds[other])
    return _dot(weights, weights)
