"""Weighted means with their 95% intervals, added up a chunk of deals at a time."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from manille.engine.stats.estimate import Estimate, quantile_95
from manille.kernels.arrays import Array
from manille.kernels.sums import tally_rounds

# What was never seen in n tries may still have a chance of so many in n.
_UNSEEN = 3


@dataclass(frozen=True)
class Tally:
    """Running sums of several quantities x under importance weights w, which give their means and intervals.

    Deals come in rounds, and only whole rounds are independent. X and W are one round's Σ w x and Σ w.
    """

    deals: int
    squared_weight: float  # Σ w²
    sums: Array  # Σ X for each quantity, and then Σ W
    products: Array  # Σ [X, W] [X, W]ᵀ

    @classmethod
    def of(cls, rows: Sequence[Array] | Array, weights: Array, deals_a_round: int = 1) -> "Tally":
        """Add up the quantities in `rows` [quantity, deal]."""
        values, count = np.ascontiguousarray(rows, float).reshape(-1, len(weights)), len(rows) + 1
        terms, rounds = np.empty(len(weights)), np.empty((count, -(-len(weights) // deals_a_round)))
        sums, products = np.empty(count), np.empty((count, count))
        squared_weight = tally_rounds(values, weights, deals_a_round, terms, rounds, sums, products)
        return cls(len(weights), squared_weight, sums, products)

    def __add__(self, other: "Tally") -> "Tally":
        squared_weight, products = self.squared_weight + other.squared_weight, self.products + other.products
        return Tally(self.deals + other.deals, squared_weight, self.sums + other.sums, products)

    @property
    def weight(self) -> float:
        return self.sums.item(-1)  # type: ignore[no-any-return]

    @property
    def effective_deals(self) -> float:
        """How many deals of equal weight would tell as much."""
        return self.weight**2 / self.squared_weight

    @property
    def effective_rounds(self) -> float:
        """The same for rounds, which is how many independent values there are."""
        return self.weight**2 / self.products.item(-1)  # type: ignore[no-any-return]

    def mean(self, row: int) -> float:
        return self.sums.item(row) / self.sums.item(-1)  # type: ignore[no-any-return]

    def estimate(self, row: int, minus: int | None = None) -> Estimate:
        """Estimate a quantity's mean or, from paired differences, its lead over the quantity `minus`."""
        return (self.estimates([row]) if minus is None else self.leads(row, [minus]))[0]

    # A short analysis asks for dozens, so these work in plain floats, and on several rows at a time.

    def estimates(self, rows: Iterable[int]) -> list[Estimate]:
        """Estimate the mean of each of these quantities."""
        total, at = self.sums.item, self.products.item
        return self._from_moments([(total(row), at(row, row), at(row, -1)) for row in rows])

    def leads(self, row: int, others: Iterable[int]) -> list[Estimate]:
        """Estimate a quantity's lead over each of the `others`, from paired differences."""
        total, at = self.sums.item, self.products.item
        own, square, with_weight = total(row), at(row, row), at(row, -1)
        return self._from_moments(
            [
                (own - total(other), square + (at(other, other) - 2 * at(row, other)), with_weight - at(other, -1))
                for other in others
            ]
        )

    def _from_moments(self, moments: list[tuple[float, float, float]]) -> list[Estimate]:
        """Estimate the mean of each quantity from its Σ X, Σ X² and Σ X W."""
        weight, squared = self.sums.item(-1), self.products.item(-1)
        rounds, found = weight**2 / squared, []
        quantile, freedom = quantile_95(rounds), max(rounds - 1, 1)
        for total, square, with_weight in moments:
            mean = total / weight
            squares = square - mean * (2 * with_weight - mean * squared)
            error = 0.0 if squares <= 0 else quantile * math.sqrt(squares / weight**2 * rounds / freedom)
            found.append(Estimate(mean, error))
        return found

    def share(self, row: int) -> Estimate:
        """Estimate the chance of a yes-or-no quantity, with an interval even if all deals agree."""
        value, error = self.estimate(row)
        return Estimate(value, min(max(error, _UNSEEN / self.effective_deals), 1))

    def lead(self, row: int, earlier: "Tally", minus: int) -> Estimate:
        """Estimate a quantity's lead over one that was measured only on the first deals, which `earlier` holds."""
        if self.deals == earlier.deals:
            return self.estimate(row, minus)
        mine, theirs = self.estimate(row), earlier.estimate(minus)
        # On the deals that they share, the two err together.
        together = earlier.estimate(row).error ** 2 + theirs.error**2 - earlier.estimate(row, minus).error ** 2
        square = mine.error**2 + theirs.error**2 - together * earlier.weight / self.weight
        return Estimate(mine.value - theirs.value, math.sqrt(max(square, 0)))


def mean_of(values: Array) -> Estimate:
    """Estimate the mean of independent values."""
    return Tally.of([values], np.ones(len(values))).estimate(0)
