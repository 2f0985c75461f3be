"""Duplicate deals between two players, each of whom sits in both seats of a side."""

from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from manille.arena.dealing import SelfPlay
from manille.arena.outcomes import Duel
from manille.engine.bidding.whole_deals import DealBatch
from manille.engine.play.dealing import Purpose
from manille.engine.runner import all_results
from manille.engine.stats.racing import added_up
from manille.engine.stats.tally import Tally
from manille.game.cards import SEATS
from manille.game.play_models import is_fast
from manille.game.players import Player, Seating, bidding_of
from manille.game.rules import Rules
from manille.kernels.arrays import Array
from manille.search.settings import MAX_SAMPLE, Settings
from manille.storage.rules_file import rules_line
from manille.text.language import say
from manille.text.numbers import whole_number

if TYPE_CHECKING:
    import pandas as pd


class _Played(NamedTuple):
    """A chunk of deals as it was bid and played at one table."""

    batch: DealBatch
    cards: Array  # [deal, turn]
    points: Array  # the declarers' score or, without bidding, their points in tricks


class _Tables:
    """Tables that are dealt the same cards. Each is given as its declarer and its defender."""

    def __init__(self, rules: Rules, bidding: str, settings: Settings, *pairs: tuple[Player, Player]) -> None:
        self._is_bid, self.bid_alike = bidding == "fitted", len(set(map(bidding_of, settings.players))) == 1
        seatings = (replace(settings, players=Seating.by_sides(*pair)) for pair in pairs)
        self.runs = [SelfPlay(rules, each, Purpose.ARENA, bidding=self._is_bid) for each in seatings]

    def played(self, chunk: range) -> list[_Played]:
        found = []
        for run in self.runs:
            table = (batch := (self.runs[0] if self.bid_alike else run).batch(chunk)).played(run.player)
            points = batch.scores(table) if self._is_bid else table.points.astype(float)
            found.append(_Played(batch, table.card_numbers(), points))
        return found


def _frame(rules: Rules, bidding: str, settings: Settings, kept: dict[int, list[_Played]]) -> "pd.DataFrame":
    """A duel's table, from the chunks that were `kept` by their first deal, or else by playing its deals again."""
    # These take longer to import than many a duel takes to play.
    import pyarrow as pa

    from manille.arena.columns import auction_column, hand_columns, played_column

    count, (first, second) = whole_number("deals", settings.deals, 1, MAX_SAMPLE), settings.players[:2]
    tables = _Tables(rules, bidding, settings, (first, second), (second, first))
    step = len(kept[0][0].cards) if kept else tables.runs[0].deals_a_chunk

    def rows(start: int) -> Any:
        ours, theirs = kept.get(start) or tables.played(range(start, min(start + step, count)))
        return pa.record_batch(
            dict(zip(SEATS, hand_columns(ours.batch), strict=True))
            | {"after": auction_column(ours.batch)}
            | ({} if tables.bid_alike else {"after_second": auction_column(theirs.batch)})
            | {"margin": (ours.points - theirs.points) / 2}
            | {"played_first": played_column(ours.cards), "played_second": played_column(theirs.cards)}
            | {"rules": pa.repeat(rules_line(rules), len(ours.cards))}
        )

    parts = all_results(say("Playing deals"), rows, range(0, count, step), settings.threads)
    return pa.Table.from_batches(parts).to_pandas()  # type: ignore[no-any-return]


def duel(rules: Rules, bidding: str, settings: Settings) -> Duel:
    """Set South and North's player against West and East's. Each deal is played again with the sides swapped."""
    first, second = settings.players[:2]
    tables = _Tables(rules, bidding, settings, (first, second), (second, first), (second, second), (first, first))
    # To split the margin into declaring and defending, the quicker player also meets himself.
    second_is_quicker = tables.runs[2].player.cost <= tables.runs[3].player.cost
    del tables.runs[3 if second_is_quicker else 2]
    # A bot may not play the same cards twice, and a slow model takes too long. Neither gets through many deals.
    can_replay = all(isinstance(player.play, str) and is_fast(player.play) for player in (first, second))
    kept = {}

    def work(chunk: range) -> Tally:
        played = tables.played(chunk)
        if not can_replay:
            kept[chunk.start] = played[:2]
        ours, theirs, level = (each.points for each in played)
        gains = (ours - level, level - theirs) if second_is_quicker else (level - theirs, ours - level)
        differed = np.mean([(each.cards != played[-1].cards).any(axis=1) for each in played[:-1]], axis=0)
        return Tally.of([(ours - theirs) / 2, *gains, differed], np.ones(len(chunk)))

    tally = added_up(say("Playing deals"), work, settings.deals, tables.runs[0].deals_a_chunk, tables.runs[0].threads)
    margin, declaring, defending, differed = tally.estimates(range(len(tally.sums) - 1))
    unit = "points of score a deal" if bidding == "fitted" else "points won in tricks a deal"
    # Without its card players, a duel that kept its cards can be pickled even if a bot cannot.
    players = settings.players if can_replay else Seating(*map(bidding_of, settings.players))
    listed = replace(settings, players=players, deals=tally.deals)
    complete, list_deals = tally.deals == settings.deals, partial(_frame, rules, bidding, listed, kept)
    return Duel(*margin, *declaring, *defending, *differed, tally.deals, complete, bidding, unit, list_deals)
