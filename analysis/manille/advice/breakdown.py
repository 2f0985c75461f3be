"""An analysis's deals played again and kept one by one: as a frame, or to show why it came out as it did."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from manille.coach.paired_run import PairedRun
from manille.engine.arrays import dotted_hands, suit_lengths, suit_strengths
from manille.engine.beliefs.posterior import Deals, joined
from manille.engine.runner import all_results
from manille.engine.stats.estimate import MIN_DEALS, Appraisal, Estimate
from manille.engine.stats.tally import Tally
from manille.game.cards import NO_TRUMP, SEATS, SUITS, partner
from manille.game.question import Question
from manille.kernels.arrays import Array
from manille.search.findings import Findings
from manille.search.settings import Settings
from manille.search.simulation import simulation
from manille.search.stakes import VALUE, goal
from manille.text.language import say

_RAREST_SPLIT = 0.01
_FIRST_STEP, _STEPS = 30, 40


def deals_frame(question: Question, settings: Settings, choices: Sequence[str] = ()) -> pd.DataFrame:
    """The layouts that an analysis plays, with their weights and rounds, and the score after each of the `choices`."""
    ready = simulation(question, replace(settings, precision=None))

    def work(chunk: range) -> tuple[Deals, Array]:
        deals = ready.posterior.deals(chunk.start, chunk.stop)
        return deals, ready.values(deals, choices) if choices else np.empty((0, len(chunk)))

    chunks = list(ready.chunks(range(ready.settings.deals)))
    parts, scores = zip(*all_results(say("Playing deals"), work, chunks, settings.threads), strict=True)
    deals = joined(parts)
    columns = {name: dotted_hands(hands) for name, hands in zip(SEATS, deals.hands, strict=True)}
    columns |= {"weight": deals.weights} | dict(zip(choices, np.hstack(scores), strict=True))
    return pd.DataFrame(columns | {"round": np.arange(len(deals.weights)) // ready.posterior.deals_a_round})


class Split(NamedTuple):
    """One way that the trumps can lie in the three hidden hands, its chance, and what two choices are worth then."""

    partner: int
    opponents: tuple[int, int]  # the longer first
    chance: float
    values: dict[str, Estimate]


def key_suit(findings: Findings) -> int:
    """The suit whose split is charted: trumps, or else the best suit to name, or at no-trump the hand's longest."""
    question = findings.question
    if question.auction.contract is None:
        return next(SUITS.index(option.choice) for option in findings.options if option.choice in SUITS)
    if question.auction.contract == NO_TRUMP:
        return int(suit_strengths(np.array([question.hand])).argmax())
    return question.auction.contract


class Breakdown:
    """An analysis's best choice and its rival, played again and kept deal by deal for the charts that explain it."""

    def __init__(self, findings: Findings, settings: Settings) -> None:
        question, best = findings.question, findings.options[0]
        ready, rival = simulation(question, settings), findings.rival or best
        self.findings = findings
        self.run = PairedRun.of(ready, best.choice, rival.choice, record=False)
        # What each of the two is worth on each deal.
        self.contenders = dict(zip(self.run.choices, self.run.values(goal(question)), strict=True))

    def _estimates(self, weights: Array) -> dict[str, Estimate]:
        """The two choices' values over as many deals as there are `weights`, with the analysis's model error added."""
        tally = Tally.of(
            [row[: len(weights)] for row in self.contenders.values()], weights, self.run.simulation.deals_a_round
        )
        return {
            choice: Appraisal(*tally.estimate(row), self.findings.option(choice).worth.model_error).overall
            for row, choice in enumerate(self.contenders)
        }

    def spread(self) -> tuple[Array, dict[str, Array]]:
        """Every score that a deal can bring, and for each contender the chance of each."""
        payoffs, deals = self.run.simulation.payoffs[VALUE], self.run.deals
        scores, index = np.unique(payoffs.ravel(), return_inverse=True)
        index, shares = index.reshape(payoffs.shape), deals.weights / deals.weights.sum()
        chances = {
            choice: np.bincount(index[outcomes, doublings], shares, len(scores))
            for choice, outcomes, doublings in zip(self.run.choices, *self.run.outcomes, strict=True)
        }
        return scores, chances

    def splits(self) -> list[Split]:
        """The contenders' values for each way that the key suit was dealt to the others, but for the rarest."""
        deals, seat = self.run.deals, self.findings.question.seat
        lengths = suit_lengths(deals.hands)[..., key_suit(self.findings)]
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
        weights = self.run.deals.weights
        deals = len(weights)
        size = self.run.simulation.deals_a_round if self.findings.every_layout else 1
        first = min(max(_FIRST_STEP // size, MIN_DEALS), deals // size)
        steps = size * np.unique(np.geomspace(first, deals // size, _STEPS).round().astype(int))
        return {count: self._estimates(weights[:count]) for count in steps.tolist()}
