"""Valuing every choice of a question on the same deals, chunk by chunk."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from manille.advice.findings import STRANGE_CALLS, Findings
from manille.advice.settings import Settings
from manille.advice.study.clues import Clues
from manille.advice.study.prospects import Prospects
from manille.advice.study.stakes import MANCHE, VALUE, point_worth
from manille.advice.study.totals import Totals, ranked, shares_done
from manille.engine.estimate import MIN_DEALS
from manille.engine.posterior import Deals, EveryLayout, NumberedDeals, joined
from manille.engine.runner import in_order
from manille.engine.tally import Tally
from manille.engine.watch import stop_if_asked, task
from manille.game.question import Question
from manille.kernels.arrays import Array
from manille.text.language import say

_DEALS_FOR_ROUNDS = 20
# An interval from fewer deals is too rough to stop on, however slow the player.
_FIRST_LOOK_IF_SLOW = 200
# The deals that an interval needs are known only roughly. So aim a little past them, and grow only so fast.
_MARGIN, _MOST_GROWTH = 1.04, 8
# A look at the intervals costs about as much as this many of the least steps.
_STEPS_A_LOOK = 4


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
    def _deals_a_chunk(self) -> int:
        """Whole blocks or, for a slow player, whole rounds."""
        most, block = self.prospects.player.deals_a_chunk, self.posterior.block
        return most - most % block if most >= block else most + -most % self.deals_a_round

    def chunks(self, start: int, stop: int) -> Iterator[range]:
        step = self._deals_a_chunk
        return (range(max(first, start), min(first + step, stop)) for first in range(start - start % step, stop, step))

    def next_look(self, played: int, share: float = 0) -> int:
        """How many deals to have played before looking at the intervals, if those so far are this share of enough."""
        if self.settings.precision is None:
            return self.settings.deals
        first, step = self.posterior.first_look, self.posterior.least_step
        if self._deals_a_chunk < step:
            first, step = _FIRST_LOOK_IF_SLOW, self._deals_a_chunk
        wanted = first
        if played:
            wanted = max(int(played * min(_MARGIN / share, _MOST_GROWTH)), played + _STEPS_A_LOOK * step)
        return min(wanted + -wanted % step, self.settings.deals)

    def dealt(self, chunk: range) -> Deals:
        return self.posterior.deals(chunk.start, chunk.stop)

    def values(self, deals: Deals, choices: Sequence[str] = (), measure: int = VALUE) -> Array:
        """[choice, deal], averaged over the doubles. By default the score, for all choices."""
        played = self.prospects(deals, choices or self.question.choices)
        return np.array([ends.values(self.payoffs[measure]) for ends in played])

    def run(self, report: Callable[[float], None], *, with_clues: bool = True) -> Findings:
        """An interrupt ends the run early, and gives what was found so far."""
        clues, choices = Clues(self.question, with_clues), self.question.choices
        measures = (VALUE, *range(MANCHE, len(self.payoffs)))
        # With a precision, a choice is played no further once it is known well enough. These are its totals then.
        settled: dict[int, Totals] = {}

        def work(chunk: range) -> Totals:
            deals, playing = self.dealt(chunk), [choice for choice in range(len(choices)) if choice not in settled]
            values = np.zeros((len(measures), len(choices), len(chunk)))
            counts = np.zeros((len(choices), *self.payoffs.shape[1:]))
            for choice, ends in zip(playing, self.prospects(deals, [choices[c] for c in playing]), strict=True):
                ends.add_to(counts[choice], deals.weights)
                for measure, rows in zip(measures, values, strict=True):
                    rows[choice] = ends.values(self.payoffs[measure])
            tallies = {
                measure: Tally.of(rows, deals.weights, self.deals_a_round)
                for measure, rows in zip(measures, values, strict=True)
            }
            return Totals(tallies, counts, clues.tally(deals.hands, deals.weights, self.deals_a_round))

        def by_choice(totals: Totals) -> list[Totals]:
            return [settled.get(choice, totals) for choice in range(len(choices))]

        def shares_of_the_rest(totals: Totals) -> list[float]:
            """Settles the choices that are known well enough, and says how near the others are."""
            if self.settings.precision is None or totals.deals >= self.settings.deals:
                return []
            shares = shares_done(by_choice(totals), self.question, self.settings.precision)
            rest = {choice: share for choice, share in shares.items() if choice not in settled and share < 1}
            # Choices that share a play-out might as well go on together.
            if self.question.play_outs_a_deal == 1:
                return sorted(rest.values())[:1]
            settled.update({choice: totals for choice in shares if choice not in settled and choice not in rest})
            return list(rest.values())

        totals, shares, complete = None, [0.0], True
        try:
            while shares:
                played = totals.deals if totals else 0
                stop = self.next_look(played, max(shares))
                expected = max(played / min(shares), stop) if played else self.settings.deals
                # Starting a thread takes longer than a few thousand deals.
                is_brief = stop - played <= self.posterior.block <= self._deals_a_chunk
                with in_order(work, self.chunks(played, stop), self.settings.threads, inline=is_brief) as results:
                    for part in results:
                        totals = totals + part if totals else part
                        report(totals.deals / expected)
                assert totals is not None
                if shares := shares_of_the_rest(totals):
                    stop_if_asked()
            report(1)
        except KeyboardInterrupt:
            if totals is None or totals.deals < MIN_DEALS:
                raise
            complete = False
        assert totals is not None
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

    def work(chunk: range) -> tuple[Deals, Array]:
        deals = simulation.dealt(chunk)
        return deals, simulation.values(deals, measure=measure)

    chunks, scores, pieces = [], [], list(simulation.chunks(0, simulation.settings.deals))
    with (
        task(say("Playing deals")) as report,
        in_order(work, pieces, simulation.settings.threads) as results,
    ):
        for deals, values in results:
            chunks.append(deals)
            scores.append(values)
            report(len(chunks) / len(pieces))
    return joined(chunks), np.concatenate(scores, axis=1)
