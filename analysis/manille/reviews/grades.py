"""The grades of a deal's decisions, as plain data."""

import collections
import functools
import itertools
import json
import math
import statistics
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

from manille.coach.lesson import Lesson
from manille.coach.themes import OTHER
from manille.deals.columns import row_problems
from manille.deals.table import RecordedDeal
from manille.engine.stats.estimate import DECIMALS, Appraisal, Estimate, quantile_95, sum_of
from manille.game.auction import CALLS, Auction
from manille.game.cards import PACK_SIZE, SEATS, listed
from manille.game.deal import DealState
from manille.game.players import Player, Seating
from manille.game.question import Question
from manille.search.findings import Cost
from manille.search.settings import Settings
from manille.storage.sheets import RowLabel
from manille.text.language import marked

# The least cost of each grade, in points. Less than that, or within its interval, is good.
SCALE = {marked("blunder"): 5.0, marked("mistake"): 2.0, marked("inaccuracy"): 0.5}
_MARKS = dict(zip(SCALE, ("??", "?", "?!"), strict=True))
GOOD, LUCKY, UNLUCKY = marked("good"), marked("lucky"), marked("unlucky")
INTERRUPTED = marked("Interrupted before this row was graded.")
FEW_DEALS, DEALS_FOR_HABITS = 5, 10
YARDSTICKS = Path(__file__).with_name("yardsticks.json")


class GradedChoice(NamedTuple):
    """A call or card that a player chose, and what it cost against the best choice, from what he could see."""

    step: int  # how many moves came before it
    seat: int
    choice: str  # `_♥` for a small card that is only guessed, as in all that follows
    cost: Cost
    hindsight: int | None = None  # the points that a card lost with all four hands open
    lesson: Lesson | None = None  # for a wrong choice, once it has been explained
    at_default_table: Cost | None = None  # its cost there, if other players were assumed
    is_checked: bool = False  # whether its cost is that of a second search, which planned the seat's next card
    has_gaps: bool = False  # whether its deal's record has some, so that it may be good only for want of proof

    @classmethod
    def of(cls, question: Question, choice: str, cost: Cost) -> "GradedChoice":
        return cls(len(question.auction.calls) + len(question.played), question.seat, choice, cost)

    def explained(self, lesson: Lesson | None) -> "GradedChoice":
        """The same with its lesson."""
        return self._replace(lesson=lesson)

    def as_shown_in(self, deal: DealState) -> "GradedChoice":
        """The same with `_♥` in place of each card that is only guessed in this deal."""
        if not deal.has_gaps:
            return self
        cost, lesson = replace(self.cost, best=listed(dict.fromkeys(deal.shown(self.cost.best).split()))), self.lesson
        lesson = lesson and replace(lesson, texts={lang: deal.shown(text) for lang, text in lesson.texts.items()})
        return self._replace(choice=deal.shown(self.choice), cost=cost, lesson=lesson, has_gaps=True)

    @property
    def is_card(self) -> bool:
        return self.choice not in CALLS

    @property
    def grade(self) -> str:
        return next((grade for grade, least in SCALE.items() if self.cost.is_at_least(least)), GOOD)

    @property
    def is_wrong(self) -> bool:
        return self.cost.is_at_least(SCALE["inaccuracy"])

    @property
    def hangs_on_the_players(self) -> bool:
        """Whether it is wrong among the players assumed and good at the default table, or the other way round."""
        usual = self.at_default_table
        return usual is not None and self._replace(cost=usual).is_wrong != self.is_wrong

    @property
    def mark(self) -> str:
        """Its grade's mark as in chess: `?!`, `?` or `??`, and nothing for a good choice."""
        return _MARKS.get(self.grade, "")

    @property
    def luck(self) -> str | None:
        """`unlucky` for a right card that lost points as the cards lay, and `lucky` for a wrong one that lost none."""
        if self.hindsight is None or self.is_wrong == bool(self.hindsight):
            return None
        return LUCKY if self.is_wrong else None if self.has_gaps else UNLUCKY


