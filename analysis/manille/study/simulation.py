"""Valuing every choice of a question on the same deals, chunk by chunk."""

import functools
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from manille.engine.posterior import BLOCK, Deals, Posterior
from manille.engine.runner import added_up
from manille.engine.scoring import score_table
from manille.game.cards import side_sign
from manille.game.question import Question
from manille.game.settings import Settings
from manille.kernels.compiler import Array
from manille.kernels.prospects import COINCHED, LOSS, MEASURES, VALUE, WIN
from manille.study.clues import Clues
from manille.study.findings import Findings, Option
from manille.study.tally import Tally

# An interval from fewer deals is too rough to stop on.
_DEALS_BEFORE_STOPPING = 200


def payoffs(question: Question) -> Array:
    """[outcome, doublings, measure], for the hand's own side."""
    scores = side_sign(question.seat) * score_table(question.rules)
    table = np.zeros((*scores.shape, MEASURES))
    table[..., VALUE], table[..., WIN], table[..., LOSS] = scores, scores > 0, scores < 0
    table[:, 1:, COINCHED] = 1
    return table


@dataclass(frozen=True)
class _Totals:
    values: Tally
    sums: Array  # [choice, measure], weighted
    clues: Tally

    @property
    def deals(self) -> int:
        return self.values.deals

    def __add__(self, other: "_Totals") -> "_Totals":
        return _Totals(self.values + other.values, self.sums + other.sums, self.clues + other.clues)


@dataclass(frozen=True)
class Simulation:
    question: Question
    settings: Settings
    layouts: int
    posterior: Posterior
    # Gives [choice, measure, deal].
    prospects: Callable[[Deals], Array]
    deals_a_chunk: int

    def run(self, report: Callable[[float], None]) -> Findings:
        """An interrupt ends the run early, and gives what was found so far."""
        clues = Clues(self.question)
        block = functools.lru_cache(maxsize=2)(self.posterior.block)

        def work(start: int) -> _Totals:
            size = min(self.deals_a_chunk, self.settings.deals - start)
            deals = block(start // BLOCK).part(slice(start % BLOCK, start % BLOCK + size))
            prospects = self.prospects(deals)
            return _Totals(
                Tally.of(prospects[:, VALUE], deals.weights),
                np.einsum("cmn,n->cm", prospects, deals.weights),
                clues.tally(deals.hands, deals.weights),
            )

        starts = range(0, self.settings.deals, self.deals_a_chunk)
        totals, complete = added_up(work, starts, self.settings.threads, self._share_done, report)
        values = totals.values
        return Findings(
            self.question,
            self.settings,
            self._options(totals),
            clues.read(totals.clues),
            self.layouts,
            values.deals,
            values.effective_deals,
            complete,
        )

    def _share_done(self, totals: _Totals) -> float:
        values = totals.values
        if self.settings.precision is None:
            return values.deals / self.settings.deals
        widest = max(values.estimate(choice).error for choice in range(len(values.sums)))
        reached = (self.settings.precision / widest) ** 2 if widest else 1
        return min(reached, values.deals / _DEALS_BEFORE_STOPPING)

    def _options(self, totals: _Totals) -> tuple[Option, ...]:
        values = totals.values
        ranking = sorted(range(len(values.sums)), key=lambda choice: -values.mean(choice))
        options = []
        for choice in ranking:
            chances = np.clip(totals.sums[choice] / values.weight, 0, 1).tolist()
            options.append(
                Option(
                    self.question.choices[choice],
                    *values.estimate(choice),
                    *values.estimate(ranking[0], minus=choice),
                    win=chances[WIN],
                    tie=max(1 - chances[WIN] - chances[LOSS], 0.0),
                    loss=chances[LOSS],
                    coinched=None if self.question.history else chances[COINCHED],
                )
            )
        return tuple(options)
