"""Racing the choices of simulations: drawing chunks of deals, playing the choices out on them, and adding that up.

Many races can advance together. Their calls are then played out in one kernel call, which saves about a third,
since each of `club`'s networks comes into cache once for all of them. A race's digits are the same in any company.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from manille.engine.beliefs.posterior import Deals, EveryLayout
from manille.engine.runner import in_order
from manille.engine.stats.batches import BatchSums
from manille.engine.stats.members import MemberSums
from manille.engine.stats.racing import Race
from manille.engine.stats.tally import Tally
from manille.engine.watch import Report, stop_if_asked
from manille.kernels.sums import RESULTS, count_results
from manille.search.calls import Request, outcomes_of_all
from manille.search.play_outs import Outcomes
from manille.search.simulation import Simulation
from manille.search.stakes import VALUE, spans
from manille.search.totals import Totals

# Drops the choices that are settled, and says at how many deals to ask it again. Any number already played stops.
StoppingRule = Callable[[], int]

_NO_CONTROLS = np.empty((0, 1))
# Calls need all of `club`'s networks, and each piece of work must fetch those into the cache anew.
_CHUNKS_A_PIECE_OF_CALLS = 3


def _unless_stopped(share: float) -> None:
    stop_if_asked()


class ChoiceRace(Race[Totals]):
    """A race between all the choices of a simulation. No deal is played until it is run.

    It tallies only their values. `in_full`, it also counts results. A `batched` race can be compared with another.
    """

    def __init__(self, simulation: Simulation, *, in_full: bool = False, batched: bool = False) -> None:
        super().__init__(len(simulation.question.choices))
        self.simulation, self._in_full, self._batched = simulation, in_full, batched
        # For each measure, how much a layout that no sample has shown yet could differ from those that it has.
        is_listed, payoffs = isinstance(simulation.posterior, EveryLayout), simulation.payoffs
        self._spans = [0.0] * len(payoffs) if is_listed else spans(simulation.question, payoffs)
        # A stopping rule's guess at the deals that will be needed in all. It only serves to show progress.
        self.expected_deals = 0.0

    def request(self, chunk: range) -> Request:
        """Draw a chunk of the deals, to play the choices that are still running out on it."""
        ready = self.simulation
        choices = [ready.question.choices[row] for row in self.running]
        return Request(ready.play_outs, ready.posterior.deals(chunk.start, chunk.stop), choices)

    def totals_of(self, chunk: range, deals: Deals, outcomes: Outcomes) -> Totals:
        """Add up how the running choices turned out on a chunk of the deals."""
        ready, rows, counts = self.simulation, np.array(self.running), None
        choices, size, controls = len(ready.question.choices), ready.deals_a_round, ready.controls
        values = [outcomes.values_among(choices, rows, payoffs) for payoffs in ready.payoffs]
        if self._in_full:
            counts = np.zeros((choices, RESULTS))
            count_results(values[VALUE], outcomes.doublings, deals.weights, rows, counts)
        sums = [
            controls.folds(each, deals.hands, size) if controls else Tally.of(each, deals.weights, size)
            for each in values
        ]
        has_members = ready.play_outs.player.uses_members
        by_member = [MemberSums.of(each, deals.weights, deals.tie_breaks) for each in values if has_members]
        measured = controls(deals.hands, size) if self._batched and controls else _NO_CONTROLS
        by_batch = [BatchSums.of(each, deals.weights, chunk, measured) for each in values if self._batched]
        return Totals(sums, by_member, by_batch, counts, ready.question, self._spans)


class _Stage(NamedTuple):
    """A chunk of one race's deals."""

    race: ChoiceRace
    deals: range


def _deals_a_piece(ready: Simulation) -> int:
    """How many deals a piece of work may have: one chunk, or a few for calls that are quick to play out."""
    is_quick_call = ready.settings.is_quick and not ready.question.history
    return ready.deals_a_chunk * (_CHUNKS_A_PIECE_OF_CALLS if is_quick_call else 1)


def _pieces(stages: Iterable[_Stage], deals: int, threads: int) -> Iterator[list[_Stage]]:
    """Group stages, which have so many `deals` in all, into pieces of work.

    No piece takes more than a thread's share of what is left, so that all threads finish together.
    """
    piece, size = list[_Stage](), 0
    for stage in stages:
        if piece and size + len(stage.deals) > min(deals / threads, _deals_a_piece(stage.race.simulation)):
            yield piece
            piece, size, deals = [], 0, deals - size
        piece.append(stage)
        size += len(stage.deals)
    if piece:
        yield piece


def _played(piece: Sequence[_Stage]) -> list[tuple[ChoiceRace, Totals]]:
    """Draw, play out and add up each stage of one piece of work."""
    requests = [race.request(chunk) for race, chunk in piece]
    results = zip(piece, requests, outcomes_of_all(requests), strict=True)
    return [(race, race.totals_of(chunk, request.deals, outcomes)) for (race, chunk), request, outcomes in results]


def play_up_to(stops: Mapping[ChoiceRace, int], threads: int | None = None, report: Report = _unless_stopped) -> None:
    """Play each race on to its number of deals: on so many threads, or by default on the calling one."""
    stages = (
        _Stage(race, chunk) for race, stop in stops.items() for chunk in race.simulation.chunks(range(race.deals, stop))
    )
    deals, done = sum(stop - race.deals for race, stop in stops.items()), 0
    with in_order(_played, _pieces(stages, deals, threads or 1), threads or 1, inline=not threads) as results:
        for totals in results:
            for race, part in totals:
                race.add(part)
                done += part.deals
            report(done / deals)


def _is_quick(race: ChoiceRace, stop: int) -> bool:
    """Whether the race gets to `stop` deals sooner than a thread could start."""
    return stop - race.deals <= race.simulation.posterior.block <= race.simulation.deals_a_chunk


def run_together(
    rules: Mapping[ChoiceRace, StoppingRule], threads: int | None = None, report: Report = _unless_stopped
) -> None:
    """Play each race until its rule is content, all in step: on so many threads, or by default on the calling one."""

    def progress(share: float) -> None:
        report(sum(race.deals for race in stops) / sum(max(race.expected_deals, stops[race]) for race in stops))

    stops = dict.fromkeys(rules, 0)
    while stops := {race: stop for race in stops if (stop := rules[race]()) > race.deals}:
        if any(race.deals for race in stops):
            stop_if_asked()
        play_up_to(stops, None if all(map(_is_quick, stops, stops.values())) else threads, progress)
