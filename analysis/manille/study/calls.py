"""What each call is worth, with all that the other seats may say and play after it."""

import functools
from dataclasses import dataclass

import numpy as np

from manille.engine.bidders import Bidders, doubling_chances, likelihood
from manille.engine.dealing import drawn
from manille.engine.layouts import Layouts
from manille.engine.players import Player
from manille.engine.posterior import Deals, Posterior
from manille.engine.scoring import played_out
from manille.game.auction import Auction
from manille.game.question import Question
from manille.game.score import DOUBLINGS
from manille.game.settings import Settings
from manille.kernels.compiler import Array
from manille.kernels.prospects import MEASURES, weigh_outcomes
from manille.study.simulation import Simulation, payoffs

_DRAWS_FOR_A_DEALS_COST = 25


def layouts_after_calls(question: Question, layouts: Layouts, bidders: Bidders, seed: int) -> Posterior:
    speakers = {before.seat for before, _ in question.auction.steps()} - {question.seat}
    return Posterior(
        layouts,
        functools.partial(likelihood, bidders, question.auction, question.seat),
        speakers,
        seed,
        _DRAWS_FOR_A_DEALS_COST,
    )


@dataclass(frozen=True)
class _Prospects:
    auction: Auction
    bidders: Bidders
    player: Player
    payoffs: Array

    def __call__(self, deals: Deals) -> Array:
        prospects = np.empty((len(self.auction.choices), MEASURES, len(deals.weights)))
        # Card play doesn't heed the doubles, so one play-out serves both doubling and passing.
        named = self.auction.contract
        shared = None if named is None else self._outcomes(deals, named, self.auction.namer)
        for call, of_call in zip(self.auction.choices, prospects, strict=True):
            after = self.auction.then(call)
            if after.contract is None:
                contracts, doublings = self._partners_pick(after, deals)
            else:
                contracts, doublings = after.contract, doubling_chances(self.bidders, after, deals.hands)
            outcomes = self._outcomes(deals, contracts, after.namer) if shared is None else shared
            weigh_outcomes(outcomes, doublings, self.payoffs, of_call)
        return prospects

    def _outcomes(self, deals: Deals, contracts: Array | int, namer: int) -> Array:
        return played_out(self.player, self.auction.rules, deals.hands, contracts, namer, deals.luck)

    def _partners_pick(self, auction: Auction, deals: Deals) -> tuple[Array | int, Array]:
        """North's contract is drawn, since each would need a play-out of its own."""
        contracts = drawn(self.bidders[auction.seat].chances(deals.hands[auction.seat], auction), deals.dice)
        doublings = np.empty((DOUBLINGS, len(contracts)), np.float32)
        for contract, call in enumerate(auction.choices):
            if len(which := np.flatnonzero(contracts == contract)):
                doublings[:, which] = doubling_chances(
                    self.bidders, auction.then(call), deals.hands.take(which, axis=1)
                )
        return contracts, doublings


def call_simulation(
    question: Question, settings: Settings, layouts: Layouts, bidders: Bidders, player: Player
) -> Simulation:
    posterior = layouts_after_calls(question, layouts, bidders, settings.seed)
    prospects = _Prospects(question.auction, bidders, player, payoffs(question))
    return Simulation(question, settings, layouts.count, posterior, prospects, player.deals_a_chunk)
