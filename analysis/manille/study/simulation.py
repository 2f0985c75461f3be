"""Valuing every choice of a question on the same deals, chunk by chunk."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from manille.engine.posterior import BLOCK, Deals, Posterior
from manille.engine.runner import added_up
from manille.game.question import Question
from manille.game.settings import Settings
from manille.kernels.compiler import Array
from manille.study.clues import Clues
from manille.study.findings import STRANGE_CALLS, Findings, Option
from manille.study.prospects import Prospects
from manille.study.stakes import COINCHED, LOSS, MANCHE, MATCH, VALUE, WIN, goal
from manille.study.tally import Estimate, Tally

# An interval from fewer deals is too rough to stop on.
_DEALS_BEFORE_STOPPING = 200
_DEALS_FOR_ROUNDS = 20
# Of a choice that is surely this many points behind, nobody needs a finer interval than this.
_HOPELESS, _ENOUGH_IF_HOPELESS = 1, 0.05
# Beyond these, a difference is rounding.
_DECIMALS = 9


@dataclass(frozen=True)
class _Totals:
    tallies: dict[int, Tally]  # of each measure that gets an interval
    counts: Array  # [choice, outcome, doublings], weighted
    clues: Tally

    @property
    def deals(self) -> int:
        return self.tallies[VALUE].deals

    def __add__(self, other: "_Totals") -> "_Totals":
        tallies = {measure: tally + other.tallies[measure] for measure, tally in self.tallies.items()}
        return _Totals(tallies, self.counts + other.counts, self.clues + other.clues)


def _lead(totals: Sequence[_Totals], measure: int, choice: int, minus: int) -> Estimate:
    mine, theirs = totals[choice].tallies[measure], totals[minus].tallies[measure]
    if mine.deals >= theirs.deals:
        return mine.lead(choice, theirs, minus)
    value, error = theirs.lead(minus, mine, choice)
    return Estimate(-value, error)


@dataclass(frozen=True)
class Simulation:
    question: Question
    settings: Settings
    layouts: int
    posterior: Posterior
    prospects: Prospects
    payoffs: Array  # [measure, outcome, doublings]

    @property
    def deals_a_round(self) -> int:
        """In a handful of deals there are too few rounds to compare, and each deal counts by itself."""
        return self.posterior.deals_a_round if self.settings.deals >= _DEALS_FOR_ROUNDS else 1

    @property
    def starts(self) -> range:
        """The number of each chunk's first deal."""
        most = self.prospects.player.deals_a_chunk
        if most >= BLOCK:
            return range(0, self.settings.deals, BLOCK if self.settings.precision else most - most % BLOCK)
        return range(0, self.settings.deals, most + -most % self.deals_a_round)

    def chunk(self, start: int) -> Deals:
        return self.posterior.deals(start, min(start + self.starts.step, self.settings.deals))

    def values(self, deals: Deals, choices: Sequence[str] = ()) -> Array:
        """[choice, deal]: the score, averaged over the doubles. By default for all choices."""
        played = self.prospects(deals, choices or self.question.choices)
        return np.array([ends.values(self.payoffs[VALUE]) for ends in played])

    def run(self, report: Callable[[float], None], *, with_clues: bool = True) -> Findings:
        """An interrupt ends the run early, and gives what was found so far."""
        clues, choices = Clues(self.question, with_clues), self.question.choices
        measures = (VALUE, *range(MANCHE, len(self.payoffs)))
        # With a precision, a choice is played no further once it is known well enough. These are its totals then.
        # Chunks already under way still play it, to no effect, so threads change no digit.
        settled: dict[int, _Totals] = {}

        def work(start: int) -> _Totals:
            deals, playing = self.chunk(start), [choice for choice in range(len(choices)) if choice not in settled]
            values = {measure: [np.zeros(len(deals.weights))] * len(choices) for measure in measures}
            counts = np.zeros((len(choices), *self.payoffs.shape[1:]))
            for choice, ends in zip(playing, self.prospects(deals, [choices[c] for c in playing]), strict=True):
                ends.add_to(counts[choice], deals.weights)
                for measure in measures:
                    values[measure][choice] = ends.values(self.payoffs[measure])
            tallies = {measure: Tally.of(rows, deals.weights, self.deals_a_round) for measure, rows in values.items()}
            return _Totals(tallies, counts, clues.tally(deals.hands, deals.weights, self.deals_a_round))

        def share_done(totals: _Totals) -> float:
            if self.settings.precision is None:
                return totals.deals / self.settings.deals
            shares = self._shares_done([settled.get(choice, totals) for choice in range(len(choices))])
            shares = {choice: share for choice, share in shares.items() if choice not in settled}
            # Choices that share a play-out might as well go on together.
            if (least := min(shares.values())) < 1 and self.question.play_outs_a_deal > 1:
                settled.update({choice: totals for choice, share in shares.items() if share >= 1})
            return least

        totals, complete = added_up(work, self.starts, self.settings.threads, share_done, report)
        return Findings(
            self.question,
            self.settings,
            self._options([settled.get(choice, totals) for choice in range(len(choices))]),
            clues.read(totals.clues),
            self.layouts,
            not self.question.history and self.posterior.chance < STRANGE_CALLS,
            totals.deals,
            totals.tallies[VALUE].effective_deals,
            complete,
        )

    def _shares_done(self, totals: Sequence[_Totals]) -> dict[int, float]:
        """How near each choice is to its precision, from each choice's totals."""
        estimates = [own.tallies[VALUE].estimate(choice) for choice, own in enumerate(totals)]
        best, shares = max(estimates), {}
        for choice, (value, error) in enumerate(estimates):
            wanted = self.settings.precision or 0
            if goal(self.question) == VALUE and value + error + _HOPELESS < best.value - best.error:
                wanted = max(wanted, _ENOUGH_IF_HOPELESS)
            shares[choice] = min((wanted / error) ** 2 if error else 1, totals[choice].deals / _DEALS_BEFORE_STOPPING)
        return shares

    def _options(self, totals: Sequence[_Totals]) -> tuple[Option, ...]:
        """From each choice's totals."""
        aims = [round(own.tallies[goal(self.question)].mean(choice), _DECIMALS) for choice, own in enumerate(totals)]
        # Of equal choices the later comes first: the quiet call, or the lower card.
        ranking = sorted(range(len(totals)), key=lambda choice: (aims[choice], choice), reverse=True)
        options = []
        for choice in ranking:
            tallies = totals[choice].tallies
            sums = (self.payoffs * totals[choice].counts[choice]).sum(axis=(1, 2))
            chances = np.clip(sums / tallies[VALUE].weight, 0, 1).tolist()
            at_score: dict[str, float] = {}
            if manche := tallies.get(MANCHE):
                at_score["manche"], at_score["manche_error"] = manche.estimate(choice)
                at_score["manche_gap"], at_score["manche_gap_error"] = _lead(totals, MANCHE, ranking[0], choice)
            if match := tallies.get(MATCH):
                at_score["match"], at_score["match_error"] = match.estimate(choice)
            options.append(
                Option(
                    self.question.choices[choice],
                    *tallies[VALUE].estimate(choice),
                    *_lead(totals, VALUE, ranking[0], choice),
                    win=chances[WIN],
                    tie=max(1 - chances[WIN] - chances[LOSS], 0.0),
                    loss=chances[LOSS],
                    coinched=None if self.question.history else chances[COINCHED],
                    **at_score,
                )
            )
        return tuple(options)
