"""Valuing every choice of a question on the same deals, chunk by chunk."""

import functools
from collections.abc import Generator, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from manille.engine.beliefs.layouts import Layouts
from manille.engine.beliefs.posterior import Deals, EveryLayout, NumberedDeals, joined
from manille.engine.runner import all_results, in_order
from manille.engine.stats.estimate import MIN_DEALS
from manille.engine.stats.racing import Race
from manille.engine.stats.tally import Tally
from manille.engine.watch import Report
from manille.game.question import Question
from manille.kernels.arrays import Array
from manille.kernels.sums import RESULTS, count_results
from manille.search.clues import Clues
from manille.search.controls import Controls
from manille.search.findings import STRANGE_CALLS, Findings
from manille.search.play_outs import PlayOuts
from manille.search.settings import Settings
from manille.search.stakes import VALUE
from manille.search.totals import Totals, ranked, shares_done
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
    """A question made ready to simulate: where its deals come from, how they are played out, and what each end pays."""

    question: Question
    settings: Settings
    layouts: Layouts
    posterior: NumberedDeals
    play_outs: PlayOuts
    payoffs: Array  # [measure, outcome, doublings]
    seeming_novices: tuple[int, ...]  # seats that are played out as novices, because of their cards so far
    controls: Controls | None

    @property
    def deals_a_round(self) -> int:
        """In a handful of deals there are too few rounds to compare, and each deal counts by itself."""
        return self.posterior.deals_a_round if self.settings.deals >= _DEALS_FOR_ROUNDS else 1

    @property
    def deals_a_chunk(self) -> int:
        """Whole blocks or, for a slow player, whole rounds."""
        most, block = self.play_outs.player.deals_a_chunk, self.posterior.block
        return most - most % block if most >= block else most + -most % self.deals_a_round

    def chunks(self, deals: range) -> Iterator[range]:
        step = self.deals_a_chunk
        firsts = range(deals.start - deals.start % step, deals.stop, step)
        return (range(max(first, deals.start), min(first + step, deals.stop)) for first in firsts)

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

    def values(self, deals: Deals, choices: Sequence[str] = (), measure: int = VALUE) -> Array:
        """[choice, deal], averaged over the doubles. By default the score, for all choices."""
        return self.play_outs(deals, choices or self.question.choices).values(self.payoffs[measure])

    def _totals_of(self, rows: list[int], chunk: range, clues: Clues | None = None, in_full: bool = False) -> Totals:
        choices, size, placed = self.question.choices, self.deals_a_round, np.array(rows)
        deals, counts = self.posterior.deals(chunk.start, chunk.stop), None
        outcomes = self.play_outs(deals, [choices[row] for row in rows])
        values = [outcomes.values_among(len(choices), placed, payoffs) for payoffs in self.payoffs]
        if in_full:
            counts = np.zeros((len(choices), RESULTS))
            count_results(values[VALUE], outcomes.doublings, deals.weights, placed, counts)
        controls = self.controls(deals.hands, size) if self.controls else None
        tallies = [Tally.of(of_measure, deals.weights, size, controls) for of_measure in values]
        clue_tally = clues.tally(deals.hands, deals.weights, size) if clues else None
        return Totals(tallies, counts, clue_tally, 0 if controls is None else len(controls))

    def bare_race(self) -> Race[Totals]:
        """Of all the choices, before any deal is played. It runs on the calling thread, and tallies only values."""

        def play(rows: list[int], deals: range) -> Generator[Totals, None, None]:
            for chunk in self.chunks(deals):
                yield self._totals_of(rows, chunk)

        return Race(len(self.question.choices), play)

    def _full_race(self, clues: Clues | None) -> Race[Totals]:
        def play(rows: list[int], deals: range) -> Generator[Totals, None, None]:
            # Starting a thread takes longer than a few thousand deals.
            is_brief = len(deals) <= self.posterior.block <= self.deals_a_chunk
            work = functools.partial(self._totals_of, rows, clues=clues, in_full=True)
            with in_order(work, self.chunks(deals), self.settings.threads, inline=is_brief) as parts:
                yield from parts

        return Race(len(self.question.choices), play)

    def until_values_are_precise(self, race: Race[Totals]) -> int:
        """The stopping rule of advice: a choice is settled once its own value is within the precision."""
        if self.settings.precision is None or not 0 < race.deals < self.settings.deals:
            race.expected_deals = self.settings.deals
            return self.next_look(0)
        shares = shares_done(race, self.question, self.settings.precision)
        if not (unsettled := {choice: share for choice, share in shares.items() if share < 1}):
            return 0
        race.expected_deals = race.deals / min(unsettled.values())
        # Choices that share a play-out might as well go on together.
        if self.question.play_outs_a_deal == 1:
            return self.next_look(race.deals, min(unsettled.values()))
        race.keep(unsettled)
        return self.next_look(race.deals, max(unsettled.values()))

    def run(self, report: Report, *, with_clues: bool = True) -> Findings:
        """An interrupt ends the run early, and gives what was found so far."""
        clues = Clues(self.question) if with_clues else None
        race, complete = self._full_race(clues), True
        try:
            race.run(lambda: self.until_values_are_precise(race), report)
            report(1)
        except KeyboardInterrupt:
            if race.deals < MIN_DEALS:
                raise
            complete = False
        return Findings(
            self.question,
            self.settings,
            ranked(race, self.question),
            clues.read(race.total.clues) if clues else (),
            self.layouts.count,
            not self.question.history and self.posterior.chance < STRANGE_CALLS,
            race.deals,
            race.total.tallies[VALUE].effective_deals,
            complete,
            isinstance(self.posterior, EveryLayout),
            self.seeming_novices,
        )


def deal_by_deal(simulation: Simulation, measure: int = VALUE) -> tuple[Deals, Array]:
    """The simulation's deals, and each choice's measure on each [choice, deal], averaged over the doubles."""

    def work(chunk: range) -> tuple[Deals, Array]:
        deals = simulation.posterior.deals(chunk.start, chunk.stop)
        return deals, simulation.values(deals, measure=measure)

    chunks = list(simulation.chunks(range(simulation.settings.deals)))
    deals, scores = zip(*all_results(say("Playing deals"), work, chunks, simulation.settings.threads), strict=True)
    return joined(deals), np.concatenate(scores, axis=1)
