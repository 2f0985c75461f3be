"""Valuing every choice of a question on the same deals, chunk by chunk."""

import functools
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from manille.engine.players import Player
from manille.engine.posterior import BLOCK, Deals, Posterior
from manille.engine.runner import added_up
from manille.game.history import History
from manille.game.question import Question
from manille.game.settings import Settings
from manille.kernels.compiler import Array
from manille.study.clues import Clues
from manille.study.findings import STRANGE_CALLS, Findings, Option
from manille.study.stakes import COINCHED, LOSS, MANCHE, MATCH, VALUE, WIN, goal
from manille.study.tally import Tally, dots

# An interval from fewer deals is too rough to stop on.
_DEALS_BEFORE_STOPPING = 200
# Beyond these, a difference is rounding.
_DECIMALS = 9


class Prospects(Protocol):
    """How the choices of one question turn out."""

    @property
    def player(self) -> Player: ...

    @property
    def payoffs(self) -> Array: ...

    def __call__(self, deals: Deals, choices: Sequence[str] = (), payoffs: Array | None = None) -> Array:
        """[choice, measure, deal]: by default for all choices, and by the question's own payoffs."""

    def start_of_play(self, choice: str, deal: Deals) -> History:
        """Where one deal stands once the choice is made and the auction is over."""


@dataclass(frozen=True)
class _Totals:
    tallies: dict[int, Tally]  # of each measure that gets an interval
    sums: Array  # [choice, measure], weighted
    clues: Tally

    @property
    def deals(self) -> int:
        return self.tallies[VALUE].deals

    def __add__(self, other: "_Totals") -> "_Totals":
        tallies = {measure: tally + other.tallies[measure] for measure, tally in self.tallies.items()}
        return _Totals(tallies, self.sums + other.sums, self.clues + other.clues)


@dataclass(frozen=True)
class Simulation:
    question: Question
    settings: Settings
    layouts: int
    posterior: Posterior
    prospects: Prospects

    @property
    def starts(self) -> range:
        """The number of each chunk's first deal."""
        return range(0, self.settings.deals, self.prospects.player.deals_a_chunk)

    def chunks(self) -> Callable[[int], Deals]:
        """A function from each of `starts` to its deals."""

        @functools.lru_cache(maxsize=2)
        def block(number: int) -> Deals:
            return self.posterior.block(number, self.settings.deals - number * BLOCK)

        return lambda start: block(start // BLOCK).part(slice(start % BLOCK, start % BLOCK + self.starts.step))

    def run(self, report: Callable[[float], None]) -> Findings:
        """An interrupt ends the run early, and gives what was found so far."""
        clues, chunk_at = Clues(self.question), self.chunks()

        def work(start: int) -> _Totals:
            deals = chunk_at(start)
            prospects = self.prospects(deals)
            measures = (VALUE, *range(MANCHE, prospects.shape[1]))
            return _Totals(
                {measure: Tally.of(prospects[:, measure], deals.weights) for measure in measures},
                dots(prospects.reshape(-1, len(deals.weights)), deals.weights[None]).reshape(prospects.shape[:2]),
                clues.tally(deals.hands, deals.weights),
            )

        totals, complete = added_up(work, self.starts, self.settings.threads, self._share_done, report)
        values = totals.tallies[VALUE]
        return Findings(
            self.question,
            self.settings,
            self._options(totals),
            clues.read(totals.clues),
            self.layouts,
            not self.question.history and self.posterior.chance < STRANGE_CALLS,
            values.deals,
            values.effective_deals,
            complete,
        )

    def _share_done(self, totals: _Totals) -> float:
        values = totals.tallies[VALUE]
        if self.settings.precision is None:
            return values.deals / self.settings.deals
        widest = max(values.estimate(choice).error for choice in range(len(values.sums)))
        reached = (self.settings.precision / widest) ** 2 if widest else 1
        return min(reached, values.deals / _DEALS_BEFORE_STOPPING)

    def _options(self, totals: _Totals) -> tuple[Option, ...]:
        values = totals.tallies[VALUE]
        aim = totals.tallies[goal(self.question)]
        # Of equal choices the later comes first: the quiet call, or the lower card.
        ranking = sorted(range(len(values.sums)), key=lambda choice: (-round(aim.mean(choice), _DECIMALS), -choice))
        options = []
        for choice in ranking:
            chances = np.clip(totals.sums[choice] / values.weight, 0, 1).tolist()
            at_score: dict[str, float] = {}
            if manche := totals.tallies.get(MANCHE):
                at_score["manche"], at_score["manche_error"] = manche.estimate(choice)
                at_score["manche_gap"], at_score["manche_gap_error"] = manche.estimate(ranking[0], minus=choice)
            if match := totals.tallies.get(MATCH):
                at_score["match"], at_score["match_error"] = match.estimate(choice)
            options.append(
                Option(
                    self.question.choices[choice],
                    *values.estimate(choice),
                    *values.estimate(ranking[0], minus=choice),
                    win=chances[WIN],
                    tie=max(1 - chances[WIN] - chances[LOSS], 0.0),
                    loss=chances[LOSS],
                    coinched=None if self.question.history else chances[COINCHED],
                    **at_score,
                )
            )
        return tuple(options)