def _lost_by(choices: Iterable[GradedChoice]) -> Appraisal:
    return sum_of(choice.cost.lost for choice in choices)


def total_cost(choices: Iterable[GradedChoice]) -> Estimate:
    """What these choices cost together, with one interval that has both errors."""
    return _lost_by(choices).overall


class Par(NamedTuple):
    """What simulated players score for the declarers with a deal's four hands, when they bid them afresh."""

    score: Appraisal
    auction: Auction  # the one that they most often bid, which may not be the one that was played
    chance: float  # of that auction


@dataclass(frozen=True)
class GradedDeal:
    """A recorded deal with the grade of each real choice in it, and what simulated players score with its hands."""

    number: int  # from 1, in the order of the table
    record: RecordedDeal
    decisions: tuple[GradedChoice, ...]
    par: Par | None  # if all four hands are known
    assumed: Seating | None = None  # if the players were named one by one
    has_strange_calls: bool | None = None  # whether the simulated players hardly ever call so; None until checked

    @property
    def deal(self) -> DealState:
        return self.record.deal

    @property
    def by_step(self) -> dict[int, GradedChoice]:
        return {graded.step: graded for graded in self.decisions}

    def player(self, seat: int) -> str:
        """The name of whoever sat in a seat, or else the seat's own."""
        return (self.record.players or SEATS)[seat]

    def lost_by(self, side: int) -> Appraisal:
        """What all the choices of the declarers (0) or the defenders (1) cost them."""
        return _lost_by(decision for decision in self.decisions if decision.seat % 2 == side)

    @property
    def luck(self) -> Appraisal | None:
        """The part of the declarers' result that neither par nor the two sides' errors explain."""
        if self.par is None or self.deal.result is None:
            return None
        over_par = self.par.score._replace(value=self.deal.result - self.par.score.value)
        return sum_of([over_par, self.lost_by(0), self.lost_by(1).times(-1)])

    def trick_of(self, decision: GradedChoice) -> int | None:
        return (decision.step - len(self.deal.auction.calls)) // len(SEATS) + 1 if decision.is_card else None


class Losses(NamedTuple):
    """What one player lost by his choices in a review: his count of mistakes, and points a deal on calls and cards."""

    deals: int
    decisions: int
    mistakes: int
    calls: Appraisal | None  # None if no deal could show it
    cards: Appraisal | None


def _rate_of(deals: Sequence[Sequence[GradedChoice]]) -> Appraisal | None:
    """The mean cost a deal of these choices, or None without a deal.

    Its `error` is that between deals, which counts the sampling too; or the sampling's alone, if that is wider.
    A few deals say nothing of a player's others, so then it is the sampling's.
    """
    if not deals:
        return None
    lost = [math.fsum(each.cost.points.value for each in deal) for deal in deals]
    _, sampling, model_error = _lost_by(itertools.chain(*deals))
    between = quantile_95(len(lost)) * statistics.stdev(lost) / math.sqrt(len(lost)) if len(lost) >= FEW_DEALS else 0
    return Appraisal(statistics.fmean(lost), max(between, sampling / len(deals)), model_error / len(deals))


def points_a_deal(deals: Sequence[Sequence[GradedChoice]]) -> Estimate | None:
    """The mean cost a deal of these choices, with one interval that has both errors; or None without a deal."""
    return rate.overall if (rate := _rate_of(deals)) else None


def losses_of(deals: Sequence[tuple[GradedDeal, Sequence[GradedChoice]]]) -> Losses:
    """Add up one player's choices in each of his deals. A rate counts only the deals that could show it."""
    bid, played = [], []
    for graded, choices in deals:
        calls = [each for each in choices if not each.is_card]
        if calls or graded.deal.history:
            bid.append(calls)
        # The last trick leaves no choice.
        if len(graded.deal.played) >= PACK_SIZE - len(SEATS):
            played.append([each for each in choices if each.is_card])
    wrong = [each.is_wrong for _, choices in deals for each in choices]
    return Losses(len(deals), len(wrong), sum(wrong), _rate_of(bid), _rate_of(played))


