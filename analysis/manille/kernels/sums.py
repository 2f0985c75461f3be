"""Dot products. Unlike a BLAS library's, their digits never depend on how many threads there are."""

from manille.kernels.compiler import Array, float_kernel


@float_kernel
def dot_rows(left: Array, right: Array, products: Array) -> None:
    """`products = left @ right.T`"""
    for row in range(len(left)):
        for other in range(len(right)):
            total = 0.0
            for deal in range(left.shape[1]):
                total += left[row, deal] * right[other, deal]
            products[row, other] = total
