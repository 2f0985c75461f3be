"""How far another training of `club` might move a mean, judged by how far the members of his ensemble disagree."""

import itertools
import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from manille.engine.stats.estimate import ROUNDING, quantile_95
from manille.engine.stats.tally import Tally
from manille.kernels.arrays import Array
from manille.kernels.play.table import MEMBERS
from manille.kernels.sums import sum_by_member

# Both this ensemble's mean and another's stray from the mean of all trainings, hence the 2.
_RANGE_A_DEVIATION = quantile_95(MEMBERS) * math.sqrt(2 / MEMBERS)


class MemberSums(NamedTuple):
    """The weighted sums of several quantities, kept apart by the member who played each deal."""

    sums: Array  # [member, quantity], and then the weight

    @classmethod
    def of(cls, values: Array, weights: Array, tie_breaks: Array) -> "MemberSums":
        sum_by_member(values, weights, tie_breaks, sums := np.zeros((MEMBERS, len(values) + 1)))
        return cls(sums)

    def plus(self, other: "MemberSums") -> "MemberSums":
        return MemberSums(self.sums + other.sums)

    def means(self, row: int, minus: int | None = None) -> list[float]:
        """Each member's mean of a quantity, or of its lead over the row `minus`; none unless all have played."""
        by_member = self.sums.tolist()
        if not all(sums[-1] for sums in by_member):
            return []
        return [(sums[row] - (0 if minus is None else sums[minus])) / sums[-1] for sums in by_member]

    def model_error(self, tally: Tally, row: int, minus: int | None = None) -> float:
        """The half-width of the 95% range in which another training puts a mean, or its lead over the row `minus`.

        The `tally` is of the same deals. It tells how much of the members' spread is only the luck of their deals.
        """
        standard_error = tally.estimate(row, minus).error / quantile_95(tally.effective_rounds)
        return _range_of(self.means(row, minus), standard_error)


def _range_of(means: Sequence[float], standard_error: float) -> float:
    """The model error of a figure, from each member's own, and from the standard error of its sampling."""
    if not means:
        return 0.0
    mean = sum(means) / MEMBERS
    spread = sum((each - mean) ** 2 for each in means) / (MEMBERS - 1) - MEMBERS * standard_error**2
    return _RANGE_A_DEVIATION * math.sqrt(spread) if spread > ROUNDING else 0.0


def model_error_between(means: Sequence[float], others: Sequence[float], error: float) -> float:
    """The model error of the difference between two runs, from the members' means and its sampling `error`.

    A run that `club` took no part in has no means, and is the same for all members.
    """
    pairs = itertools.zip_longest(means, others, fillvalue=0.0)
    return _range_of([own - other for own, other in pairs], error / quantile_95(math.inf))
