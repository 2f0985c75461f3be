"""Playing choices out until they are settled. Advice, review and `expert` each have their own stopping rule.

Where nothing is compared, `added_up` plays a fixed number of deals.
"""

from collections.abc import Callable, Collection, Mapping
from typing import Generic, Protocol, Self, TypeVar

from manille.engine.runner import keep_results
from manille.engine.stats.estimate import MIN_DEALS, ROUNDING, Estimate


class _Summable(Protocol):
    """Statistics of some deals, which can be added to those of other deals."""

    @property
    def deals(self) -> int: ...

    def __add__(self, other: Self) -> Self: ...


Total = TypeVar("Total", bound=_Summable)


class Race(Generic[Total]):
    """Sequential sampling: all choices are played out on the same deals, and each is dropped once it is settled."""

    total: Total  # there is none before the first deal

    def __init__(self, choices: int) -> None:
        self.running, self.deals = list(range(choices)), 0
        self._totals_when_dropped: dict[int, Total] = {}

    def add(self, part: Total) -> None:
        """Count in the total of the next deals, on which the choices that are running were played."""
        self.total = self.total + part if self.deals else part
        self.deals = self.total.deals

    def total_of(self, choice: int) -> Total:
        """The total over the deals on which this choice was played."""
        return self._totals_when_dropped.get(choice, self.total)

    def keep(self, choices: Collection[int]) -> None:
        """Drop every choice that is running but these."""
        if len(choices) == len(self.running):
            return
        self._totals_when_dropped |= {choice: self.total for choice in self.running if choice not in choices}
        self.running = [choice for choice in self.running if choice in choices]

    def drop_trailing(self, gaps: Mapping[int, Estimate], intervals: float, spared: int | None = None) -> None:
        """Drop the choices whose gap to the best is wider than so many of its intervals."""
        self.keep([c for c, gap in gaps.items() if c == spared or gap.value <= intervals * gap.error + ROUNDING])


def added_up(label: str, work: Callable[[range], Total], deals: int, deals_a_chunk: int, threads: int) -> Total:
    """The sum of the work on each chunk of the deals. After an interrupt, it is over fewer deals."""
    total: Total | None = None

    def add(part: Total) -> None:
        nonlocal total
        total = total + part if total else part

    starts = range(0, deals, deals_a_chunk)
    keep_results(label, lambda start: work(range(start, min(start + deals_a_chunk, deals))), starts, threads, add)
    if total is None or total.deals < MIN_DEALS:
        raise KeyboardInterrupt
    return total
