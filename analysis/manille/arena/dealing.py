"""An endless, numbered run of deals with their auctions, ready to be played."""

import functools
import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from manille.engine.arrays import suit_strengths
from manille.engine.auctions import MOST_CALLS, stages
from manille.engine.bidders import Bidders
from manille.engine.dealing import Purpose, random_bits, shuffled, stream
from manille.engine.players.player import DEALS_A_CHUNK, CardPlayer
from manille.engine.referee import play_between
from manille.engine.scoring import score_table
from manille.engine.table import DealContext, Table
from manille.game.auction import Auction, opening
from manille.game.cards import SOUTH, SUITS, cards_in
from manille.game.deal import DealState, dealt
from manille.game.rules import Rules
from manille.kernels.arrays import Array

# Deals that are shuffled and bid together, whoever plays them.
BLOCK = DEALS_A_CHUNK // 4


class DealBatch(NamedTuple):
    """Some deals, and how their auctions ended."""

    numbers: range
    hands: Array
    tie_breaks: Array
    auctions: Sequence[Auction]
    ends: Array  # each deal's place in `auctions`

    def of_auction(self, name: str) -> Array:
        """For each deal, an attribute of its auction."""
        return np.array([getattr(auction, name) for auction in self.auctions]).take(self.ends)

    def played(self, declarers: CardPlayer, defenders: CardPlayer) -> Table:
        contracts, namers = self.of_auction("contract"), self.of_auction("namer")
        table = Table.start(self.auctions[0].rules, self.hands, contracts, namers, self.tie_breaks)
        if declarers.uses_context or defenders.uses_context:
            ends = zip(self.numbers, self.ends.tolist(), strict=True)
            table.contexts = [DealContext(self.auctions[end], number=number + 1) for number, end in ends]
        play_between(declarers, defenders, table)
        return table

    def states(self, declarers: CardPlayer, defenders: CardPlayer) -> Iterator[DealState]:
        """Each deal, played to its end."""
        table = self.played(declarers, defenders)
        for place, end in enumerate(self.ends):
            moves = (*self.auctions[end].calls, *(next(cards_in(cards[place])) for cards in table.played))
            yield functools.reduce(DealState.then, moves, dealt(self.hands[:, place].tolist(), table.rules))

    def scores(self, table: Table) -> Array:
        """The declarers', once the deals are played."""
        return score_table(table.rules)[table.outcomes(), self.of_auction("doublings")]


class Dealing:
    """Without `bidders`, the dealer names his longest suit and nobody doubles."""

    def __init__(self, rules: Rules, bidders: Bidders | None, seed: int, purpose: Purpose) -> None:
        self._start, self._bidders, self._stream = opening(rules), bidders, functools.partial(stream, seed, purpose)
        self._block = functools.lru_cache(maxsize=2)(self._new_block)

    def _new_block(self, number: int) -> DealBatch:
        rng, numbers, bidders = self._stream(number), range(number * BLOCK, (number + 1) * BLOCK), self._bidders
        hands, tie_breaks = shuffled(rng, BLOCK), random_bits(rng, BLOCK)
        if bidders is None:
            auctions = [self._start.then(suit).finished() for suit in SUITS]
            return DealBatch(numbers, hands, tie_breaks, auctions, suit_strengths(hands[SOUTH]).argmax(axis=1))

        def chances_at(auction: Auction, deals: Array) -> Array:
            return bidders[auction.seat].chances(hands[auction.seat, deals], auction)

        auctions, ends = [], np.empty(BLOCK, np.intp)
        for auction, deals, _ in stages(self._start, chances_at, rng.random((MOST_CALLS, BLOCK))):
            if not auction.choices:
                ends[deals] = len(auctions)
                auctions.append(auction)
        return DealBatch(numbers, hands, tie_breaks, auctions, ends)

    def deals(self, chunk: range) -> DealBatch:
        """A chunk lies within one block."""
        block, some = self._block(chunk.start // BLOCK), slice(chunk.start % BLOCK, chunk.start % BLOCK + len(chunk))
        return DealBatch(chunk, block.hands[:, some], block.tie_breaks[some], block.auctions, block.ends[some])


def chunks(deals: int, *players: CardPlayer) -> Iterator[range]:
    step = math.gcd(BLOCK, *(player.deals_a_chunk for player in players))
    return (range(start, min(start + step, deals)) for start in range(0, deals, step))
