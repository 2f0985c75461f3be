"""Duplicate deals between two ways of playing the cards."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np

from manille.arena.dealing import SelfPlay
from manille.arena.outcomes import Duel
from manille.engine.play.dealing import Purpose
from manille.engine.play.table import Table
from manille.engine.play.whole_deals import DealBatch
from manille.engine.runner import added_up, all_results
from manille.engine.stats.tally import Tally
from manille.game.cards import SEATS
from manille.game.play_models import is_fast
from manille.game.players import DEFAULT_SEATING, Seating
from manille.game.rules import Rules
from manille.kernels.arrays import Array
from manille.search.settings import MAX_SAMPLE, Settings
from manille.storage.rules_file import rules_line
from manille.text.language import say
from manille.text.numbers import whole_number

if TYPE_CHECKING:
    import pandas as pd

_COLUMNS = [*SEATS, "after", "margin", "played_first", "played_second", "rules"]
# Of one chunk of deals: the cards [deal, turn] with the first player declaring and with the second, and his margins.
_Played = tuple[Array, Array, Array]


def _cards_differ(table: Table, other: Table) -> Array:
    return (np.array(table.played) != np.array(other.played)).any(axis=0)[: table.size]  # type: ignore[no-any-return]


def _points(batch: DealBatch, table: Table, bidding: str) -> Array:
    return batch.scores(table) if bidding == "fitted" else table.points.astype(float)


def _played(batch: DealBatch, tables: Sequence[Table], bidding: str) -> _Played:
    ours, theirs = (_points(batch, table, bidding) for table in tables)
    return tables[0].card_numbers(), tables[1].card_numbers(), (ours - theirs) / 2


def _swapped(players: Seating) -> Seating:
    return Seating.by_sides(players.west, players.south)


@dataclass(frozen=True)
class DuelDeals:
    """What it takes to list a duel's deals. Fast models play theirs again; a bot's or a slow model's cards are kept."""

    rules: Rules
    bidding: str
    settings: Settings
    cards: dict[range, _Played]

    def frame(self, count: int) -> "pd.DataFrame":
        # These take longer to import than many a duel takes to play.
        import pyarrow as pa

        from manille.arena.columns import auction_column, hand_columns, played_column

        whole_number("deals", count, 1, MAX_SAMPLE)
        deals = SelfPlay(self.rules, self.settings, Purpose.ARENA, bidding=self.bidding == "fitted")
        players = deals.player, deals.player_for(_swapped(self.settings.players))
        step = len(min(self.cards, key=lambda chunk: chunk.start)) if self.cards else deals.deals_a_chunk

        def rows(start: int) -> Any:
            batch = deals.batch(chunk := range(start, min(start + step, count)))
            *cards, margins = self.cards.get(chunk) or _played(batch, list(map(batch.played, players)), self.bidding)
            columns = [*hand_columns(batch), auction_column(batch), margins, *map(played_column, cards)]
            return pa.record_batch([*columns, pa.repeat(rules_line(self.rules), len(chunk))], names=_COLUMNS)

        parts = all_results(say("Playing deals"), rows, range(0, count, step), self.settings.threads)
        return pa.Table.from_batches(parts).to_pandas()  # type: ignore[no-any-return]


def duel(rules: Rules, bidding: str, settings: Settings) -> Duel:
    """South and North's player against West and East's. Each deal is played again with the sides swapped."""
    deals = SelfPlay(rules, settings, Purpose.ARENA, bidding=bidding == "fitted")
    first, second = settings.players[:2]
    # To split the margin into declaring and defending, the quicker player also meets himself.
    quicker = min(second, first, key=lambda player: deals.player_for(Seating.by_sides(player, player)).cost)
    players = deals.player, *map(deals.player_for, (_swapped(settings.players), Seating.by_sides(quicker, quicker)))
    # A bot may not play the same cards twice, and a slow model takes too long. Neither gets through many deals.
    can_replay = all(isinstance(player.play, str) and is_fast(player.play) for player in (first, second))
    kept = DuelDeals(rules, bidding, settings if can_replay else replace(settings, players=DEFAULT_SEATING), {})

    def work(chunk: range) -> Tally:
        batch = deals.batch(chunk)
        tables = [batch.played(player) for player in players]
        if not can_replay:
            kept.cards[chunk] = _played(batch, tables[:2], bidding)
        ours, theirs, level = (_points(batch, table, bidding) for table in tables)
        gains = (ours - level, level - theirs) if quicker is second else (level - theirs, ours - level)
        differed = np.mean([_cards_differ(table, tables[-1]) for table in tables[:-1]], axis=0)
        return Tally.of([(ours - theirs) / 2, *gains, differed], np.ones(len(chunk)))

    tally = added_up(say("Playing deals"), work, settings.deals, deals.deals_a_chunk, deals.threads)
    margin, declaring, defending, differed = tally.estimates(range(len(tally.sums) - 1))
    unit = "points of score a deal" if bidding == "fitted" else "points won in tricks a deal"
    complete, list_deals = tally.deals == settings.deals, partial(kept.frame, tally.deals)
    return Duel(*margin, *declaring, *defending, *differed, tally.deals, complete, bidding, unit, list_deals)