class Weakness(NamedTuple):
    """One theme of one player's mistakes: how often he made them, and the points that they cost him a deal."""

    player: str
    theme: str
    times: int
    cost: Appraisal
    as_a_habit: float  # its cost a deal without his worst deal for it, if he has played enough to spare one


def weaknesses_of(player: str, deals: Sequence[Sequence[GradedChoice]]) -> list[Weakness]:
    """Group a player's mistakes by theme, costliest first, from his choices in each of his deals."""
    found = []
    for theme in dict.fromkeys(each.lesson.theme for deal in deals for each in deal if each.lesson):
        made = [[each for each in deal if each.lesson and each.lesson.theme == theme] for deal in deals]
        if theme and (cost := _rate_of(made)):
            worst = max(total_cost(deal).value for deal in made) if len(deals) >= DEALS_FOR_HABITS else 0
            found.append(Weakness(player, theme, sum(map(len, made)), cost, cost.value - worst / len(deals)))
    return sorted(found, key=lambda weakness: -weakness.cost.value)


def to_work_on(weaknesses: Iterable[Weakness]) -> list[Weakness]:
    """The weaknesses that have a name, habits first: one blunder can cost more than an evening of a habit."""
    return sorted(
        (each for each in weaknesses if each.theme != OTHER), key=lambda each: -round(each.as_a_habit, DECIMALS)
    )


@dataclass(frozen=True)
class GradedRows:
    """The result of a review as plain data: the deals that were graded, and the rows that could not be read."""

    deals: tuple[GradedDeal, ...]
    rows: dict[RowLabel, RecordedDeal | str]  # all that was read, by its row: a deal, or what is wrong with it
    settings: Settings
    columns_used: str = ""

    @property
    def complete(self) -> bool:
        """Whether every row that could be read was graded."""
        return len(self.deals) + len(self.problems) == len(self.rows)

    @property
    def problems(self) -> list[str]:
        """A line for each row that could not be read."""
        return row_problems(self.rows)

    @functools.cached_property
    def mistakes(self) -> list[tuple[GradedDeal, GradedChoice]]:
        """Every wrong choice with its deal, costliest first."""
        found = [(deal, decision) for deal in self.deals for decision in deal.decisions if decision.is_wrong]
        return sorted(found, key=lambda mistake: -mistake[1].cost.points.value)

    def by_player(self) -> dict[str, list[tuple[GradedDeal, list[GradedChoice]]]]:
        """Each player's decisions in each deal in which his hand is known."""
        found = collections.defaultdict(list)
        for deal in self.deals:
            for seat in filter(deal.deal.hands.__getitem__, range(len(SEATS))):
                found[deal.player(seat)].append(
                    (deal, [decision for decision in deal.decisions if decision.seat == seat])
                )
        return found

    @property
    def assumed(self) -> dict[str, Player]:
        """Who was assumed, by name; or by seat, for one who goes with the seat and not with the name."""
        found: dict[str, set[Player]] = collections.defaultdict(set)
        seated = [(deal, seat, player) for deal in self.deals for seat, player in enumerate(deal.assumed or ())]
        for deal, seat, player in seated:
            found[deal.player(seat)].add(player)
        return {
            deal.player(seat) if len(found[deal.player(seat)]) == 1 else SEATS[seat]: player
            for deal, seat, player in seated
        }

    @functools.cached_property
    def weaknesses(self) -> list[Weakness]:
        """All the players' weaknesses, costliest first."""
        each = (weaknesses_of(name, [choices for _, choices in deals]) for name, deals in self.by_player().items())
        return sorted(itertools.chain(*each), key=lambda weakness: -weakness.cost.value)

    @functools.cached_property
    def players(self) -> dict[str, Losses]:
        """What each player lost, by his name."""
        return {name: losses_of(deals) for name, deals in self.by_player().items()}


def yardsticks() -> dict[str, Losses]:
    """What the simulated players lose under the default rules. `scripts/results grades` measures it."""
    measured = json.loads(YARDSTICKS.read_text("utf-8"))
    return {model: Losses(*row[:3], *(Appraisal(*figures) for figures in row[3:])) for model, row in measured.items()}
