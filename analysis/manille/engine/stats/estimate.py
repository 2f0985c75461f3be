"""A mean with its 95% interval."""

import itertools
import math
from collections.abc import Iterable
from typing import NamedTuple

_NORMAL_95 = 1.959964
# Student's quantile as a series in 1 / degrees of freedom (Cornish–Fisher). It matters for a few dozen deals.
_STUDENT_TERMS = (_NORMAL_95, 2.372272, 2.822499, 2.555850, 1.589534, 1.406081)


def quantile_95(count: float) -> float:
    """How many standard errors make the half-width of a 95% interval, for a mean of `count` values."""
    quantile, freedom = 0.0, max(float(count) - 1, 1)
    for term in reversed(_STUDENT_TERMS):
        quantile = quantile / freedom + term
    return quantile


class Estimate(NamedTuple):
    """A Monte Carlo mean, and the half-width of its 95% interval."""

    value: float
    error: float

    def __format__(self, spec: str) -> str:
        return f"{self.value:{spec}} ± {self.error:{spec.lstrip('+')}}"


class Appraisal(NamedTuple):
    """A figure of the simulator's, with its two 95% intervals: of the sampling, and between trainings of `club`."""

    value: float
    error: float
    model_error: float = 0.0

    @property
    def overall(self) -> Estimate:
        """The figure with one interval that has both, which are independent."""
        return Estimate(self.value, math.hypot(self.error, self.model_error))

    def times(self, factor: float) -> "Appraisal":
        return Appraisal(self.value * factor, self.error * abs(factor), self.model_error * abs(factor))

    def exceeds(self, margin: float = 0) -> bool:
        """Whether it is above this margin, and further above zero than both errors together explain."""
        return self.value > margin and self.value > self.overall.error


def sum_of(appraisals: Iterable[Appraisal]) -> Appraisal:
    """Add up appraisals of different positions, whose errors of either kind are independent."""
    values, errors, model_errors = zip(Appraisal(0.0, 0.0), *appraisals, strict=True)
    return Appraisal(math.fsum(values), math.hypot(*errors), math.hypot(*model_errors))


def with_errors(**estimates: Estimate | None) -> dict[str, float | None]:
    """Spread each estimate over two columns of a table, such as `cost` and `cost_error`."""
    pairs = (zip((name, f"{name}_error"), both or (None, None), strict=True) for name, both in estimates.items())
    return dict(itertools.chain(*pairs))


def with_both_errors(**appraisals: Appraisal | None) -> dict[str, float | None]:
    """Spread each appraisal over three columns of a table, such as `cost`, `cost_error` and `cost_model_error`."""
    return {
        name + ending: figure
        for name, figures in appraisals.items()
        for ending, figure in zip(("", "_error", "_model_error"), figures or (None, None, None), strict=True)
    }


# One deal has no spread, hence no interval.
MIN_DEALS = 2
# Beyond these decimals, a difference between two means is only the rounding of their sums.
DECIMALS = 9
ROUNDING = 10**-DECIMALS
