"""What the arena's contests come to."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Duel:
    """What one way of playing the cards gains over another on duplicate deals. An error is half a 95% interval.

    The `margin` is the mean of his gains when `declaring` and when `defending`. `differed` is the share of the deals
    in which a side played some card that the other player would not have. `bidding` says how the deals were bid,
    and `unit` what the margin then counts.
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
    bidding: str = "fitted"
    unit: str = "points of score a deal"


@dataclass(frozen=True)
class MatchRecord:
    """The share of whole matches that one style of bidding won against another, and half its 95% interval."""

    won: float
    error: float
    matches: int
    complete: bool

    @property
    def interval(self) -> tuple[float, float]:
        """Its two ends, within 0 and 1."""
        return max(self.won - self.error, 0.0), min(self.won + self.error, 1.0)
