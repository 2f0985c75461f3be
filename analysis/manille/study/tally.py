"""Weighted means with their 95% intervals, added up a chunk of deals at a time."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from manille.kernels.compiler import Array
from manille.kernels.sums import dot_rows

_NORMAL_95 = 1.959964
# Student's quantile as a series in 1 / degrees of freedom (Cornish–Fisher). It matters for a few dozen deals.
_STUDENT_TERMS = (_NORMAL_95, 2.372272, 2.822499, 2.555850, 1.589534, 1.406081)


def quantile_95(count: float) -> float:
    """How many standard errors make the half-width of a 95% interval, for a mean of `count` values."""
    return float(sum(term / max(count - 1, 1) ** power for power, term in enumerate(_STUDENT_TERMS)))


def dots(left: Array, right: Array) -> Array:
    """`left @ right.T`"""
    products = np.empty((len(left), len(right)))
    dot_rows(left, right, products)
    return products


class Estimate(NamedTuple):
    value: float
    error: float

    @classmethod
    def of(cls, values: Array) -> "Estimate":
        """The mean of independent values."""
        return Tally.of(values[None].astype(float), np.ones(len(values))).estimate(0)

    def __format__(self, spec: str) -> str:
        return f"{self.value:{spec}} ± {self.error:{spec.lstrip('+')}}"


@dataclass(frozen=True)
class Tally:
    """Sums over deals of several quantities x, under weights w."""

    deals: int
    weight: float  # Σ w
    squared_weight: float  # Σ w²
    sums: Array  # Σ w x
    tilted_sums: Array  # Σ w² x
    products: Array  # Σ w² x xᵀ

    @classmethod
    def of(cls, rows: Array, weights: Array) -> "Tally":
        weighted = np.empty((len(rows) + 1, len(weights)))
        np.multiply(rows, weights, out=weighted[:-1])
        weighted[-1] = weights
        sums, products = weighted.sum(axis=1), dots(weighted, weighted)
        return cls(
            len(weights), float(sums[-1]), float(products[-1, -1]), sums[:-1], products[-1, :-1], products[:-1, :-1]
        )

    def __add__(self, other: "Tally") -> "Tally":
        return Tally(*(mine + theirs for mine, theirs in zip(vars(self).values(), vars(other).values(), strict=True)))

    @property
    def effective_deals(self) -> float:
        return self.weight**2 / self.squared_weight

    def mean(self, row: int) -> float:
        return float(self.sums[row] / self.weight)

    def estimate(self, row: int, minus: int | None = None) -> Estimate:
        """A quantity's mean or, from paired differences, its lead over another's."""
        signs = np.zeros(len(self.sums))
        signs[row] += 1
        if minus is not None:
            signs[minus] -= 1
        mean = float((signs * self.sums).sum() / self.weight)
        squares = (
            (np.outer(signs, signs) * self.products).sum()
            - 2 * mean * (signs * self.tilted_sums).sum()
            + mean**2 * self.squared_weight
        )
        count = self.effective_deals
        variance = max(squares, 0) / self.weight**2 * count / max(count - 1, 1)
        return Estimate(mean, quantile_95(count) * math.sqrt(variance))
