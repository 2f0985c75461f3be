"""How long a slow play model will take."""

import time

import numpy as np

from manille.engine.arrays import suit_strengths
from manille.engine.play.card_players import CardPlayer
from manille.engine.play.contracts import Contracts
from manille.engine.play.dealing import Purpose, random_bits, shuffled, stream
from manille.engine.play.fast_players import NOVICE
from manille.engine.play.referee import finish, next_cards
from manille.engine.play.table import Table
from manille.game.cards import SOUTH
from manille.game.rules import Rules
from manille.kernels.play.table import LAST_TRICK, PLAYERS

_TIMED_SECONDS, _MOST_TIMED = 1.0, 100


def seconds_a_play_out(rules: Rules, player: CardPlayer, first_turn: int) -> float:
    """How long a player takes over one deal from the given turn on, timed on random deals."""
    rng = stream(0, Purpose.MEASUREMENT)

    def timed(turn: int) -> float:
        hands = shuffled(rng, 1)
        table = Table.start(
            Contracts(rules, int(suit_strengths(hands[SOUTH]).argmax()), SOUTH), hands, random_bits(rng, 1)
        )
        while table.turn < turn:
            table.play(next_cards(NOVICE, table))
        start = time.perf_counter()
        finish(player, table)
        return time.perf_counter() - start

    # The last tricks cost nothing but the compiling, which is no part of the estimate.
    timed(LAST_TRICK - 2 * PLAYERS)
    times = [timed(first_turn)]
    while sum(times) < _TIMED_SECONDS and len(times) < _MOST_TIMED:
        times.append(timed(first_turn))
    return float(np.mean(times))
