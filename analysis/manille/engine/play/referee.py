"""Running a table for a player: asking him for cards, and showing him no more than he may see."""

from collections.abc import Sequence

import numpy as np

from manille.engine.play.card_players import CardPlayer, Clairvoyant, Lineup
from manille.engine.play.contracts import Contracts
from manille.engine.play.fast_players import LanePlayer
from manille.engine.play.plans import PlanFollower
from manille.engine.play.table import Table, as_dealt, table_at, trick_rules
from manille.game.cards import PACK, Card, bit, numbers_of
from manille.game.history import History
from manille.game.rules import Rules, total_points
from manille.kernels import play_out
from manille.kernels.arrays import Array
from manille.kernels.play.table import TURNS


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


def _policy(rules: Rules, player: LanePlayer) -> play_out.Policy:
    return play_out.Policy(trick_rules(rules), player.skills, player.networks)


def finish(player: CardPlayer, table: Table) -> None:
    """Play the table's deals to their end, with him in all four seats. Only their outcomes can then be read."""
    if isinstance(player, PlanFollower):
        while table.turn <= player.last_turn:
            table.play(next_cards(player, table))
        player = player.usual
    if isinstance(player, LanePlayer):
        play_out.play_out(
            table.hands, table.public, table.turn, TURNS, False, table.blank_cards(), _policy(table.rules, player)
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


def played_out(player: CardPlayer, under: Contracts, hands: Array, tie_breaks: Array) -> Array:
    """Play whole deals with him in all four seats, and return the outcome of each [deal], or of each [line, deal]."""
    outcomes = np.empty((*under.lines, len(tie_breaks)), np.uint16)
    by_line = outcomes if outcomes.ndim > 1 else outcomes[None]
    if isinstance(player, LanePlayer):
        policy, order = _policy(under.rules, player), np.empty(outcomes.size, np.int64)
        play_out.play_deals(as_dealt(under, hands, tie_breaks), policy, total_points(under.rules), order, by_line)
        return outcomes
    for line, *named in zip(by_line, *(np.broadcast_to(each, by_line.shape) for each in under[1:]), strict=True):
        finish(player, table := Table.start(Contracts(under.rules, *named), hands, tie_breaks))
        line[:] = table.outcomes()
    return outcomes


def played_on(
    player: CardPlayer,
    history: History,
    cards: Sequence[Card],
    hands: Array,
    tie_breaks: Array,
    *,
    record: bool = False,
) -> tuple[Array, Array]:
    """The outcome [card, deal] after each of the `cards`.

    With `record`, the second array [card, turn, deal] is the set of all cards played before each turn, or the end.
    """
    rules, size, now = history.auction.rules, len(tie_breaks), len(history.played)
    outcomes = np.empty((len(cards), size), np.uint16)
    gone = np.empty((len(cards) if record else 0, TURNS + 1, size), np.uint32)
    if record:
        gone[:, : now + 1], gone[:, -1] = np.cumsum([0, *map(bit, history.played)])[:, None], PACK
    usual, planned = (player.usual, player.first_cards) if isinstance(player, PlanFollower) else (player, ())
    one_by_one = [card for card in cards if card in planned or not isinstance(usual, LanePlayer)]
    if isinstance(usual, LanePlayer) and len(one_by_one) < len(cards):
        numbers = [play_out.SKIPPED if card in planned else int(card) for card in cards]
        moves = np.array(numbers_of(history.played), np.intp), np.array(numbers, np.intp)
        dealt, policy = as_dealt(Contracts.of(history.auction), hands, tie_breaks), _policy(rules, usual)
        play_out.play_on(dealt, moves, policy, total_points(rules), np.empty(size, np.int64), (outcomes, gone))
    if one_by_one:
        start = table_at(history, hands, tie_breaks)
        for number, card in enumerate(cards):
            if card in one_by_one:
                (table := start.copy()).play(bit(card))
                (play_card_by_card if record else finish)(player, table)
                outcomes[number] = table.outcomes()
                if record:
                    gone[number, 1:] = np.bitwise_or.accumulate(table.played)[:, :size]
    return outcomes, gone
