"""What the deals played so far add up to."""

import functools
import math
import operator
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from manille.engine.play.fast_players import candidate_cards
from manille.engine.play.table import table_seen_by
from manille.engine.stats.batches import BatchSums
from manille.engine.stats.estimate import DECIMALS, Appraisal, Estimate, with_both_errors
from manille.engine.stats.members import MemberSums
from manille.engine.stats.racing import Race
from manille.engine.stats.tally import Tally
from manille.game.cards import Card, bit, rank_of
from manille.game.question import Question
from manille.kernels.arrays import Array
from manille.kernels.sums import COINCHED, LOSS, WIN
from manille.search.controls import Folds
from manille.search.findings import NEAR_TIE, SAME_CHANCE, Option
from manille.search.stakes import COUNTED, MANCHE, MATCH, VALUE, counted, goal

# Of a choice that is surely this many points behind, nobody needs a finer interval than this.
_HOPELESS, _ENOUGH_IF_HOPELESS = 1, 0.05


@dataclass(frozen=True)
class Totals:
    """The running sums of an analysis over the deals played so far, with a row for each choice."""

    sums: list[Tally | Folds]  # by measure
    by_member: list[MemberSums]  # the same; empty at a table without `club`
    by_batch: list[BatchSums]  # the same; empty unless another run is to be compared with this one
    counts: Array | None  # [choice, result]: if wanted, the weight of its wins, its losses and its doubled deals
    question: Question
    spans: Sequence[float]  # by measure: how far apart two deals can end, if some layouts may go unseen

    @functools.cached_property
    def tallies(self) -> list[Tally]:
        """The sums for each measure, net of any control variates."""
        return [each.corrected() if isinstance(each, Folds) else each for each in self.sums]

    @property
    def deals(self) -> int:
        return self.sums[VALUE].deals

    def __add__(self, other: "Totals") -> "Totals":
        sums = list(map(operator.add, self.sums, other.sums))
        counts = None if self.counts is None else self.counts + other.counts
        by_member = list(map(MemberSums.plus, self.by_member, other.by_member))
        by_batch = list(map(BatchSums.plus, self.by_batch, other.by_batch))
        return Totals(sums, by_member, by_batch, counts, self.question, self.spans)

    def _least_error(self, measure: int) -> float:
        """What one more deal could move a mean by.

        No interval is narrower, since a sample that has missed a rare layout shows too little spread, or none at all.
        """
        return self.spans[measure] / self.tallies[measure].effective_deals

    def values(self, choices: Sequence[int], measure: int = VALUE) -> list[Estimate]:
        """The mean of each of these choices."""
        least = self._least_error(measure)
        return [Estimate(value, max(error, least)) for value, error in self.tallies[measure].estimates(choices)]

    def model_error(self, choice: int, minus: int | None, measure: int) -> float:
        """How far another training of `club` may put a choice's mean, or its lead over the choice `minus`."""
        if not self.by_member:
            return 0.0
        sums = self.sums[measure]
        return self.by_member[measure].model_error(sums.plain if isinstance(sums, Folds) else sums, choice, minus)

    def member_means(self, choice: int, measure: int) -> list[float]:
        """A choice's mean as each of `club`'s members played it; none at a table without him."""
        return self.by_member[measure].means(choice) if self.by_member else []

    def widened(self, leads: list[Estimate], choice: int, others: Sequence[int], measure: int) -> list[Estimate]:
        """Give a choice's `leads` over the `others` the least error, unless nothing can tell the two apart."""
        least, names, are_equal = self._least_error(measure), self.question.choices, self.question.are_equal
        return [
            lead if lead.error >= least or are_equal(names[choice], names[other]) else Estimate(lead.value, least)
            for lead, other in zip(leads, others, strict=True)
        ]


def value_of(race: Race[Totals], choice: int, measure: int = VALUE) -> Estimate:
    """A choice's mean, over the deals on which it was played."""
    return race.total_of(choice).values([choice], measure)[0]


def lead_of(race: Race[Totals], choice: int, other: int, measure: int = VALUE) -> Estimate:
    """Estimate one choice's lead over another, of which one may have been dropped earlier."""
    mine, theirs = race.total_of(choice), race.total_of(other)
    if mine.deals < theirs.deals:
        value, error = lead_of(race, other, choice, measure)
        return Estimate(-value, error)
    lead = mine.tallies[measure].lead(choice, theirs.tallies[measure], other)
    return theirs.widened([lead], choice, [other], measure)[0]


def model_error_of(race: Race[Totals], choice: int, other: int | None = None, measure: int = VALUE) -> float:
    """The model's error in a choice's mean or, over the deals on which both were played, in its lead over another."""
    totals = min((race.total_of(each) for each in (choice, other) if each is not None), key=lambda each: each.deals)
    return totals.model_error(choice, other, measure)


