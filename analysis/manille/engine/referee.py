"""Running a table for a player: asking him for cards, and showing him no more than he may see."""

import threading
from collections.abc import Sequence

import numpy as np

from manille.engine.players.fast import LanePlayer
from manille.engine.players.player import CardPlayer, Clairvoyant
from manille.engine.table import Table, as_dealt, trick_rules
from manille.game.rules import Rules, total_points
from manille.kernels import play_out
from manille.kernels.arrays import Array
from manille.kernels.network.club import blank_features
from manille.kernels.play.table import TURNS
from manille.kernels.simd.lanes import LANES


class _Workspace(threading.local):
    """Scratch arrays for the play-out kernels, one set a thread, small enough to stay in the CPU's cache."""

    def __init__(self) -> None:
        table = Table.bare(Rules(), play_out.RUN)
        self.features = blank_features(play_out.RUN + LANES)
        self.buffers: tuple[Array, Array, Array, Array] = table.hands, table.public, table.blank_cards(), self.features


WORKSPACE = _Workspace()


def next_cards(player: CardPlayer, table: Table) -> Array:
    """The card that he plays in each deal."""
    return player.line(table, 1)[:, 0] if isinstance(player, Clairvoyant) else player.choose(table.views())


def finish(player: CardPlayer, table: Table) -> None:
    """Play the table's deals to their end, with him in all four seats."""
    if isinstance(player, LanePlayer):
        features, cards = WORKSPACE.features, table.blank_cards()
        play_out.play_out(
            table.hands,
            table.public,
            table.turn,
            play_out.VARIED,
            cards,
            table.trick_rules,
            player.kind,
            player.network,
            features,
        )
        table.turn = TURNS
    elif isinstance(player, Clairvoyant):
        for cards in player.line(table, TURNS - table.turn).T:
            table.play(cards)
    while table.turn < TURNS:
        table.play(next_cards(player, table))


def play_card_by_card(players: Sequence[CardPlayer], table: Table) -> None:
    """Play the table's deals to their end, with a player for each seat. Unlike `finish`, it records each card."""
    distinct = list(dict.fromkeys(players))
    of_seat = np.array([distinct.index(player) for player in players])
    while table.turn < TURNS:
        if len(distinct) == 1:
            table.play(next_cards(players[0], table))
            continue
        cards, on_turn = np.empty(table.size, np.uint32), of_seat.take(table.on_turn)
        for number, player in enumerate(distinct):
            if len(columns := np.flatnonzero(on_turn == number)):
                cards[columns] = next_cards(player, table.copies(columns))
        table.play(cards)


def played_out(
    player: CardPlayer, rules: Rules, hands: Array, contracts: Array | int, namers: Array | int, tie_breaks: Array
) -> Array:
    """The outcome of each deal with him in all four seats; or, for `contracts` [line, deal], of each line."""
    dealt = as_dealt(rules, hands, contracts, namers, tie_breaks)
    outcomes = np.empty((len(dealt.contracts), len(tie_breaks)), np.uint16)
    if isinstance(player, LanePlayer):
        duties, points = trick_rules(rules), total_points(rules)
        play_out.play_deals(dealt, *WORKSPACE.buffers, duties, player.kind, player.network, points, outcomes)
    else:
        for line, named in enumerate(
            zip(dealt.contracts[:, : len(tie_breaks)], dealt.namers[:, : len(tie_breaks)], strict=True)
        ):
            finish(player, table := Table.start(rules, hands, *named, tie_breaks))
            outcomes[line] = table.outcomes()
    return outcomes if np.ndim(contracts) > 1 else outcomes[0]
