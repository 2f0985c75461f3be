"""Running a table for a player: asking him for cards, and showing him no more than he may see."""

import itertools
from collections.abc import Sequence

import numpy as np

from manille.engine.play.card_players import CardPlayer, Clairvoyant, Lineup
from manille.engine.play.contracts import Contracts
from manille.engine.play.fast_players import LanePlayer
from manille.engine.play.table import Table, as_dealt, table_at, trick_rules
from manille.game.cards import Card, bit, numbers_of
from manille.game.history import History
from manille.game.rules import Rules, total_points
from manille.kernels import branches, play_on, play_out
from manille.kernels.arrays import Array
from manille.kernels.branches import MOST_BRANCHES, Tree
from manille.kernels.play.table import TURNS, UNPLAYED, InitialDeals
from manille.kernels.play_on import CardDecision, Plan

NO_PLAN = Plan(0, 0, np.zeros(0, np.int64), np.zeros(0, np.int64))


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
    if isinstance(player, LanePlayer):
        play_out.play_out(table.hands, table.public, table.turn, table.blank_cards(), _policy(table.rules, player))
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
        dealt = as_dealt(under, hands, tie_breaks, len(by_line))
        policy, order = _policy(under.rules, player), np.empty(outcomes.size, np.int64)
        play_out.play_deals(dealt, policy, total_points(under.rules), order, by_line)
        return outcomes
    for line, *named in zip(by_line, *(np.broadcast_to(each, by_line.shape) for each in under[1:]), strict=True):
        finish(player, table := Table.start(Contracts(under.rules, *named), hands, tie_breaks))
        line[:] = table.outcomes()
    return outcomes


def all_played_out(player: LanePlayer, batches: Sequence[tuple[Contracts, Array, Array]]) -> list[Array]:
    """Play several batches of deals out in one go, and return each one's outcomes [line, deal].

    A batch is what `played_out` takes: lines of contracts, hands and tie-breaks. All are under the same rules.
    """
    contracts, hands, tie_breaks = zip(*batches, strict=True)
    bounds = list(itertools.accumulate(map(len, tie_breaks), initial=0))
    places = [
        np.s_[: under.lines[0], start:stop] for under, start, stop in zip(contracts, bounds, bounds[1:], strict=False)
    ]
    trumps, namers, endings = np.full((3, *max(under.lines for under in contracts), bounds[-1]), UNPLAYED, np.uint8)
    for under, place in zip(contracts, places, strict=True):
        trumps[place], namers[place], endings[place] = under[1:]
    together = Contracts(contracts[0].rules, trumps, namers, endings)
    outcomes = played_out(player, together, np.concatenate(hands, axis=1), np.concatenate(tie_breaks))
    return [np.ascontiguousarray(outcomes[place]) for place in places]


def _at_position(
    player: LanePlayer, history: History, cards: Sequence[Card], hands: Array, tie_breaks: Array
) -> tuple[InitialDeals, CardDecision, play_out.Policy]:
    """Lay the deals out for a kernel that plays them on from the history, with a line for each of the `cards`."""
    played, choices = np.array(numbers_of(history.played), np.intp), np.array(numbers_of(cards), np.intp)
    dealt = as_dealt(Contracts.of(history.auction), hands, tie_breaks, len(cards))
    return dealt, CardDecision(played, history.on_turn, choices), _policy(history.auction.rules, player)


def played_on(
    player: CardPlayer,
    history: History,
    cards: Sequence[Card],
    hands: Array,
    tie_breaks: Array,
    *,
    plan: Plan = NO_PLAN,
    record: bool = False,
) -> tuple[Array, Array]:
    """Play the deals on after each of the `cards`, and return the outcomes [card, deal].

    Only a `LanePlayer` can follow a `plan`. With `record`, the second array [card, turn, deal] is the set of all cards
    played before each turn, or at the end.
    """
    size, now = len(tie_breaks), len(history.played)
    outcomes = np.empty((len(cards), size), np.uint16)
    gone = np.empty((len(cards) if record else 0, TURNS + 1, size), np.uint32)
    if isinstance(player, LanePlayer):
        if record:
            gone[:, : now + 1] = np.cumsum([0, *map(bit, history.played)])[:, None]
        start, order = _at_position(player, history, cards, hands, tie_breaks), np.empty(outcomes.size, np.int64)
        play_on.play_on(*start, plan, total_points(history.auction.rules), order, (outcomes, gone))
        return outcomes, gone
    before = table_at(history, hands, tie_breaks)
    for number, card in enumerate(cards):
        (table := before.copy()).play(bit(card))
        (play_card_by_card if record else finish)(player, table)
        outcomes[number] = table.outcomes()
        if record:
            gone[number, 0], gone[number, 1:] = 0, np.bitwise_or.accumulate(table.played)[:, :size]
    return outcomes, gone


def branched_out(
    player: LanePlayer, history: History, cards: Sequence[Card], hands: Array, tie_breaks: Array, stop_turn: int
) -> Tree:
    """Play the deals on after each of the `cards`, with every card that the seat might play before `stop_turn`."""
    trunks = len(cards) * len(tie_breaks)
    room = trunks * (1 + MOST_BRANCHES)
    tree = Tree(*(np.empty(room, kind) for kind in (np.uint16, np.int32, np.int32, np.uint8, np.int64)))
    start, points = _at_position(player, history, cards, hands, tie_breaks), total_points(history.auction.rules)
    count = branches.branch_out(*start, stop_turn, points, np.empty(trunks, np.int64), tree)
    return Tree(*(column[:count] for column in tree))
