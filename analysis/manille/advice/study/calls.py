"""What each call is worth, with all that the other seats may say and play after it."""

import functools
import itertools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from manille.advice.settings import Settings
from manille.advice.study.prospects import Ends
from manille.advice.study.replies import ContractValues, best_reply
from manille.advice.study.simulation import Simulation
from manille.advice.study.stakes import goal, payoffs
from manille.engine.bidders import Bidder, Bidders, OneHand, doubling_chances, likelihood
from manille.engine.dealing import drawn
from manille.engine.inference import trump_tilt
from manille.engine.layouts import Layouts
from manille.engine.players.player import Player
from manille.engine.posterior import Deals, Evidence, Posterior
from manille.engine.scoring import played_out
from manille.engine.styles import Styles, states_of
from manille.game.auction import Auction
from manille.game.cards import SEATS, partner
from manille.game.history import History, replay
from manille.game.question import Question
from manille.game.styles import OPTIMAL
from manille.kernels.arrays import Array

# Drawing a layout and weighing its calls costs this many times less than playing it.
_DRAWS_FOR_A_DEALS_COST = 8


def layouts_after_calls(question: Question, layouts: Layouts, styles: Styles, seed: int) -> Posterior:
    bidders, tilt = bidders_of(question, styles), trump_tilt(question.auction, question.seat, styles.fitted)
    speakers = {before.seat for before, _ in question.auction.steps} - {question.seat}
    fit = functools.partial(likelihood, bidders, question.auction, question.seat)
    unknown = set(range(len(SEATS))) - speakers - {question.seat, *(fact.seat for fact in question.facts)}
    # Luck cancels when cards change sides. Between two opponents it would only repeat.
    ring = tuple(sorted(unknown)) if partner(question.seat) in unknown and len(unknown) > 1 else ()
    return Posterior(
        layouts, Evidence(fit, speakers, _DRAWS_FOR_A_DEALS_COST, thorough=True, trump_tilt=tilt, ring=ring), seed
    )


@dataclass(frozen=True)
class _Prospects:
    auction: Auction
    bidders: Bidders
    player: Player

    def __call__(self, deals: Deals, choices: Sequence[str]) -> list[Ends]:
        # Card play doesn't heed the doubles, so one play-out serves both doubling and passing.
        onward = [self.auction.then(call) for call in choices]
        named = {after.contract: after for after in onward if after.contract is not None}
        played = {contract: self._outcomes(after, deals.hands, deals.luck) for contract, after in named.items()}
        return [
            self._partners_pick(after, deals, played)
            if after.contract is None
            else Ends(played[after.contract], doubling_chances(self.bidders, after, deals.hands))
            for after in onward
        ]

    def start_of_play(self, choice: str, deal: Deals) -> History:
        auction = self.auction.then(choice)
        while auction.choices:
            chances = self.bidders[auction.seat].chances(deal.hands[auction.seat], auction)
            picks = drawn(chances, deal.dice) if auction.contract is None else chances.argmax(axis=0)
            auction = auction.then(auction.choices[picks[0]])
        return replay(auction, ())

    def _outcomes(self, auction: Auction, hands: Array, luck: Array) -> Array:
        assert auction.contract is not None
        return played_out(self.player, auction.rules, hands, auction.contract, auction.namer, luck)

    def _partners_pick(self, auction: Auction, deals: Deals, played: Mapping[int, Array]) -> Ends:
        """North's contract is drawn, since each would need a play-out of its own."""
        picks = drawn(self.bidders[auction.seat].chances(deals.hands[auction.seat], auction), deals.dice).astype(
            np.uint8
        )
        # In the order of their contracts, one run of deals serves all.
        order = picks.argsort(kind="stable")
        hands, contracts = deals.hands.take(order, axis=1), picks.take(order)
        spans = itertools.pairwise(contracts.searchsorted(np.arange(len(auction.choices) + 1, dtype=np.uint8)).tolist())
        doublings = [
            doubling_chances(self.bidders, auction.then(call), hands[:, start:stop])
            for call, (start, stop) in zip(auction.choices, spans, strict=True)
            if stop > start
        ]
        back = np.empty_like(order)
        back[order] = np.arange(len(order))
        if len(played) == len(auction.choices) and not self.player.heeds_namer:
            # To this player, North's contract is the very deal that was just played as mine.
            outcomes = np.choose(picks, [played[contract] for contract in range(len(played))])
        else:
            outcomes = played_out(
                self.player, auction.rules, hands, contracts, auction.seat, deals.luck.take(order)
            ).take(back)
        return Ends(outcomes, np.concatenate(doublings, axis=1).take(back, axis=1))


def bidders_of(question: Question, styles: Styles) -> list[Bidder]:
    """Whoever asks has the score in mind. The others may not."""
    return [
        (styles.bidder if seat == question.seat else styles.person)(style, states_of(question.standing))
        for seat, style in enumerate(question.styles)
    ]


def call_simulation(
    question: Question, settings: Settings, layouts: Layouts, styles: Styles, player: Player, club: Player
) -> Simulation:
    bidders, payoff = bidders_of(question, styles), payoffs(question, styles.manche)
    posterior = layouts_after_calls(question, layouts, styles, settings.seed)
    may_call_again = question.auction.contract is None and question.styles[question.seat] is None
    if may_call_again and any(style not in (None, OPTIMAL) for style in question.styles):
        # My fitted surcoinche answers fitted opponents. Against others it is settled first, on deals of its own.
        pilot, quick = posterior.spare_deals(), min(player, club, key=lambda player: player.cost)
        contracts = ContractValues(question.rules, quick, pilot.hands, pilot.luck, payoff[goal(question)])
        bidders[question.seat] = best_reply(question.auction, bidders, contracts, pilot.weights)
    bidders[question.seat] = OneHand(bidders[question.seat], question.hand)
    prospects = _Prospects(question.auction, bidders, player)
    return Simulation(question, settings, layouts.count, posterior, prospects, payoff)
