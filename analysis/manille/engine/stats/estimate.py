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


def sum_of(estimates: Iterable[Estimate]) -> Estimate:
    """Add up estimates whose errors are independent."""
    terms = list(estimates)
    return Estimate(math.fsum(term.value for term in terms), math.hypot(*(term.error for term in terms)))


def with_errors(**estimates: Estimate | None) -> dict[str, float | None]:
    """Spread each estimate over two columns of a table, such as `cost` and `cost_error`."""
    pairs = (zip((name, f"{name}_error"), both or (None, None), strict=True) for name, both in estimates.items())
    return dict(itertools.chain(*pairs))


# One deal has no spread, hence no interval.
MIN_DEALS = 2
# Beyond these decimals, a difference between two means is only the rounding of their sums.
DECIMALS = 9
ROUNDING = 10**-DECIMALS
