"""What lies behind a verdict, as plain data: its reasons, and how it fares at other tables."""

from dataclasses import dataclass
from typing import NamedTuple

from manille.engine.estimate import Estimate
from manille.game.facts import Fact
from manille.text.language import marked


class Cost(NamedTuple):
    """What one choice loses against the best."""

    best: str
    points: Estimate  # at a score, the points that would lose as much of the manche
    point_worth: float  # the chance of the manche that one of them stands for; 0 where they are plain points

    @property
    def manche(self) -> Estimate | None:
        return Estimate(*(figure * self.point_worth for figure in self.points)) if self.point_worth else None

    def is_at_least(self, points: float) -> bool:
        """And beyond the noise."""
        return self.points.value >= points and self.points.value > self.points.error


class Reason(NamedTuple):
    """A fact about a hidden hand, and the advised choice's lead over its rival where it holds and where not."""

    fact: Fact
    chance: Estimate
    gain_if: Estimate
    gain_else: Estimate


class TrickReason(NamedTuple):
    """What two cards do to the trick under way."""

    wins: Estimate  # the chance that the player's side takes it after the advised card
    rival_wins: Estimate
    gain: Estimate  # in the points that his side gets from this trick


@dataclass(frozen=True)
class Reasons:
    """Why one choice beats another."""

    best: str
    rival: str
    by_manche: bool  # whether gains are chances of the manche, or points
    facts: tuple[Reason, ...]  # strongest first
    trick: TrickReason | None


@dataclass(frozen=True)
class Insight:
    reasons: Reasons | None  # None without a rival
    other_tables: dict[str, Cost]  # of the advised choice, by `OTHER_TABLES`


# Where a verdict is tried again.
OTHER_TABLES = {
    "novice": marked("at a novice table"),
    "bold": marked("against bold opponents"),
    "timid": marked("against timid opponents"),
}
