"""Running a table for a player: asking him for cards, and showing him no more than he may see."""

import threading

import numpy as np

from manille.engine.players.fast import LanePlayer
from manille.engine.players.player import CardPlayer, Clairvoyant, Lineup
from manille.engine.table import Table, as_dealt, trick_rules
from manille.game.rules import Rules, total_points
from manille.kernels import play_out
from manille.kernels.arrays import Array
from manille.kernels.network.club import blank_features
from manille.kernels.network.reading import MOST_KINDS
from manille.kernels.play.table import PLAYERS, TURNS
from manille.kernels.simd.lanes import LANES


class _Workspace(threading.local):
    """Scratch arrays for the play-out kernels, one set a thread, small enough to stay in the CPU's cache."""

    def __init__(self) -> None:
        table = Table.bare(Rules(), play_out.RUN)
        self.features = blank_features(play_out.RUN + LANES)
        self.chances = np.empty((PLAYERS, MOST_KINDS + 1, play_out.RUN))
        self.buffers: tuple[Array, Array, Array, Array] = table.hands, table.public, table.blank_cards(), self.features


WORKSPACE = _Workspace()


def next_cards(player: CardPlayer, table: Table) -> Array:
    """The card that he plays in each deal."""
    if not isinstance(player, Lineup):
        return player.line(table, 1)[:, 0] if isinstance(player, Clairvoyant) else player.choose(table.views())
    distinct, cards = list(dict.fromkeys(player.by_seat)), np.empty(table.size, np.uint32)
    on_turn = np.array([distinct.index(each) for each in player.by_seat]).take(table.on_turn)
    for number, each in enumerate(distinct):
        if len(columns := np.flatnonzero(on_turn == number)):
            cards[columns] = next_cards(each, table.copies(columns))
    return cards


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
            player.skills,
            player.network,
            features,
        )
        table.turn = TURNS
    elif isinstance(player, Clairvoyant):
        for cards in player.line(table, TURNS - table.turn).T:
            table.play(cards)
    play_card_by_card(player, table)


def play_card_by_card(player: CardPlayer, table: Table) -> None:
    """Play the table's deals to their end. Unlike `finish`, it records each card."""
    while table.turn < TURNS:
        table.play(next_cards(player, table))


def played_out(
    player: CardPlayer, rules: Rules, hands: Array, contracts: Array | int, namers: Array | int, tie_breaks: Array
) -> Array:
    """The outcome of each deal with him in all four seats; or, for `contracts` [line, deal], of each line."""
    dealt = as_dealt(rules, hands, contracts, namers, tie_breaks)
    outcomes = np.empty((len(dealt.contracts), len(tie_breaks)), np.uint16)
    if isinstance(player, LanePlayer):
        duties, points = trick_rules(rules), total_points(rules)
        play_out.play_deals(dealt, *WORKSPACE.buffers, duties, player.skills, player.network, points, outcomes)
    else:
        for line, named in enumerate(
            zip(dealt.contracts[:, : len(tie_breaks)], dealt.namers[:, : len(tie_breaks)], strict=True)
        ):
            finish(player, table := Table.start(rules, hands, *named, tie_breaks))
            outcomes[line] = table.outcomes()
    return outcomes if np.ndim(contracts) > 1 else outcomes[0]