def appraisal_of(race: Race[Totals], choice: int, measure: int = VALUE) -> Appraisal:
    """A choice's mean, with both its errors."""
    return Appraisal(*value_of(race, choice, measure), model_error_of(race, choice, None, measure))


def gap_of(race: Race[Totals], choice: int, best: int, measure: int = VALUE) -> Appraisal:
    """How far a choice trails the best, with both errors."""
    return Appraisal(*lead_of(race, best, choice, measure), model_error_of(race, best, choice, measure))


def shares_done(race: Race[Totals], question: Question, precision: float) -> dict[int, float]:
    """For each choice still running, give the deals played as a share of those that its precision needs."""
    hopeless_below = -math.inf
    if precision < _ENOUGH_IF_HOPELESS and goal(question) == VALUE:
        best = max(value_of(race, choice) for choice in range(len(question.choices)))
        hopeless_below = best.value - best.error - _HOPELESS

    def share(value: float, error: float) -> float:
        return ((_ENOUGH_IF_HOPELESS if value + error < hopeless_below else precision) / error) ** 2 if error else 1

    values = race.total.values(race.running)
    return {choice: share(*value) for choice, value in zip(race.running, values, strict=True)}


def merits(race: Race[Totals], choices: Sequence[int], question: Question) -> dict[int, tuple[float, ...]]:
    """Give each choice the key that ranks it, in advice and in review: its goal, and then its points."""

    def means(measure: int) -> dict[int, float]:
        return {choice: round(race.total_of(choice).tallies[measure].mean(choice), DECIMALS) for choice in choices}

    points = means(counted(question))
    if goal(question) == VALUE:
        return {choice: (value,) for choice, value in points.items()}
    top = max((aims := means(MANCHE)).values())
    return {choice: (top if top - aim <= SAME_CHANCE else aim, points[choice]) for choice, aim in aims.items()}


def _ties(race: Race[Totals], question: Question, best: int, choice: int) -> bool:
    """Whether a choice trails the best by less than the noise, and too little to mind, in points and for the manche."""
    points, aim = (gap_of(race, choice, best, measure(question)).overall for measure in (counted, goal))
    near = NEAR_TIE if goal(question) == VALUE else SAME_CHANCE
    return all(
        round(gap.value - min(gap.error, most), DECIMALS) <= 0 for gap, most in ((points, NEAR_TIE), (aim, near))
    )


def _option(race: Race[Totals], question: Question, choice: int, best: int) -> Option:
    """Make a choice's row of the analysis."""
    totals = race.total_of(choice)
    assert totals.counts is not None
    chances = [
        min(round(count / totals.tallies[VALUE].weight, DECIMALS), 1.0) for count in totals.counts[choice].tolist()
    ]
    at_score = {}
    if len(totals.tallies) > MANCHE:
        at_score["manche"] = appraisal_of(race, choice, MANCHE)
        at_score["manche_gap"] = gap_of(race, choice, best, MANCHE)
        at_score["counted_gap"] = gap_of(race, choice, best, COUNTED)
    if len(totals.tallies) > MATCH:
        at_score["match"] = appraisal_of(race, choice, MATCH)
    value, error, model_error = appraisal_of(race, choice)
    figures: dict[str, Any] = with_both_errors(gap=gap_of(race, choice, best), **at_score)
    return Option(
        question.choices[choice],
        value,
        error,
        model_error=model_error,
        win=chances[WIN],
        tie=max(1 - chances[WIN] - chances[LOSS], 0.0),
        loss=chances[LOSS],
        coinched=None if question.history else chances[COINCHED],
        **figures,
    )


def _natural_order(question: Question) -> list[str]:
    """Sort the legal cards as a person would pick among equals: those worth a thought first, and then the lowest."""
    sensible = int(candidate_cards(table_seen_by(question, np.zeros(1, np.uint32)).views())[0])
    return sorted(question.choices, key=lambda card: (not sensible & bit(Card(card)), rank_of(Card(card))))


def ranking(race: Race[Totals], question: Question) -> list[int]:
    """Rank the choices' numbers, best first. Of cards that tie with the best, the most natural comes first."""
    merit = merits(race, range(len(question.choices)), question)
    # Of equal choices the later comes first: the quiet call, or the lower card.
    order = sorted(merit, key=lambda choice: (merit[choice], choice), reverse=True)
    if question.history:
        natural = map(question.choices.index, _natural_order(question))
        first = next(choice for choice in natural if _ties(race, question, order[0], choice))
        order.insert(0, order.pop(order.index(first)))
    return order


def ranked(race: Race[Totals], question: Question) -> tuple[Option, ...]:
    """Make the rows of the analysis, best first."""
    order = ranking(race, question)
    return tuple(_option(race, question, choice, order[0]) for choice in order)
