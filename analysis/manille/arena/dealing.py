"""An endless, numbered run of deals with their auctions, ready to be played."""

import functools
import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from manille.advice.running import models_for
from manille.advice.settings import Settings
from manille.arena.bot_player import BotPlayer
from manille.engine.arrays import suit_strengths
from manille.engine.auctions import MOST_CALLS, stages
from manille.engine.dealing import Purpose, random_bits, shuffled, stream
from manille.engine.players.player import DEALS_A_CHUNK, CardPlayer
from manille.engine.referee import play_card_by_card
from manille.engine.scoring import score_table
from manille.engine.table import DealContext, Table
from manille.game.auction import Auction, opening
from manille.game.cards import SOUTH, SUITS
from manille.game.deal import DealState, dealt
from manille.game.rules import Rules
from manille.game.standing import Standing
from manille.kernels.arrays import Array

# Deals that are shuffled and bid together, whoever plays them.
BLOCK = DEALS_A_CHUNK // 4


class DealBatch(NamedTuple):
    """A batch of shuffled deals whose auctions are over, ready for the cards to be played."""

    numbers: range
    hands: Array
    tie_breaks: Array
    auctions: Sequence[Auction]
    ends: Array  # each deal's place in `auctions`

    def of_auction(self, name: str) -> Array:
        """For each deal, an attribute of its auction."""
        return np.array([getattr(auction, name) for auction in self.auctions]).take(self.ends)

    def played(self, players: Sequence[CardPlayer]) -> Table:
        """With a player for each seat."""
        contracts, namers = self.of_auction("contract"), self.of_auction("namer")
        table = Table.start(self.auctions[0].rules, self.hands, contracts, namers, self.tie_breaks)
        if any(player.uses_context for player in players):
            ends = zip(self.numbers, self.ends.tolist(), strict=True)
            table.contexts = [DealContext(self.auctions[end], number=number + 1) for number, end in ends]
        play_card_by_card(players, table)
        return table

    def scores(self, table: Table) -> Array:
        """The declarers', once the deals are played."""
        return score_table(table.rules)[table.outcomes(), self.of_auction("doublings")]


class SelfPlay:
    """An endless, numbered run of shuffled deals, bid and played by the four players of the `settings`.

    Without `bidding`, the dealer names his longest suit and nobody doubles.
    """

    def __init__(self, rules: Rules, settings: Settings, purpose: Purpose, *, bidding: bool = True) -> None:
        models, plays = models_for(rules, settings.threads), [player.play for player in settings.players]
        self._start, self._stream = opening(rules), functools.partial(stream, settings.seed, purpose)
        self._bidders = models.styles().bidders(settings.players, Standing()) if bidding else None
        self._block = functools.lru_cache(maxsize=2)(self._new_block)
        # Seats that play alike share one player, who then moves for all of them at once.
        made = [models.player(play) if isinstance(play, str) else BotPlayer(play, models.club()) for play in plays]
        self.card_players = [made[plays.index(play)] for play in plays]
        self.deals_a_chunk = math.gcd(BLOCK, *(player.deals_a_chunk for player in made))
        # Python gains nothing from threads, and a bot may keep notes.
        self.threads = 1 if any(map(callable, plays)) else settings.threads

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

    def batch(self, chunk: range) -> DealBatch:
        """The chunk must lie within one block."""
        block, some = self._block(chunk.start // BLOCK), slice(chunk.start % BLOCK, chunk.start % BLOCK + len(chunk))
        return DealBatch(chunk, block.hands[:, some], block.tie_breaks[some], block.auctions, block.ends[some])

    def deals(self, chunk: range) -> Iterator[DealState]:
        """Each deal of a chunk, played to its end."""
        table = (batch := self.batch(chunk)).played(self.card_players)
        for place, end in enumerate(batch.ends):
            moves = (*batch.auctions[end].calls, *table.cards_played(place))
            yield functools.reduce(DealState.then, moves, dealt(batch.hands[:, place].tolist(), table.rules))
