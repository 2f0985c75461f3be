"""What the deals played so far add up to."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from manille.advice.findings import NEAR_TIE, SAME_CHANCE, Option
from manille.advice.study.seats import natural_order
from manille.advice.study.stakes import MANCHE, MATCH, VALUE, goal
from manille.engine.estimate import Estimate
from manille.engine.tally import Tally
from manille.game.question import Question
from manille.kernels.arrays import Array
from manille.kernels.payoffs import COINCHED, LOSS, WIN

# Of a choice that is surely this many points behind, nobody needs a finer interval than this.
_HOPELESS, _ENOUGH_IF_HOPELESS = 1, 0.05
# Beyond these, a difference is rounding.
DECIMALS = 9


@dataclass(frozen=True)
class Totals:
    tallies: dict[int, Tally]  # of each measure that gets an interval
    counts: Array  # [choice, result]: the weight of its wins, its losses and its doubled deals
    clues: Tally | None

    @property
    def deals(self) -> int:
        return self.tallies[VALUE].deals

    def __add__(self, other: "Totals") -> "Totals":
        tallies = {measure: tally + other.tallies[measure] for measure, tally in self.tallies.items()}
        return Totals(tallies, self.counts + other.counts, self.clues and other.clues and self.clues + other.clues)


def _lead(totals: Sequence[Totals], measure: int, choice: int, minus: int) -> Estimate:
    mine, theirs = totals[choice].tallies[measure], totals[minus].tallies[measure]
    if mine.deals >= theirs.deals:
        return mine.lead(choice, theirs, minus)
    value, error = theirs.lead(minus, mine, choice)
    return Estimate(-value, error)


def shares_done(totals: Sequence[Totals], choices: Sequence[int], question: Question, precision: float) -> list[float]:
    """How near these choices are to their precision, from each choice's totals."""

    def estimate(choice: int) -> Estimate:
        return totals[choice].tallies[VALUE].estimate(choice)

    hopeless_below = -math.inf
    if precision < _ENOUGH_IF_HOPELESS and goal(question) == VALUE:
        best = max(map(estimate, range(len(totals))))
        hopeless_below = best.value - best.error - _HOPELESS
    return [
        ((_ENOUGH_IF_HOPELESS if value + error < hopeless_below else precision) / error) ** 2 if error else 1
        for value, error in map(estimate, choices)
    ]


def _ties(totals: Sequence[Totals], question: Question, best: int, choice: int) -> bool:
    """Within the noise, for the points and for the manche; and by a margin that nobody would mind."""
    points = _lead(totals, VALUE, best, choice)
    aim = _lead(totals, goal(question), best, choice)
    near = NEAR_TIE if goal(question) == VALUE else SAME_CHANCE
    return all(
        round(gap.value - min(gap.error, most), DECIMALS) <= 0 for gap, most in ((points, NEAR_TIE), (aim, near))
    )


def ranked(totals: Sequence[Totals], question: Question) -> tuple[Option, ...]:
    """The options, best first, from each choice's totals."""
    aims = [round(own.tallies[goal(question)].mean(choice), DECIMALS) for choice, own in enumerate(totals)]
    if goal(question) == MANCHE:
        aims = [max(aims) if max(aims) - aim <= SAME_CHANCE else aim for aim in aims]
    points = [round(own.tallies[VALUE].mean(choice), DECIMALS) for choice, own in enumerate(totals)]
    # Of equal choices the later comes first: the quiet call, or the lower card.
    ranking = sorted(range(len(totals)), key=lambda choice: (aims[choice], points[choice], choice), reverse=True)
    if question.history:
        natural = next(
            choice
            for choice in map(question.choices.index, natural_order(question))
            if _ties(totals, question, ranking[0], choice)
        )
        ranking.insert(0, ranking.pop(ranking.index(natural)))
    options = []
    for choice in ranking:
        tallies = totals[choice].tallies
        chances = [
            min(round(count / tallies[VALUE].weight, DECIMALS), 1.0) for count in totals[choice].counts[choice].tolist()
        ]
        at_score: dict[str, float] = {}
        if manche := tallies.get(MANCHE):
            at_score["manche"], at_score["manche_error"] = manche.estimate(choice)
            at_score["manche_gap"], at_score["manche_gap_error"] = _lead(totals, MANCHE, ranking[0], choice)
        if match := tallies.get(MATCH):
            at_score["match"], at_score["match_error"] = match.estimate(choice)
        options.append(
            Option(
                question.choices[choice],
                *tallies[VALUE].estimate(choice),
                *_lead(totals, VALUE, ranking[0], choice),
                win=chances[WIN],
                tie=max(1 - chances[WIN] - chances[LOSS], 0.0),
                loss=chances[LOSS],
                coinched=None if question.history else chances[COINCHED],
                **at_score,
            )
        )
    return tuple(options)
