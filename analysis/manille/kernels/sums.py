"""Weighted sums and dot products. Unlike a BLAS library's, their digits never depend on how many threads there are."""

from manille.kernels.arrays import Array
from manille.kernels.compiler import float_kernel, helper, unsigned


@float_kernel
def dot_rows(left: Array, right: Array, products: Array) -> None:
    """`products = left @ right.T`"""
    for row in range(len(left)):
        for other in range(len(right)):
            total = 0.0
            for deal in range(left.shape[1]):
                total += left[row, deal] * right[other, deal]
            products[row, other] = total


@helper
def _add_rounds(values: Array, weights: Array, size: int, sums: Array) -> None:
    for number in range(len(weights) // size):
        total = 0.0
        for deal in range(size):
            total += values[unsigned(number * size + deal)] * weights[unsigned(number * size + deal)]
        sums[number] = total


@float_kernel
def add_rounds(values: Array, weights: Array, size: int, sums: Array) -> None:
    """For each row of values, the weighted sum of each round of `size` deals. The last round may be short."""
    whole = len(weights) // size
    for row in range(len(values)):
        # Written out, so that the short inner loops have a known length.
        if size == 1:
            _add_rounds(values[row], weights, 1, sums[row])
        elif size == 3:
            _add_rounds(values[row], weights, 3, sums[row])
        else:
            _add_rounds(values[row], weights, size, sums[row])
        if whole < sums.shape[1]:
            sums[row, whole] = 0
        for deal in range(whole * size, len(weights)):
            sums[row, whole] += values[row, deal] * weights[deal]
