"""Whole manches and matches between two pairs of players."""

from dataclasses import dataclass

import numpy as np

from manille.arena.outcomes import MatchRecord
from manille.engine.beliefs.layouts import random_deals
from manille.engine.bidding.auctions import MOST_CALLS, final_auctions
from manille.engine.bidding.manche import results
from manille.engine.play.contracts import Contracts
from manille.engine.play.dealing import Purpose, random_bits, stream
from manille.engine.play.referee import played_out
from manille.engine.stats.racing import added_up
from manille.engine.stats.tally import Tally
from manille.engine.watch import stop_if_asked
from manille.game.auction import Auction
from manille.game.players import Player, Seating
from manille.game.rules import Rules
from manille.kernels.arrays import Array
from manille.models.fitted import Models, fitted_models
from manille.models.registry import table_player
from manille.search.settings import Settings
from manille.text.language import say

_PAIRS_A_CHUNK = 8192


@dataclass(frozen=True)
class Contest:
    """Plays many whole matches at once between two sides, each of which is a pair of one player."""

    models: Models
    sides: tuple[Player, Player]

    def _results(self, hands: Array, tie_breaks: Array, uniforms: Array, dealing: Array, states: Array) -> Array:
        """Bid and play one deal at each table, at which the side `dealing` sits South and North."""
        rules, outcomes = self.models.rules, np.empty(len(dealing), np.intp)

        def chances_at(auction: Auction, deals: Array) -> Array:
            chances = np.empty((len(auction.choices), len(deals)), np.float32)
            for side, player in enumerate(self.sides):
                calling = dealing[deals] ^ auction.seat % 2 == side
                bidder = self.models.styles(score=(0, 0)).bidder(player, states[:, deals[calling]])
                chances[:, calling] = bidder.chances(hands[auction.seat, deals[calling]], auction)
            return chances

        auctions, ends = final_auctions(Auction(rules), chances_at, uniforms)
        for side in np.unique(dealing).tolist():
            mover, some = table_player(self.models, Seating.by_sides(*self.sides, side)), dealing == side
            outcomes[some] = played_out(
                mover, Contracts.of_each(auctions, ends[some]), hands[:, some], tie_breaks[some]
            )
        return results(rules).of_outcome[outcomes, Contracts.of_each(auctions, ends).doublings]

    def winners(self, points: Array, dealing: Array, cards: Array, manches: int, rng: np.random.Generator) -> Array:
        """The side that first takes `manches` at each table, from `points[side, table]` with the side `dealing`.

        Tables with the same number in `cards` get the same deals.
        """
        rules, count = self.models.rules, int(cards.max()) + 1
        points, dealing = points.copy(), dealing.copy()
        won, carried = np.zeros_like(points), np.zeros_like(dealing)
        while len(tables := np.flatnonzero(won.max(axis=0) < manches)):
            stop_if_asked()
            same, dealers = cards[tables], dealing[tables]
            deal = (
                random_deals(rng, count, self.models.pack())[:, same],
                random_bits(rng, count)[same],
                rng.random((MOST_CALLS, count))[:, same],
            )
            states = np.array([points[dealers, tables], points[1 - dealers, tables], carried[tables]])
            result = self._results(*deal, dealers, states)
            scores = results(rules).scores[result] << carried[tables]
            points[dealers ^ (scores < 0), tables] += np.abs(scores)
            carried[tables], dealing[tables] = results(rules).carries[result], 1 - dealers
            home = points >= rules.target
            won += home
            points[:, home.any(axis=0)] = 0
        return won.argmax(axis=0)  # type: ignore[no-any-return]


def play_pairs(rules: Rules, settings: Settings) -> MatchRecord:
    """Play `settings.deals` pairs of matches. Both matches of a pair get the same cards, with the sides swapped."""
    first, second = settings.players[:2]
    contest = Contest(fitted_models(rules, (0, 0), settings.threads), (first, second))

    def work(pairs: range) -> Tally:
        dealing, cards = np.divmod(np.arange(2 * len(pairs)), len(pairs))
        rng = stream(settings.seed, Purpose.ARENA, pairs.start)
        winners = contest.winners(np.zeros((2, len(cards)), int), dealing, cards, rules.manches, rng)
        return Tally.of((winners == 0).reshape(2, -1).mean(axis=0)[None], np.ones(len(pairs)))

    tally = added_up(say("Playing matches"), work, settings.deals, _PAIRS_A_CHUNK, settings.threads)
    # Only against himself is a player sure to split every pair.
    won, error = tally.estimate(0) if first == second else tally.share(0)
    return MatchRecord(won, min(error, max(won, 1 - won)), 2 * tally.deals, tally.deals == settings.deals)
