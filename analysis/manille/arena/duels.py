"""Duplicate deals between two ways of playing the cards."""

import numpy as np

from manille.advice.settings import Settings
from manille.arena.dealing import SelfPlay
from manille.arena.outcomes import Duel
from manille.engine.dealing import Purpose
from manille.engine.runner import added_up
from manille.engine.table import Table
from manille.engine.tally import Tally
from manille.game.players import Seating
from manille.game.rules import Rules
from manille.kernels.arrays import Array
from manille.text.language import say


def _cards_differ(table: Table, other: Table) -> Array:
    return (np.array(table.played) != np.array(other.played)).any(axis=0)[: table.size]  # type: ignore[no-any-return]


def duel(rules: Rules, bidding: str, settings: Settings) -> Duel:
    """South and North's player against West and East's. Each deal is played again with the sides swapped."""
    by_score = bidding == "fitted"
    deals = SelfPlay(rules, settings, Purpose.ARENA, bidding=by_score)
    first, second = settings.players[:2]
    # To split the margin into declaring and defending, the quicker player also meets himself.
    quicker = min(second, first, key=lambda player: deals.player_for(Seating.by_sides(player, player)).cost)
    pairings = (first, second), (second, first), (quicker, quicker)
    players = [deals.player_for(Seating.by_sides(*sides)) for sides in pairings]

    def work(chunk: range) -> Tally:
        batch = deals.batch(chunk)
        tables = [batch.played(player) for player in players]
        ours, theirs, level = (batch.scores(table) if by_score else table.points.astype(float) for table in tables)
        gains = (ours - level, level - theirs) if quicker is second else (level - theirs, ours - level)
        differed = np.mean([_cards_differ(table, tables[-1]) for table in tables[:-1]], axis=0)
        return Tally.of([(ours - theirs) / 2, *gains, differed], np.ones(len(chunk)))

    tally = added_up(say("Playing deals"), work, settings.deals, deals.deals_a_chunk, deals.threads)
    margin, declaring, defending, differed = map(tally.estimate, range(len(tally.sums) - 1))
    unit = "points of score a deal" if by_score else "points won in tricks a deal"
    return Duel(*margin, *declaring, *defending, *differed, tally.deals, tally.deals == settings.deals, bidding, unit)
