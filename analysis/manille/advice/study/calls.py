"""What each call is worth, with all that the other seats may say and play after it."""

import functools
from collections.abc import Sequence

import numpy as np

from manille.advice.settings import Settings
from manille.advice.study.prospects import Ends
from manille.advice.study.replies import ContractValues, best_reply
from manille.advice.study.simulation import Simulation
from manille.advice.study.stakes import goal, payoffs
from manille.engine.bidders import Bidder, Bidders, FittedBidder, OneHand, likelihood
from manille.engine.dealing import drawn
from manille.engine.doubles import Doubling
from manille.engine.inference import trump_tilt
from manille.engine.layouts import Layouts
from manille.engine.players.player import CardPlayer
from manille.engine.posterior import Deals, Evidence, Posterior
from manille.engine.referee import played_out
from manille.engine.styles import Styles, states_of
from manille.game.auction import Auction
from manille.game.cards import SEATS, partner
from manille.game.history import History, replay
from manille.game.question import Question
from manille.game.styles import OPTIMAL
from manille.kernels.arrays import Array

# Drawing a layout and weighing its calls costs this many times less than playing it.
_DRAWS_FOR_A_DEALS_COST = 8


def layouts_after_calls(
    question: Question, layouts: Layouts, bidders: Bidders, fitted: FittedBidder, seed: int
) -> Posterior:
    tilt = trump_tilt(question.auction, question.seat, fitted)
    speakers = {before.seat for before, _ in question.auction.steps} - {question.seat}
    fit = functools.partial(likelihood, bidders, question.auction, question.seat)
    unknown = set(range(len(SEATS))) - speakers - {question.seat, *(fact.seat for fact in question.facts)}
    # Luck cancels when cards change sides. Between two opponents it would only repeat.
    ring = tuple(sorted(unknown)) if partner(question.seat) in unknown and len(unknown) > 1 else ()
    return Posterior(
        layouts, Evidence(fit, speakers, _DRAWS_FOR_A_DEALS_COST, thorough=True, trump_tilt=tilt, ring=ring), seed
    )


class _Prospects:
    def __init__(self, auction: Auction, bidders: Bidders, player: CardPlayer) -> None:
        self.auction, self.bidders, self.player, self._doubling = auction, bidders, player, Doubling(bidders)

    def __call__(self, deals: Deals, choices: Sequence[str]) -> Ends:
        onward = [self.auction.then(call) for call in choices]
        contracts = np.empty((len(onward), len(deals.tie_breaks)), np.uint8)
        for row, after in enumerate(onward):
            contracts[row] = self._partners_pick(after, deals) if after.contract is None else after.contract
        return Ends(self._outcomes(onward, deals, contracts), self._doubling(onward, deals.hands, contracts))

    def start_of_play(self, choice: str, deal: Deals) -> History:
        auction = self.auction.then(choice)
        while auction.choices:
            chances = self.bidders[auction.seat].chances(deal.hands[auction.seat], auction)
            picks = drawn(chances, deal.uniforms) if auction.contract is None else chances.argmax(axis=0)
            auction = auction.then(auction.choices[picks[0]])
        return replay(auction, ())

    def _partners_pick(self, auction: Auction, deals: Deals) -> Array:
        """North's contract is drawn, since each would need a play-out of its own."""
        return drawn(self.bidders[auction.seat].chances(deals.hands[auction.seat], auction), deals.uniforms)

    def _outcomes(self, onward: Sequence[Auction], deals: Deals, contracts: Array) -> Array:
        namers = np.array([[after.namer] for after in onward])

        def played(lines: slice) -> Array:
            return played_out(
                self.player, self.auction.rules, deals.hands, contracts[lines], namers[lines], deals.tie_breaks
            )

        if self.auction.contract is not None:
            # Card play doesn't heed the doubles, so one play-out serves both doubling and passing.
            return played(slice(1)).repeat(len(onward), axis=0)
        has_all = tuple(after.calls[-1] for after in onward) == self.auction.choices
        if has_all and onward[-1].contract is None and not self.player.uses_namer:
            # To this player, North's contract is the very deal that was just played as mine.
            mine = played(slice(-1))
            return np.concatenate([mine, np.take_along_axis(mine, contracts[-1:], axis=0)])
        return played(slice(None))


def bidders_of(question: Question, styles: Styles) -> list[Bidder]:
    """Whoever asks has the score in mind. The others may not."""
    return [
        (styles.bidder if seat == question.seat else styles.person)(style, states_of(question.standing))
        for seat, style in enumerate(question.styles)
    ]


def call_simulation(
    question: Question, settings: Settings, layouts: Layouts, styles: Styles, player: CardPlayer, club: CardPlayer
) -> Simulation:
    bidders, payoff = bidders_of(question, styles), payoffs(question, styles.manche)
    posterior = layouts_after_calls(question, layouts, tuple(bidders), styles.fitted, settings.seed)
    may_call_again = question.auction.contract is None and question.styles[question.seat] is None
    if may_call_again and any(style not in (None, OPTIMAL) for style in question.styles):
        # My fitted surcoinche answers fitted opponents. Against others it is settled first, on deals of its own.
        pilot, quick = posterior.spare_deals(), min(player, club, key=lambda player: player.cost)
        contracts = ContractValues(question.rules, quick, pilot.hands, pilot.tie_breaks, payoff[goal(question)])
        bidders[question.seat] = best_reply(question.auction, bidders, contracts, pilot.weights)
    if not isinstance(bidders[question.seat], FittedBidder):
        bidders[question.seat] = OneHand(bidders[question.seat], question.hand)
    prospects = _Prospects(question.auction, bidders, player)
    return Simulation(question, settings, layouts.count, posterior, prospects, payoff)
