"""Why an analysis came out as it did: the first of its deals, looked at in other ways."""

import functools
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from manille.engine.arrays import suit_lengths, suit_strengths
from manille.engine.beliefs.posterior import Deals
from manille.engine.stats.estimate import MIN_DEALS, Estimate
from manille.engine.stats.tally import Tally
from manille.game.cards import NO_TRUMP, SUITS, partner
from manille.game.deal import DealState
from manille.kernels.arrays import Array
from manille.search.findings import Findings
from manille.search.play_outs import played_line
from manille.search.simulation import Simulation, deal_by_deal
from manille.search.stakes import MANCHE, VALUE, goal

# The share of deals that go worse than each example.
EXAMPLES = {"good": 0.9, "typical": 0.5, "bad": 0.1}
_RAREST_SPLIT = 0.01
_FIRST_STEP, _STEPS = 30, 40


class Split(NamedTuple):
    """One way that the trumps can lie in the three hidden hands, its chance, and what two choices are worth then."""

    partner: int
    opponents: tuple[int, int]  # the longer first
    chance: float
    values: dict[str, Estimate]


@dataclass(frozen=True)
class Breakdown:
    """An analysis's deals, played again and kept one by one for its charts of spread, trump splits and convergence."""

    findings: Findings
    simulation: Simulation

    @functools.cached_property
    def _played(self) -> tuple[Deals, Array]:
        return deal_by_deal(self.simulation, goal(self.findings.question))

    def _row(self, choice: str) -> int:
        return self.findings.question.choices.index(choice)

    @property
    def contenders(self) -> list[str]:
        """The best choice and its rival."""
        options = self.findings.options
        return [option.choice for option in ((options[0], self.findings.rival) if self.findings.rival else options[:2])]

    @property
    def by_manche(self) -> bool:
        return goal(self.findings.question) == MANCHE

    def _estimates(self, weights: Array) -> dict[str, Estimate]:
        """Over the first deals, under these weights."""
        rows = [self._played[1][self._row(choice), : len(weights)] for choice in self.contenders]
        tally = Tally.of(rows, weights, self.simulation.deals_a_round)
        return {choice: tally.estimate(row) for row, choice in enumerate(self.contenders)}

    def spread(self) -> tuple[Array, dict[str, Array]]:
        """Every score that a deal can bring, and for each contender the chance of each."""
        payoffs, deals = self.simulation.payoffs[VALUE], self._played[0]
        scores, index = np.unique(payoffs.ravel(), return_inverse=True)
        index, shares = index.reshape(payoffs.shape), deals.weights / deals.weights.sum()
        chances = {
            choice: np.bincount(index[outcomes].ravel(), (doublings * shares).T.ravel(), len(scores))
            for choice, outcomes, doublings in zip(
                self.contenders, *self.simulation.play_outs(deals, self.contenders), strict=True
            )
        }
        return scores, chances

    @property
    def key_suit(self) -> int:
        """The trumps, or the best suit to name, or at no-trump the hand's longest."""
        question = self.findings.question
        if question.auction.contract is None:
            return next(SUITS.index(option.choice) for option in self.findings.options if option.choice in SUITS)
        if question.auction.contract == NO_TRUMP:
            return int(suit_strengths(np.array([question.hand])).argmax())
        return question.auction.contract

    def splits(self) -> list[Split]:
        """By how the key suit was dealt to the others, leaving the rarest splits out."""
        deals, seat = self._played[0], self.findings.question.seat
        lengths = suit_lengths(deals.hands)[..., self.key_suit]
        opponents = np.sort(lengths[(seat + 1) % 2 :: 2], axis=0)[::-1]
        kinds, which = np.unique(np.vstack([lengths[partner(seat)], opponents]), axis=1, return_inverse=True)
        chances = np.bincount(which, deals.weights) / deals.weights.sum()
        return [
            Split(partners, (longer, shorter), chances[kind], self._estimates(deals.weights * (which == kind)))
            for kind, (partners, longer, shorter) in enumerate(kinds.T.tolist())
            if chances[kind] >= _RAREST_SPLIT
        ]

    def convergence(self) -> dict[int, dict[str, Estimate]]:
        """The contenders' values after growing numbers of deals."""
        weights = self._played[0].weights
        deals = len(weights)
        size = self.simulation.deals_a_round if self.findings.every_layout else 1
        first = min(max(_FIRST_STEP // size, MIN_DEALS), deals // size)
        steps = size * np.unique(np.geomspace(first, deals // size, _STEPS).round().astype(int))
        return {count: self._estimates(weights[:count]) for count in steps.tolist()}

    def replay(self, example: str) -> DealState:
        """One deal after the best choice, with the likeliest doubles."""
        (deals, values), best = self._played, self.contenders[0]
        worst_first = np.argsort(values[self._row(best)], kind="stable")
        shares = deals.weights[worst_first].cumsum() / deals.weights.sum()
        number = worst_first[np.searchsorted(shares, EXAMPLES[example])]
        deal = deals.part(slice(number, number + 1))
        return played_line(self.simulation.play_outs, best, deal, self.findings.question.standing)
