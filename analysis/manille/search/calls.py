"""What each call is worth, with all that the other seats may say and play after it."""

import itertools
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple, cast

import numpy as np

from manille.engine.beliefs.posterior import Deals, NumberedDeals, Posterior, thinned
from manille.engine.bidding.bidders import Bidder, Bidders, FittedBidder, OneHand, likelihood
from manille.engine.bidding.doubles import Doubling
from manille.engine.bidding.styles import BidderFactory
from manille.engine.play.card_players import CardPlayer
from manille.engine.play.contracts import Contracts
from manille.engine.play.dealing import Purpose, drawn, stream
from manille.engine.play.fast_players import LanePlayer
from manille.engine.play.referee import all_played_out, play_card_by_card, played_out
from manille.engine.play.table import Table
from manille.game.auction import Auction
from manille.game.cards import CONTRACTS
from manille.game.history import History, replay
from manille.game.players import Seating, bids_as_fitted
from manille.game.question import Question
from manille.game.rules import Rules
from manille.kernels.arrays import Array
from manille.search.play_outs import Outcomes, PlayOuts
from manille.search.stakes import goal, payoffs

# About so many deals settle whether to surcoinche.
_DEALS_FOR_A_REPLY = 1500


class CallPlayOuts:
    """Bids sampled deals to the end after each possible call, and then plays their cards under that very auction."""

    def __init__(self, auction: Auction, bidders: Bidders, player: CardPlayer) -> None:
        self.auction, self.bidders, self.player, self._doubling = auction, bidders, player, Doubling(bidders)

    def __call__(self, deals: Deals, choices: Sequence[str]) -> Outcomes:
        under = self.contracts(deals, choices)
        if self.auction.contract is not None and not self.player.hears_auction:
            # To him, the deal is the same with the double and without.
            outcomes = played_out(self.player, Contracts.of(self.auction), deals.hands, deals.tie_breaks)
            return Outcomes(np.tile(outcomes, (len(choices), 1)), under.doublings)
        return Outcomes(played_out(self.player, under, deals.hands, deals.tie_breaks), under.doublings)

    def line(self, choice: str, deal: Deals) -> History:
        _, trumps, _, ending = self.contracts(deal, [choice])
        if (auction := self.auction.then(choice)).contract is None:
            auction = auction.then(CONTRACTS[np.ravel(trumps)[0]])
        auction = auction.ended(np.ravel(ending)[0])
        play_card_by_card(self.player, table := Table.start(Contracts.of(auction), deal.hands, deal.tie_breaks))
        return replay(auction, table.cards_played(0))

    def contracts(self, deals: Deals, choices: Sequence[str]) -> Contracts:
        """Draw the rest of the auction in each deal after each call, as a line of contracts for each."""
        onward = [self.auction.then(call) for call in choices]
        trumps = np.empty((len(onward), len(deals.tie_breaks)), np.uint8)
        for row, after in enumerate(onward):
            if after.contract is None:
                trumps[row] = drawn(self.bidders[after.seat].chances(deals.hands[after.seat], after), deals.uniforms)
            else:
                trumps[row] = after.contract
        endings = self._doubling(onward, deals.hands, trumps, deals.tie_breaks)
        return Contracts(self.auction.rules, trumps, np.array([[after.namer] for after in onward]), endings)


class Request(NamedTuple):
    """Some deals to play out after some choices."""

    play_outs: PlayOuts
    deals: Deals
    choices: Sequence[str]


def _shared_table(request: Request) -> tuple[LanePlayer, Rules] | None:
    """The player and the rules of a request whose deals can go into one kernel call with others', or else None."""
    own = request.play_outs
    if isinstance(own, CallPlayOuts) and isinstance(own.player, LanePlayer) and own.player.hears_auction:
        return own.player, own.auction.rules
    return None


def outcomes_of_all(requests: Sequence[Request]) -> Iterator[Outcomes]:
    """Play each request out. Neighbours that ask about calls at the same table are played together."""
    for table, group in itertools.groupby(requests, _shared_table):
        alike = list(group)
        if not (table and alike[1:]):
            yield from (play_outs(deals, choices) for play_outs, deals, choices in alike)
            continue
        batches = [
            (cast(CallPlayOuts, play_outs).contracts(deals, choices), deals.hands, deals.tie_breaks)
            for play_outs, deals, choices in alike
        ]
        for (under, _, _), outcomes in zip(batches, all_played_out(table[0], batches), strict=True):
            yield Outcomes(outcomes, under.doublings)


@dataclass(frozen=True)
class _PlannedBidder:
    """A bidder for one known hand, whose call at each point of the auction is fixed in advance."""

    picks: Mapping[Auction, int]

    def chances(self, hands: Array, auction: Auction) -> Array:
        chances = np.zeros((len(auction.choices), len(hands)), np.float32)
        chances[self.picks[auction]] = 1
        return chances


def _best_replies(auction: Auction, bidders: Bidders, player: CardPlayer, deals: Deals, payoff: Array) -> Bidder:
    """Settle each surcoinche that the seat on turn may face later, as is best with his hand over these deals."""
    picks, seat, rng = {}, auction.seat, stream(0, Purpose.PILOT)
    before_the_calls = deals.weights / likelihood(bidders, auction, seat, deals.hands)
    for point in (point for point in auction.decisions[1:] if point.seat == seat):
        reach = before_the_calls * likelihood(bidders, point, seat, deals.hands)
        (kept,), weights = thinned(np.arange(len(reach))[None], reach, reach.sum() / _DEALS_FOR_A_REPLY, rng)
        outcomes = CallPlayOuts(point, bidders, player)(deals.part(kept), point.choices)
        redoubled, passed = (outcomes.values(payoff) * weights).sum(axis=1)
        picks[point] = int(passed >= redoubled)
    return _PlannedBidder(picks)


def call_play_outs(
    question: Question,
    players: Seating,
    posterior: NumberedDeals,
    styles: BidderFactory,
    player: CardPlayer,
    club: CardPlayer,
) -> PlayOuts:
    """The way to play deals out after each call of a question, with a bidder for each seat."""
    bidders, own = styles.bidders(players, question.standing, question.seat), players[question.seat]
    may_call_again = question.auction.contract is None and own.style is None and bids_as_fitted(own)
    if may_call_again and not all(map(bids_as_fitted, players)):
        # My fitted surcoinche answers fitted opponents. Against others it is settled first, on deals of its own.
        assert isinstance(posterior, Posterior)
        quick, payoff = (
            min(player, club, key=lambda player: player.cost),
            payoffs(question, styles.manche)[goal(question)],
        )
        bidders[question.seat] = _best_replies(question.auction, bidders, quick, posterior.spare_deals(), payoff)
    if not isinstance(bidders[question.seat], FittedBidder):
        bidders[question.seat] = OneHand(bidders[question.seat], question.hand)
    return CallPlayOuts(question.auction, bidders, player)
