"""What the arena's contests come to."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Duel:
    """What the first player gains over the second, in points a deal. An error is the half-width of a 95% interval.

    The `margin` is the mean of his gains when `declaring` and when `defending`. `differed` is the share of the deals
    in which a side played some card that the other player would not have.
    """

    margin: float
    error: float
    declaring: float
    declaring_error: float
    defending: float
    defending_error: float
    differed: float
    differed_error: float
    deals: int
    complete: bool


@dataclass(frozen=True)
class MatchRecord:
    """The share of the matches that the first style won, and the half-width of its 95% interval."""

    won: float
    error: float
    matches: int
    complete: bool

    @property
    def interval(self) -> tuple[float, float]:
        """Its two ends, within 0 and 1."""
        return max(self.won - self.error, 0.0), min(self.won + self.error, 1.0)
