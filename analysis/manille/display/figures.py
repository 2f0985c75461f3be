"""Figures as screens show them: with one ± for both sampling and model error, and no digit finer than it."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from manille.engine.stats.estimate import Appraisal, Estimate

_SPEC = re.compile(r"(?P<flags>.*)\.(?P<decimals>\d)(?P<kind>[f%])")


def _decimals_for(error: float, most: int) -> int:
    """The decimals that show the first digit of an interval: one for ±0.3, and none for ±1.2."""
    return min(max(-int(f"{error:.0e}".partition("e")[2]), 0), most) if error else most


class Rounded(NamedTuple):
    """An estimate that prints with no digit finer than its ±. A format gives the most decimals that it may have.

    >>> [f"{rounded(Estimate(6.137, error)):+.2f}" for error in (0.03, 0.28, 1.2)]
    ['+6.14 ± 0.03', '+6.1 ± 0.3', '+6 ± 1']
    """

    value: float
    error: float
    widest: float = 0  # the widest ± of its column
    shows_error: bool = True

    @property
    def alone(self) -> "Rounded":
        """The same digits without the ±, for a sentence."""
        return self._replace(shows_error=False)

    def __format__(self, spec: str) -> str:
        parts = _SPEC.fullmatch(spec)
        assert parts, spec
        most, scale = int(parts["decimals"]), 100 if parts["kind"] == "%" else 1
        # One very unsure row doesn't take their tenths from the others.
        of_column = max(_decimals_for(scale * self.widest, most), 1)
        decimals = min(_decimals_for(scale * self.error, most), of_column)
        spec = f"{parts['flags']}.{decimals}{parts['kind']}"
        # Only what is exact shows ± 0.
        error = self.error and max(self.error, 10**-decimals / scale)
        return format(Estimate(self.value, error) if self.shows_error else self.value, spec)


def rounded(figure: Estimate | Appraisal) -> Rounded:
    """A figure for a screen, with both its errors in one."""
    return Rounded(*(figure.overall if isinstance(figure, Appraisal) else figure))


def rounded_alike(column: Sequence[Estimate | Appraisal]) -> list[Rounded]:
    """The figures of one column, rounded to the decimals that its widest ± allows.

    They keep at least their tenths, except for a figure whose own ± is a whole unit or more.
    """
    figures = list(map(rounded, column))
    widest = max((each.error for each in figures), default=0)
    return [each._replace(widest=widest) for each in figures]
