"""How the auction goes at a table, and what each way brings the declarers."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from manille.engine.beliefs.layouts import random_deals
from manille.engine.bidding.auctions import MOST_CALLS
from manille.engine.bidding.whole_deals import auctions_of
from manille.engine.play.card_players import DEALS_A_CHUNK
from manille.engine.play.contracts import Contracts
from manille.engine.play.dealing import Purpose, random_bits, stream
from manille.engine.play.referee import played_out
from manille.engine.play.scoring import score_table
from manille.engine.runner import all_results
from manille.engine.stats.estimate import MIN_DEALS, Estimate
from manille.engine.stats.tally import Tally, mean_of
from manille.game.auction import Auction, opening
from manille.game.cards import SUITS
from manille.kernels.arrays import Array
from manille.models.fitted import fitted_models
from manille.models.registry import table_player
from manille.search.findings import Case
from manille.search.settings import Settings
from manille.text.language import say

ANY_SUIT = "suit"


class Ending(NamedTuple):
    """One way that the auction can go, whichever suit is named."""

    auction: Auction  # with the first suit for any
    share: Estimate
    value: Estimate | None  # the declarers' mean score; None if too few deals came to it

    @property
    def calls(self) -> str:
        return str(self.auction).replace(SUITS[0], ANY_SUIT)


def _finished(auction: Auction) -> Iterator[Auction]:
    """Every way that the auction can go on to its end, with the first suit for any."""
    if not auction.choices:
        yield auction
    for call in auction.choices:
        yield from () if call in SUITS[1:] else _finished(auction.then(call))


def endings_at(table: Case, settings: Settings) -> list[Ending]:
    """Let the players of a table bid and play so many deals, and sum those up by their auction, the commonest first."""
    rules, standing = table.question.rules, table.question.standing
    models, every = fitted_models(rules, standing.score, settings.threads), list(_finished(opening(rules)))
    bidders = models.styles(standing.score).bidders(table.players, standing)
    player = table_player(models, table.players.with_fast_play())
    places = {auction.calls: place for place, auction in enumerate(every)}

    def work(start: int) -> Array:
        count, rng = min(DEALS_A_CHUNK, settings.deals - start), stream(settings.seed, Purpose.SELF_PLAY, start)
        hands = random_deals(rng, count, models.pack())
        auctions, ends = auctions_of(rules, bidders, hands, rng.random((MOST_CALLS, count)))
        under = Contracts.of_each(auctions, ends)
        scores = score_table(rules)[played_out(player, under, hands, random_bits(rng, count)), under.doublings]
        kinds = [places[tuple(SUITS[0] if call in SUITS else call for call in each.calls)] for each in auctions]
        return np.array([np.take(kinds, ends), scores], np.int16)

    starts = range(0, settings.deals, DEALS_A_CHUNK)
    kinds, scores = np.hstack(all_results(say("Playing deals"), work, starts, settings.threads))
    endings = []
    for place, auction in enumerate(every):
        share, own = Tally.of([kinds == place], np.ones(len(kinds))).share(0), scores[kinds == place]
        endings.append(Ending(auction, share, mean_of(own) if len(own) >= MIN_DEALS else None))
    return sorted(endings, key=lambda ending: -ending.share.value)
