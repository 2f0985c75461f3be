"""What each call is worth, with all that the other seats may say and play after it."""

from collections.abc import Sequence

import numpy as np

from manille.engine.beliefs.posterior import Deals, NumberedDeals, Posterior
from manille.engine.bidding.bidders import Bidders, FittedBidder, OneHand
from manille.engine.bidding.doubles import Doubling
from manille.engine.bidding.styles import BidderFactory
from manille.engine.play.card_players import CardPlayer
from manille.engine.play.contracts import Contracts
from manille.engine.play.dealing import drawn
from manille.engine.play.referee import played_out
from manille.game.auction import Auction
from manille.game.history import History, replay
from manille.game.players import Seating, bids_as_fitted
from manille.game.question import Question
from manille.kernels.arrays import Array
from manille.search.play_outs import Outcomes, PlayOuts
from manille.search.replies import ContractValues, best_reply
from manille.search.stakes import goal, payoffs


class _CallPlayOuts:
    """Finishes the auction of sampled deals after each possible call, and then plays their cards to the end."""

    def __init__(self, auction: Auction, bidders: Bidders, player: CardPlayer) -> None:
        self.auction, self.bidders, self.player, self._doubling = auction, bidders, player, Doubling(bidders)

    def __call__(self, deals: Deals, choices: Sequence[str]) -> Outcomes:
        onward = [self.auction.then(call) for call in choices]
        named = np.array([[after.contract or 0] for after in onward], np.uint8)
        contracts = named.repeat(len(deals.tie_breaks), axis=1)
        for row, after in enumerate(onward):
            if after.contract is None:
                contracts[row] = self._partners_pick(after, deals)
        return Outcomes(self._outcomes(onward, deals, contracts), self._doubling(onward, deals.hands, contracts))

    def start_of_play(self, choice: str, deal: Deals) -> History:
        auction = self.auction.then(choice)
        while auction.choices:
            chances = self.bidders[auction.seat].chances(deal.hands[auction.seat], auction)
            picks = drawn(chances, deal.uniforms) if auction.contract is None else chances.argmax(axis=0)
            auction = auction.then(auction.choices[picks[0]])
        return replay(auction, ())

    def _partners_pick(self, auction: Auction, deals: Deals) -> Array:
        """Draw the contract that North names in each deal, since each of his would need a play-out of its own."""
        return drawn(self.bidders[auction.seat].chances(deals.hands[auction.seat], auction), deals.uniforms)

    def _outcomes(self, onward: Sequence[Auction], deals: Deals, contracts: Array) -> Array:
        """Play the deals out in the contract that each call leads to, [choice, deal]."""
        namers = np.array([[after.namer] for after in onward], np.uint8)

        def played(lines: slice) -> Array:
            under = Contracts(self.auction.rules, contracts[lines], namers[lines])
            return played_out(self.player, under, deals.hands, deals.tie_breaks)

        if self.auction.contract is not None:
            # Card play doesn't heed the doubles, so one play-out serves both doubling and passing.
            return played(slice(1)).repeat(len(onward), axis=0)
        has_all = tuple(after.calls[-1] for after in onward) == self.auction.choices
        if has_all and onward[-1].contract is None and not self.player.uses_namer:
            # To this player, North's contract is the very deal that was just played as mine.
            mine = played(slice(-1))
            return np.concatenate([mine, np.take_along_axis(mine, contracts[-1:], axis=0)])
        return played(slice(None))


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
        pilot, quick = posterior.spare_deals(), min(player, club, key=lambda player: player.cost)
        payoff = payoffs(question, styles.manche)[goal(question)]
        contracts = ContractValues(question.rules, quick, pilot.hands, pilot.tie_breaks, payoff)
        bidders[question.seat] = best_reply(question.auction, bidders, contracts, pilot.weights)
    if not isinstance(bidders[question.seat], FittedBidder):
        bidders[question.seat] = OneHand(bidders[question.seat], question.hand)
    return _CallPlayOuts(question.auction, bidders, player)
