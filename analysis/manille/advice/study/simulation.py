"""Valuing every choice of a question on the same deals, chunk by chunk."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from manille.advice.findings import STRANGE_CALLS, Findings
from manille.advice.settings import Settings
from manille.advice.study.clues import Clues
from manille.advice.study.prospects import Prospects
from manille.advice.study.stakes import VALUE, point_worth
from manille.advice.study.totals import Totals, ranked, shares_done
from manille.engine.estimate import MIN_DEALS
from manille.engine.posterior import Deals, EveryLayout, NumberedDeals, joined
from manille.engine.runner import in_order
from manille.engine.tally import Tally
from manille.engine.watch import stop_if_asked, task
from manille.game.question import Question
from manille.kernels.arrays import Array
from manille.kernels.payoffs import RESULTS, count_results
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
    def deals_a_chunk(self) -> int:
        """Whole blocks or, for a slow player, whole rounds."""
        most, block = self.prospects.player.deals_a_chunk, self.posterior.block
        return most - most % block if most >= block else most + -most % self.deals_a_round

    def chunks(self, start: int, stop: int) -> Iterator[range]:
        step = self.deals_a_chunk
        return (range(max(first, start), min(first + step, stop)) for first in range(start - start % step, stop, step))

    def next_look(self, played: int, share: float = 0) -> int:
        """How many deals to have played before looking at the intervals, if those so far are this share of enough."""
        if self.settings.precision is None:
            return self.settings.deals
        first, step = self.posterior.first_look, self.posterior.least_step
        if self.deals_a_chunk < step:
            first, step = _FIRST_LOOK_IF_SLOW, self.deals_a_chunk
        wanted = first
        if played:
            wanted = max(int(played * min(_MARGIN / share, _MOST_GROWTH)), played + _STEPS_A_LOOK * step)
        return min(wanted + -wanted % step, self.settings.deals)

    def dealt(self, chunk: range) -> Deals:
        return self.posterior.deals(chunk.start, chunk.stop)

    def values(self, deals: Deals, choices: Sequence[str] = (), measure: int = VALUE) -> Array:
        """[choice, deal], averaged over the doubles. By default the score, for all choices."""
        return self.prospects(deals, choices or self.question.choices).values(self.payoffs[measure])

    def run(self, report: Callable[[float], None], *, with_clues: bool = True) -> Findings:
        """An interrupt ends the run early, and gives what was found so far."""
        run, complete = _Run(self, Clues(self.question, with_clues)), True
        try:
            run.play(report)
        except KeyboardInterrupt:
            if run.deals < MIN_DEALS:
                raise
            complete = False
        assert run.totals is not None
        return Findings(
            self.question,
            self.settings,
            ranked(run.by_choice(), self.question),
            run.clues.read(run.totals.clues),
            self.layouts,
            not self.question.history and self.posterior.chance < STRANGE_CALLS,
            run.deals,
            run.totals.tallies[VALUE].effective_deals,
            complete,
            isinstance(self.posterior, EveryLayout),
            point_worth(self.payoffs),
        )


class _Run:
    """A simulation under way. With a precision, a choice is played no further once it is known well enough."""

    def __init__(self, simulation: Simulation, clues: Clues) -> None:
        self._simulation, self._choices, self.clues = simulation, simulation.question.choices, clues
        self.totals: Totals | None = None
        self._playing = list(range(len(self._choices)))
        # The totals at which each of the others was settled.
        self._settled: dict[int, Totals] = {}

    @property
    def deals(self) -> int:
        return self.totals.deals if self.totals else 0

    def by_choice(self) -> list[Totals]:
        assert self.totals is not None
        return [self._settled.get(choice, self.totals) for choice in range(len(self._choices))]

    def play(self, report: Callable[[float], None]) -> None:
        simulation, shares = self._simulation, [0.0]
        while shares:
            played = self.deals
            stop = simulation.next_look(played, max(shares))
            expected = max(played / min(shares), stop) if played else simulation.settings.deals
            # Starting a thread takes longer than a few thousand deals.
            is_brief = stop - played <= simulation.posterior.block <= simulation.deals_a_chunk
            chunks = simulation.chunks(played, stop)
            with in_order(self._totals_of, chunks, simulation.settings.threads, inline=is_brief) as results:
                for part in results:
                    self.totals = self.totals + part if self.totals else part
                    report(self.deals / expected)
            if shares := self._settle():
                stop_if_asked()
        report(1)

    def _totals_of(self, chunk: range) -> Totals:
        simulation, rows, count = self._simulation, np.array(self._playing), len(self._choices)
        deals, size = simulation.dealt(chunk), simulation.deals_a_round
        ends = simulation.prospects(deals, [self._choices[choice] for choice in self._playing])
        values = [ends.values_among(count, rows, payoffs) for payoffs in simulation.payoffs]
        count_results(values[VALUE], ends.doublings, deals.weights, rows, counts := np.zeros((count, RESULTS)))
        tallies = {measure: Tally.of(of_measure, deals.weights, size) for measure, of_measure in enumerate(values)}
        return Totals(tallies, counts, self.clues.tally(deals.hands, deals.weights, size))

    def _settle(self) -> list[float]:
        """Settles the choices that are known well enough, and says how near the others are."""
        question, settings = self._simulation.question, self._simulation.settings
        if settings.precision is None or self.deals >= settings.deals:
            return []
        totals = self.by_choice()
        shares = shares_done(totals, self._playing, question, settings.precision)
        rest = {choice: share for choice, share in zip(self._playing, shares, strict=True) if share < 1}
        # Choices that share a play-out might as well go on together.
        if question.play_outs_a_deal == 1:
            return sorted(rest.values())[:1]
        self._settled |= {choice: totals[choice] for choice in self._playing if choice not in rest}
        self._playing = list(rest)
        return list(rest.values())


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
