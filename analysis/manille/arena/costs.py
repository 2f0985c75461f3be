"""What a style of bidding costs against the built-in one, decision by decision.

Each deal is bid twice: with the style declaring, and with it defending. At each of its decisions, its
chances and the built-in ones are valued on the same cards, with built-in bidding afterwards. These
differences add up, on average, to what the style loses over the whole auction.
"""

import functools
from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np

from manille.engine.beliefs.layouts import random_deals
from manille.engine.beliefs.posterior import Deals
from manille.engine.bidding.auctions import MOST_CALLS, stages
from manille.engine.bidding.bidders import Bidder
from manille.engine.bidding.styles import states_of
from manille.engine.play.dealing import Purpose, random_bits, stream
from manille.engine.stats.estimate import Estimate
from manille.engine.stats.racing import added_up
from manille.engine.stats.tally import Tally
from manille.game.auction import DECISIONS, Auction
from manille.game.cards import side_sign
from manille.game.players import DEFAULT_PLAYER
from manille.kernels.arrays import Array
from manille.models.fitted import fitted_models, models_for
from manille.models.registry import table_player
from manille.search.calls import CallPlayOuts
from manille.search.findings import Case
from manille.search.settings import Settings
from manille.search.stakes import points_table
from manille.text.language import say

_DEALS_A_CHUNK = 4096
_COST, _MET, _DIFFERS = range(3)
_KINDS = (*DECISIONS, "all")


class BiddingCost(NamedTuple):
    """What a style of bidding loses against the built-in bidder at one kind of decision, in points a deal."""

    decision: str
    met: int  # how many times the style faced it
    differs: float  # the share of those at which it parts from the built-in bidder
    per_deal: Estimate


class _Table:
    """The table at which a style is tried on one side: who bids and plays there, and what each end is worth."""

    def __init__(self, table: Case, styled: Collection[int], threads: int) -> None:
        question, self.styled = table.question, styled
        models = fitted_models(question.rules, question.standing.score, threads)
        styles = models.styles(question.standing.score)
        self.built_in = styles.bidder(DEFAULT_PLAYER, states_of(question.standing))
        others = styles.bidders(table.players, question.standing)
        self.bidders = [self.built_in if seat in styled else bidder for seat, bidder in enumerate(others)]
        self.player = table_player(models, table.players.with_fast_play())
        self.worth = side_sign(question.seat) * points_table(question, styles.manche)


def bidding_costs(
    by_side: Sequence[Case], tried: Sequence[Bidder], seats: Collection[int], settings: Settings
) -> list[BiddingCost]:
    """What a style loses in these seats. It has a bidder and a table for each side: for declaring, and defending."""
    rules, sides = by_side[0].question.rules, sorted({seat % 2 for seat in seats})
    tables = {
        side: _Table(by_side[side], [seat for seat in seats if seat % 2 == side], settings.threads) for side in sides
    }
    models = models_for(rules, settings.threads)

    def work(chunk: range) -> Tally:
        count, rng = len(chunk), stream(settings.seed, Purpose.ARENA, chunk.start)
        hands, uniforms = random_deals(rng, count, models.pack()), rng.random((MOST_CALLS, count))
        dealt = Deals(hands, np.ones(count), random_bits(rng, count), rng.random(count, np.float32))

        def chances_at(table: _Table, auction: Auction, deals: Array) -> Array:
            bidder = tried[auction.seat % 2] if auction.seat in table.styled else table.bidders[auction.seat]
            return bidder.chances(hands[auction.seat, deals], auction)

        rows = np.zeros((len(_KINDS), _DIFFERS + 1, count))
        for side, table in tables.items():
            for auction, deals, chances in stages(Auction(rules), functools.partial(chances_at, table), uniforms):
                if auction.choices and auction.seat in table.styled:
                    play_outs = CallPlayOuts(auction, table.bidders, table.player)
                    worths = play_outs(dealt.part(deals), auction.choices).values(table.worth)
                    usual = table.built_in.chances(hands[auction.seat, deals], auction)
                    of_kind = rows[DECISIONS.index(auction.decision)]
                    of_kind[_COST, deals] = side_sign(side) * ((usual - chances) * worths).sum(axis=0) / len(sides)
                    of_kind[_MET, deals], of_kind[_DIFFERS, deals] = 1, np.abs(usual - chances).sum(axis=0) / 2
        rows[-1] = rows.sum(axis=0)
        return Tally.of(rows.reshape(-1, count), np.ones(count))

    tally = added_up(say("Playing deals"), work, settings.deals, _DEALS_A_CHUNK, settings.threads)
    if tally.deals < settings.deals:
        raise KeyboardInterrupt
    sums = tally.sums[:-1].reshape(len(_KINDS), -1)
    return [
        BiddingCost(kind, round(met), differs / met, tally.estimate(number * sums.shape[1] + _COST))
        for number, (kind, (_, met, differs)) in enumerate(zip(_KINDS, sums.tolist(), strict=True))
        if met
    ]
