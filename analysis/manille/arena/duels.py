"""Duplicate deals between two ways of playing the cards."""

import numpy as np

from manille.advice.settings import Settings
from manille.arena.dealing import Dealing, chunks
from manille.arena.outcomes import Duel
from manille.engine.players.player import CardPlayer
from manille.engine.runner import added_up
from manille.engine.table import Table
from manille.engine.tally import Tally
from manille.engine.watch import Report
from manille.kernels.arrays import Array


def _departs(table: Table, other: Table) -> Array:
    return (np.array(table.played) != np.array(other.played)).any(axis=0)[: table.size]  # type: ignore[no-any-return]


def duel(
    dealing: Dealing, first: CardPlayer, second: CardPlayer, by_score: bool, settings: Settings, report: Report
) -> Duel:
    """Each deal is played twice with the sides swapped. To split the margin, the quicker player also meets himself."""
    quicker = min(second, first, key=lambda player: player.cost)

    def work(chunk: range) -> Tally:
        deals = dealing.deals(chunk)
        tables = [deals.played(*sides) for sides in ((first, second), (second, first), (quicker, quicker))]
        ours, theirs, level = (deals.scores(table) if by_score else table.points.astype(float) for table in tables)
        gains = (ours - level, level - theirs) if quicker is second else (level - theirs, ours - level)
        differed = np.mean([_departs(table, tables[-1]) for table in tables[:-1]], axis=0)
        return Tally.of([(ours - theirs) / 2, *gains, differed], np.ones(len(chunk)))

    pieces = chunks(settings.deals, first, second)
    tally, complete = added_up(work, pieces, settings.threads, lambda tally: tally.deals / settings.deals, report)
    margin, declaring, defending, differed = map(tally.estimate, range(len(tally.sums) - 1))
    return Duel(*margin, *declaring, *defending, *differed, tally.deals, complete)
