"""Duplicate matches between two ways of playing the cards."""

import functools
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from manille.advice.settings import Settings
from manille.engine.arrays import suit_strengths
from manille.engine.dealing import Purpose, random_bits, shuffled, stream
from manille.engine.estimate import Estimate
from manille.engine.players.player import DEALS_A_CHUNK, Player
from manille.engine.referee import finish, play_between
from manille.engine.runner import added_up
from manille.engine.table import Table
from manille.engine.tally import Tally
from manille.game.cards import SOUTH
from manille.game.rules import Rules
from manille.kernels.arrays import Array

# Deals that are shuffled together, whoever plays them.
_BLOCK = DEALS_A_CHUNK


@dataclass(frozen=True)
class Duel:
    """What the first player gains over the second, in points a deal. The margin is the mean of the other two."""

    margin: Estimate
    declaring: Estimate
    defending: Estimate
    deals: int
    complete: bool


def declarers_points(rules: Rules, declarers: Player, defenders: Player, hands: Array, luck: Array) -> Array:
    """The dealer names his longest suit, and nobody doubles."""
    table = Table.start(rules, hands, suit_strengths(hands[SOUTH]).argmax(axis=1), SOUTH, luck)
    if declarers is defenders:
        finish(declarers, table)
    play_between(declarers, defenders, table)
    return table.points.astype(float)


def duel(rules: Rules, first: Player, second: Player, settings: Settings, report: Callable[[float], None]) -> Duel:
    """Each deal is played twice with the sides swapped. To split the margin, the quicker player also meets himself."""
    chunk = min(first.deals_a_chunk, second.deals_a_chunk)
    quicker = min(second, first, key=lambda player: player.cost)

    @functools.lru_cache(maxsize=2)
    def block(number: int) -> tuple[Array, Array]:
        rng = stream(settings.seed, Purpose.ARENA, number)
        return shuffled(rng, _BLOCK), random_bits(rng, _BLOCK)

    def work(start: int) -> Tally:
        hands, luck = block(start // _BLOCK)
        some = slice(start % _BLOCK, start % _BLOCK + min(chunk, settings.deals - start))
        play = functools.partial(declarers_points, rules, hands=hands[:, some], luck=luck[some])
        ours, theirs, level = play(first, second), play(second, first), play(quicker, quicker)
        gains = (ours - level, level - theirs) if quicker is second else (level - theirs, ours - level)
        return Tally.of(np.array([(ours - theirs) / 2, *gains]), np.ones(len(ours)))

    def share_done(tally: Tally) -> float:
        return tally.deals / settings.deals

    tally, complete = added_up(work, range(0, settings.deals, chunk), settings.threads, share_done, report)
    return Duel(tally.estimate(0), tally.estimate(1), tally.estimate(2), tally.deals, complete)
