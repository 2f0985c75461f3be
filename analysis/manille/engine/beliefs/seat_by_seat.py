"""Layouts that fit the play so far, drawn one hidden seat at a time. `kernels/reading/sampling.py` has the method."""

import functools
import threading
from collections.abc import Callable

import numpy as np

from manille.engine.beliefs.posterior import BLOCK, Deals, NumberedDeals, joined
from manille.engine.play.dealing import Purpose, members_of, stream
from manille.game.cards import SEATS
from manille.kernels.play.table import MEMBERS
from manille.kernels.reading.sampling import MOST_A_BATCH, SamplingPlan, draw_batches

# There are no pilots to pay for, so the intervals are looked at early.
_FIRST_LOOK, _LEAST_STEP = 384, 64
# Short runs stay within so many blocks, and come back to them.
_FIRST_BLOCKS = 8


@functools.lru_cache(maxsize=16)
def _key_of(seed: int) -> int:
    return int(stream(seed, Purpose.LAYOUTS).integers(1 << 63))


def draw_deals(plan: SamplingPlan, seed: int, block: int, batches: int, wanted: int) -> tuple[Deals, int]:
    """Draw at least `wanted` deals that follow the block's first `batches`, and count the batches drawn by then."""
    room = wanted + MOST_A_BATCH
    hands, weights, tie_breaks = np.empty((len(SEATS), room), np.uint32), np.empty(room), np.empty(room, np.uint32)
    batches, count = draw_batches(plan, _key_of(seed), block, batches, wanted, (hands, weights, tie_breaks))
    # The calls are over, so none is left to be drawn.
    return Deals(hands[:, :count], weights[:count], tie_breaks[:count], np.zeros(count, np.float32)), batches


def balanced(plan: SamplingPlan, pilot_size: int) -> tuple[SamplingPlan, Deals]:
    """Scale a plan so that all members count about alike, with weights of about 1. Its pilot's deals come with it.

    Otherwise the one member whose whims happen to explain an odd card would decide alone. The pilot doesn't depend on
    the seed, so that all seeds answer the same question.
    """
    pilot, _ = draw_deals(plan, 0, -1, 0, pilot_size)
    totals = np.bincount(members := members_of(pilot.tie_breaks), pilot.weights, MEMBERS)
    scales = len(members) / MEMBERS / np.where(totals > 0, totals, totals.max())
    return plan._replace(scales=scales), pilot._replace(weights=pilot.weights * scales.take(members))


class SeatBySeat(NumberedDeals):
    """Weighted deals from the posterior of the hidden hands during the play, drawn by a `balanced` plan.

    `for_long_runs` makes the plan for the later blocks, which may take longer to prepare.
    """

    first_look, least_step = _FIRST_LOOK, _LEAST_STEP

    def __init__(self, plan: SamplingPlan, for_long_runs: Callable[[], SamplingPlan], seed: int) -> None:
        super().__init__(seed, 1, BLOCK)
        self._plan, self._for_long_runs, self._lock = plan, for_long_runs, threading.Lock()
        self._later: SamplingPlan | None = None
        self._begun: dict[int, tuple[Deals, int]] = {}

    def _numbered_block(self, number: int, count: int) -> Deals:
        if number < _FIRST_BLOCKS:
            return self._early_block(number, count)
        with self._lock:
            plan = self._later = self._later or self._for_long_runs()
        return draw_deals(plan, self._seed, number, 0, count)[0]

    def _early_block(self, number: int, count: int) -> Deals:
        """Extend one of the first blocks to at least `count` deals, and return it."""
        deals, batches = self._begun.get(number, (None, 0))
        if deals is None or len(deals.weights) < count:
            more, batches = draw_deals(
                self._plan, self._seed, number, batches, count - (len(deals.weights) if deals else 0)
            )
            self._begun[number] = (deals := joined([deals, more]) if deals else more), batches
        return deals
