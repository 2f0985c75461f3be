"""The grades of a deal's decisions, as plain data."""

import collections
import json
import math
import statistics
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from manille.advice.insight import Cost
from manille.advice.settings import Settings
from manille.deals.table import RecordedDeal
from manille.engine.estimate import Estimate, quantile_95
from manille.game.cards import SEATS, Card
from manille.game.deal import DealState
from manille.text.language import marked

# The least cost of each grade, in points. Less than that, or within its interval, is good.
SCALE = {marked("blunder"): 5.0, marked("mistake"): 2.0, marked("inaccuracy"): 0.5}
MARKS = dict(zip(SCALE, ("??", "?", "?!"), strict=True))
GOOD, LUCKY, UNLUCKY = marked("good"), marked("lucky"), marked("unlucky")
INTERRUPTED = marked("Interrupted before this row was graded.")
YARDSTICKS = Path(__file__).with_name("yardsticks.json")


def grade_of(cost: Cost) -> str:
    return next((grade for grade, least in SCALE.items() if cost.is_at_least(least)), GOOD)


class Decision(NamedTuple):
    """A call or a card that had an alternative."""

    step: int  # how many moves came before it
    seat: int
    choice: str
    cost: Cost
    hindsight: int | None = None  # the points that a card lost with all four hands open

    @property
    def is_card(self) -> bool:
        return isinstance(self.choice, Card)

    @property
    def grade(self) -> str:
        return grade_of(self.cost)

    @property
    def luck(self) -> str | None:
        """A right card that lost, or a wrong one that didn't."""
        if self.hindsight is None or (self.grade == GOOD) == (self.hindsight == 0):
            return None
        return UNLUCKY if self.hindsight else LUCKY


@dataclass(frozen=True)
class GradedDeal:
    number: int  # from 1, in the order of the table
    record: RecordedDeal
    decisions: tuple[Decision, ...]
    par: Estimate | None  # what simulated players score for the declarers, if all four hands are known

    @property
    def deal(self) -> DealState:
        return self.record.deal

    def player(self, seat: int) -> str:
        return (self.record.players or SEATS)[seat]

    def trick_of(self, decision: Decision) -> int | None:
        return (decision.step - len(self.deal.auction.calls)) // len(SEATS) + 1 if decision.is_card else None


class Losses(NamedTuple):
    """One player's. `calls` and `cards` are points a deal."""

    deals: int
    decisions: int
    mistakes: int
    calls: Estimate
    cards: Estimate


def _points_a_deal(deals: Sequence[Sequence[Decision]], of_cards: bool) -> Estimate:
    """Its interval is that between deals, which counts the sampling too; or the sampling's alone, if that is wider."""
    costs = [[decision.cost.points for decision in deal if decision.is_card == of_cards] for deal in deals]
    lost = [math.fsum(cost.value for cost in of_deal) for of_deal in costs]
    sampling = math.hypot(*(cost.error for of_deal in costs for cost in of_deal)) / len(deals)
    between = quantile_95(len(lost)) * statistics.stdev(lost) / math.sqrt(len(lost)) if lost[1:] else 0
    return Estimate(statistics.fmean(lost), max(between, sampling))


def losses_of(deals: Sequence[Sequence[Decision]]) -> Losses:
    """From one player's decisions in each of his deals."""
    mistakes = sum(decision.grade != GOOD for deal in deals for decision in deal)
    return Losses(len(deals), sum(map(len, deals)), mistakes, _points_a_deal(deals, False), _points_a_deal(deals, True))


@dataclass(frozen=True)
class Grading:
    """A whole review."""

    deals: tuple[GradedDeal, ...]
    rows: dict[int, RecordedDeal | str]  # all that was read, by its row: a deal, or what is wrong with it
    settings: Settings
    columns_used: str = ""

    @property
    def complete(self) -> bool:
        return len(self.deals) + len(self.problems) == len(self.rows)

    @property
    def problems(self) -> dict[int, str]:
        return {row: problem for row, problem in self.rows.items() if isinstance(problem, str)}

    @property
    def mistakes(self) -> list[tuple[GradedDeal, Decision]]:
        """Costliest first."""
        found = [(deal, decision) for deal in self.deals for decision in deal.decisions if decision.grade != GOOD]
        return sorted(found, key=lambda mistake: -mistake[1].cost.points.value)

    def by_player(self) -> dict[str, list[tuple[GradedDeal, list[Decision]]]]:
        """His decisions in each deal in which his hand is known."""
        found = collections.defaultdict(list)
        for deal in self.deals:
            for seat in filter(deal.deal.hands.__getitem__, range(len(SEATS))):
                found[deal.player(seat)].append(
                    (deal, [decision for decision in deal.decisions if decision.seat == seat])
                )
        return found

    @property
    def players(self) -> dict[str, Losses]:
        return {name: losses_of([decisions for _, decisions in deals]) for name, deals in self.by_player().items()}


def yardsticks() -> dict[str, Losses]:
    """What the simulated players lose under the default rules. `scripts/results grades` measures it."""
    measured = json.loads(YARDSTICKS.read_text("utf-8"))
    return {model: Losses(*row[:3], *(Estimate(*pair) for pair in row[3:])) for model, row in measured.items()}
