"""Valuing every choice of a question on the same deals, chunk by chunk."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from manille.advice.findings import STRANGE_CALLS, Findings
from manille.advice.settings import Settings
from manille.advice.study.clues import Clues
from manille.advice.study.prospects import Prospects
from manille.advice.study.stakes import MANCHE, VALUE, point_worth
from manille.advice.study.totals import Totals, ranked, shares_done
from manille.engine.posterior import Deals, EveryLayout, NumberedDeals, joined
from manille.engine.runner import added_up, in_order
from manille.engine.tally import Tally
from manille.engine.watch import task
from manille.game.question import Question
from manille.kernels.arrays import Array
from manille.text.language import say

_DEALS_FOR_ROUNDS = 20


@dataclass(frozen=True)
class Simulation:
    question: Question
    settings: Settings
    layouts: int
    posterior: NumberedDeals
    prospects: Prospects
    payoffs: Array  # [measure, outcome, doublings]

    @property
    def deals_a_round(self) -> int:
        """In a handful of deals there are too few rounds to compare, and each deal counts by itself."""
        return self.posterior.deals_a_round if self.settings.deals >= _DEALS_FOR_ROUNDS else 1

    @property
    def starts(self) -> range:
        """The number of each chunk's first deal. A chunk is whole blocks or, for a slow player, whole rounds."""
        most, block = self.prospects.player.deals_a_chunk, self.posterior.block
        if most >= block:
            return range(0, self.settings.deals, block if self.settings.precision else most - most % block)
        return range(0, self.settings.deals, most + -most % self.deals_a_round)

    def chunk(self, start: int) -> Deals:
        return self.posterior.deals(start, min(start + self.starts.step, self.settings.deals))

    def values(self, deals: Deals, choices: Sequence[str] = (), measure: int = VALUE) -> Array:
        """[choice, deal], averaged over the doubles. By default the score, for all choices."""
        played = self.prospects(deals, choices or self.question.choices)
        return np.array([ends.values(self.payoffs[measure]) for ends in played])

    def run(self, report: Callable[[float], None], *, with_clues: bool = True) -> Findings:
        """An interrupt ends the run early, and gives what was found so far."""
        clues, choices = Clues(self.question, with_clues), self.question.choices
        measures = (VALUE, *range(MANCHE, len(self.payoffs)))
        # With a precision, a choice is played no further once it is known well enough. These are its totals then.
        # Chunks already under way still play it, to no effect, so threads change no digit.
        settled: dict[int, Totals] = {}

        def work(start: int) -> Totals:
            deals, playing = self.chunk(start), [choice for choice in range(len(choices)) if choice not in settled]
            values = {measure: [np.zeros(len(deals.weights))] * len(choices) for measure in measures}
            counts = np.zeros((len(choices), *self.payoffs.shape[1:]))
            for choice, ends in zip(playing, self.prospects(deals, [choices[c] for c in playing]), strict=True):
                ends.add_to(counts[choice], deals.weights)
                for measure in measures:
                    values[measure][choice] = ends.values(self.payoffs[measure])
            tallies = {measure: Tally.of(rows, deals.weights, self.deals_a_round) for measure, rows in values.items()}
            return Totals(tallies, counts, clues.tally(deals.hands, deals.weights, self.deals_a_round))

        def by_choice(totals: Totals) -> list[Totals]:
            return [settled.get(choice, totals) for choice in range(len(choices))]

        def share_done(totals: Totals) -> float:
            if self.settings.precision is None:
                return totals.deals / self.settings.deals
            shares = shares_done(by_choice(totals), self.question, self.settings.precision)
            shares = {choice: share for choice, share in shares.items() if choice not in settled}
            # Choices that share a play-out might as well go on together.
            if (least := min(shares.values())) < 1 and self.question.play_outs_a_deal > 1:
                settled.update({choice: totals for choice, share in shares.items() if share >= 1})
            return least

        totals, complete = added_up(work, self.starts, self.settings.threads, share_done, report)
        return Findings(
            self.question,
            self.settings,
            ranked(by_choice(totals), self.question, self.payoffs),
            clues.read(totals.clues),
            self.layouts,
            not self.question.history and self.posterior.chance < STRANGE_CALLS,
            totals.deals,
            totals.tallies[VALUE].effective_deals,
            complete,
            isinstance(self.posterior, EveryLayout),
            point_worth(self.payoffs),
        )


def deal_by_deal(simulation: Simulation, measure: int = VALUE) -> tuple[Deals, Array]:
    """The simulation's deals, and each choice's measure on each [choice, deal], averaged over the doubles."""

    def work(start: int) -> tuple[Deals, Array]:
        deals = simulation.chunk(start)
        return deals, simulation.values(deals, measure=measure)

    chunks, scores = [], []
    with (
        task(say("Playing deals")) as report,
        in_order(work, simulation.starts, simulation.settings.threads) as results,
    ):
        for deals, values in results:
            chunks.append(deals)
            scores.append(values)
            report(len(chunks) / len(simulation.starts))
    return joined(chunks), np.concatenate(scores, axis=1)
