"""What each call is worth, with all that the other seats may say and play after it."""

import functools
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from manille.engine.bidders import Bidder, Bidders, OneHand, doubling_chances, likelihood
from manille.engine.dealing import drawn
from manille.engine.layouts import Layouts
from manille.engine.players import Player
from manille.engine.posterior import Deals, Evidence, Posterior
from manille.engine.scoring import played_out
from manille.engine.styles import Styles, states_of
from manille.game.auction import Auction
from manille.game.history import History, replay
from manille.game.question import Question
from manille.game.score import DOUBLINGS
from manille.game.settings import Settings
from manille.game.styles import OPTIMAL
from manille.kernels.compiler import Array
from manille.kernels.prospects import weigh_outcomes
from manille.study.replies import Playbook, best_reply
from manille.study.simulation import Simulation
from manille.study.stakes import goal, payoffs

# Drawing a layout and weighing its calls costs this many times less than playing it.
_DRAWS_FOR_A_DEALS_COST = 25


def layouts_after_calls(question: Question, layouts: Layouts, bidders: Bidders, seed: int) -> Posterior:
    speakers = {before.seat for before, _ in question.auction.steps()} - {question.seat}
    fit = functools.partial(likelihood, bidders, question.auction, question.seat)
    return Posterior(layouts, Evidence(fit, speakers, _DRAWS_FOR_A_DEALS_COST, thorough=True), seed)


@dataclass(frozen=True)
class _Prospects:
    auction: Auction
    bidders: Bidders
    player: Player
    payoffs: Array

    def __call__(self, deals: Deals, choices: Sequence[str] = (), payoffs: Array | None = None) -> Array:
        calls, payoffs = choices or self.auction.choices, self.payoffs if payoffs is None else payoffs
        prospects = np.empty((len(calls), payoffs.shape[-1], len(deals.weights)))
        played: dict[int, Array] = {}
        for call, of_call in zip(calls, prospects, strict=True):
            after = self.auction.then(call)
            if after.contract is None:
                contracts, doublings = self._partners_pick(after, deals)
                if self.player.heeds_namer or len(played) < len(after.choices):
                    outcomes = self._outcomes(deals, contracts, after.namer)
                else:
                    # To this player, North's contract is the very deal that was just played as mine.
                    by_contract = np.array([played[contract] for contract in range(len(played))])
                    outcomes = np.take_along_axis(by_contract, contracts[None], axis=0)[0]
            else:
                # Card play doesn't heed the doubles, so one play-out serves both doubling and passing.
                if after.contract not in played:
                    played[after.contract] = self._outcomes(deals, after.contract, after.namer)
                outcomes, doublings = played[after.contract], doubling_chances(self.bidders, after, deals.hands)
            weigh_outcomes(outcomes, doublings, payoffs, of_call)
        return prospects

    def start_of_play(self, choice: str, deal: Deals) -> History:
        auction = self.auction.then(choice)
        while auction.choices:
            chances = self.bidders[auction.seat].chances(deal.hands[auction.seat], auction)
            picks = drawn(chances, deal.dice) if auction.contract is None else chances.argmax(axis=0)
            auction = auction.then(auction.choices[picks[0]])
        return replay(auction, ())

    def _outcomes(self, deals: Deals, contracts: Array | int, namer: int) -> Array:
        return played_out(self.player, self.auction.rules, deals.hands, contracts, namer, deals.luck)

    def _partners_pick(self, auction: Auction, deals: Deals) -> tuple[Array, Array]:
        """North's contract is drawn, since each would need a play-out of its own."""
        contracts = drawn(self.bidders[auction.seat].chances(deals.hands[auction.seat], auction), deals.dice)
        doublings = np.empty((DOUBLINGS, len(contracts)), np.float32)
        for contract, call in enumerate(auction.choices):
            if len(which := np.flatnonzero(contracts == contract)):
                doublings[:, which] = doubling_chances(
                    self.bidders, auction.then(call), deals.hands.take(which, axis=1)
                )
        return contracts, doublings


def bidders_of(question: Question, styles: Styles) -> list[Bidder]:
    return [styles.bidder(style, states_of(question.standing)) for style in question.styles]


def call_simulation(
    question: Question, settings: Settings, layouts: Layouts, styles: Styles, player: Player, club: Player
) -> Simulation:
    bidders, payoff = bidders_of(question, styles), payoffs(question, styles.manche)
    posterior = layouts_after_calls(question, layouts, bidders, settings.seed)
    may_call_again = question.auction.contract is None and question.styles[question.seat] is None
    if may_call_again and any(style not in (None, OPTIMAL) for style in question.styles):
        # My fitted surcoinche answers fitted opponents. Against others it is settled first, on deals of its own.
        pilot, quick = posterior.spare_deals(), min(player, club, key=lambda player: player.cost)
        book = Playbook(question.rules, quick, pilot.hands, pilot.luck, payoff[..., goal(question)])
        bidders[question.seat] = best_reply(question.auction, bidders, book, pilot.weights)
    bidders[question.seat] = OneHand(bidders[question.seat], question.hand)
    prospects = _Prospects(question.auction, bidders, player, payoff)
    return Simulation(question, settings, layouts.count, posterior, prospects)
