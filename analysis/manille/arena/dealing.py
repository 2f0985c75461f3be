"""An endless, numbered run of deals with their auctions, ready to be played."""

import functools
import itertools
import math
from collections.abc import Iterator

from manille.arena.bot_player import BotPlayer
from manille.engine.beliefs.layouts import random_deals
from manille.engine.bidding.auctions import MOST_CALLS
from manille.engine.bidding.whole_deals import DealBatch, auctions_of, carried_packs
from manille.engine.play.card_players import DEALS_A_CHUNK
from manille.engine.play.dealing import Purpose, random_bits, stream
from manille.engine.play.table import Table
from manille.game.deal import DealState, dealt
from manille.game.rules import Rules
from manille.game.standing import Standing
from manille.models.fitted import models_for
from manille.models.registry import table_player
from manille.search.settings import Settings

# Deals that are dealt and bid together, whoever plays them.
BLOCK = DEALS_A_CHUNK // 4
# An unshuffled pack is carried through so many deals, about a long evening's, and then shuffled.
DEALS_A_PACK = 60


class SelfPlay:
    """An endless, numbered run of deals, bid and played by the four players of the `settings`.

    Without `bidding`, the dealer names his longest suit and nobody doubles.
    """

    def __init__(self, rules: Rules, settings: Settings, purpose: Purpose, *, bidding: bool = True) -> None:
        self._rules, self._models = rules, models_for(rules, settings.threads)
        self._stream = functools.partial(stream, settings.seed, purpose)
        self._bidders = self._models.styles().bidders(settings.players, Standing()) if bidding else None
        self._block = functools.lru_cache(maxsize=2)(self._new_block)
        self.player = table_player(self._models, settings.players, lambda bot: BotPlayer(bot, self._models.club()))
        self.deals_a_chunk = math.gcd(BLOCK, self.player.deals_a_chunk)
        # Python gains nothing from threads, and a bot may keep notes.
        self.threads = 1 if any(callable(player.play) for player in settings.players) else settings.threads

    def _new_block(self, number: int) -> DealBatch:
        rng, numbers = self._stream(number), range(number * BLOCK, (number + 1) * BLOCK)
        hands, tie_breaks = random_deals(rng, BLOCK, self._models.pack()), random_bits(rng, BLOCK)
        auctions = auctions_of(self._rules, self._bidders, hands, rng.random((MOST_CALLS, BLOCK)))
        return DealBatch(numbers, hands, tie_breaks, *auctions)

    def batch(self, chunk: range) -> DealBatch:
        """Independent deals, which can be played in more than one way. The chunk must lie within one block."""
        block, some = self._block(chunk.start // BLOCK), slice(chunk.start % BLOCK, chunk.start % BLOCK + len(chunk))
        return DealBatch(chunk, block.hands[:, some], block.tie_breaks[some], block.auctions, block.ends[some])

    def with_the_pack_carried(self, chunk: range) -> Iterator[tuple[DealBatch, Table]]:
        """The chunk's deals from unshuffled packs, bid and played: every pack's first deal, then its second, and so on.

        The chunk must start with a pack's first deal, and lie within one block.
        """
        rng, packs = self._stream(chunk.start // BLOCK), BLOCK // DEALS_A_PACK
        deals = carried_packs(self._rules, self._bidders, self.player, rng, packs, chunk[::DEALS_A_PACK])
        return itertools.islice(deals, min(len(chunk), DEALS_A_PACK))

    def deals(self, chunk: range) -> Iterator[DealState]:
        """Each deal of a `batch`, played to its end."""
        table = (batch := self.batch(chunk)).played(self.player)
        for place, end in enumerate(batch.ends):
            moves = (*batch.auctions[end].calls, *table.cards_played(place))
            yield functools.reduce(DealState.then, moves, dealt(batch.hands[:, place].tolist(), table.rules))
