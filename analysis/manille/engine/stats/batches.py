"""How far the means of two runs err together, by the method of batch means. Deals go into batches by their numbers."""

from typing import NamedTuple

import numpy as np

from manille.kernels.arrays import Array

# So many deals stay together, which is whole rounds. The batches take turns, so that they need no more room in time.
_DEALS_A_TURN, _BATCHES = 6, 1024
_FEWEST_BATCHES, _BATCHES_A_CONTROL = 30, 10


class BatchSums(NamedTuple):
    """The weighted sums of several quantities, kept apart in batches."""

    sums: Array  # [quantity, batch], and then the weights
    controls: Array  # [control, batch]: the sums of any control variates by which the means are corrected

    @classmethod
    def of(cls, values: Array, weights: Array, numbers: range, controls: Array) -> "BatchSums":
        """Add up the `values` [quantity, deal] and the `controls` [control, round] of the deals with these numbers."""
        batches = np.arange(numbers.start, numbers.stop) // _DEALS_A_TURN % _BATCHES
        of_rounds = batches[:: len(batches) // controls.shape[1]]
        return cls(
            np.array([np.bincount(batches, row, _BATCHES) for row in (*values * weights, weights)]),
            np.array([np.bincount(of_rounds, row, _BATCHES) for row in controls]).reshape(-1, _BATCHES),
        )

    def plus(self, other: "BatchSums") -> "BatchSums":
        return BatchSums(self.sums + other.sums, self.controls + other.controls)

    def _residuals(self, row: int) -> Array:
        """How far each batch's sum lies from what the mean and the controls make of it."""
        sums, weights = self.sums[row], self.sums[-1]
        residuals: Array = sums - weights * (sums.sum() / weights.sum())
        if len(self.controls) and np.count_nonzero(weights) > _BATCHES_A_CONTROL * len(self.controls):
            slopes = np.linalg.lstsq(self.controls @ self.controls.T, self.controls @ residuals, rcond=None)[0]
            residuals -= slopes @ self.controls
        return residuals

    def correlation(self, row: int, other: "BatchSums", its_row: int) -> float:
        """The correlation of the errors in a mean of these deals and one of the `other`'s; 0 if too few can tell."""
        mine, theirs = self._residuals(row), other._residuals(its_row)
        scale = float(np.sqrt(np.square(mine).sum() * np.square(theirs).sum()))
        is_known = scale and min(np.count_nonzero(each.sums[-1]) for each in (self, other)) >= _FEWEST_BATCHES
        return float((mine * theirs).sum()) / scale if is_known else 0.0
