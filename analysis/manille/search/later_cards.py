"""Choosing a seat's own later cards well, so that a card is not blamed for what `club` would do after it.

Deals are played on with every card that the seat might play later. Those in which he has seen the same cards can't be
told apart, so they must share his choice: he gets the card that does best over them all. That is worked out backwards
from his last turn, and is a best response to the other three seats.

Late in a deal every likely layout is played, and the plan is exact. Earlier, a sample plans his next card alone, and
only after a card that seems to cost much. Values never come from that sample, whose luck would flatter them.
"""

from collections.abc import Callable, Collection, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from manille.engine.arrays import card_bits, each_card
from manille.engine.beliefs.play_belief import PlayBelief
from manille.engine.beliefs.posterior import Deals, EveryLayout
from manille.engine.play.card_players import CardPlayer
from manille.engine.play.dealing import members_of
from manille.engine.play.fast_players import LanePlayer, candidate_cards
from manille.engine.play.plans import Moves, PlanFollower, extended
from manille.engine.play.referee import finish, played_on
from manille.engine.play.table import table_at
from manille.engine.stats.estimate import ROUNDING
from manille.game.cards import PACK_SIZE, SEATS, Card, numbers_of
from manille.game.history import History
from manille.game.question import Question
from manille.kernels.arrays import Array
from manille.kernels.play.table import LAST_TRICK

# From the fifth trick on the search is exact, if the layouts are few enough to list. The least likely are left out.
_FIRST_LATE_TURN, _MOST_LISTED, _SHARE_LEFT_OUT = 4 * len(SEATS), 4200, 0.01
# Earlier, a card is checked if it trails by so many points on the first of the deals.
LARGE_COST, _DEALS_FOR_A_GLANCE, _DEALS_FOR_A_CHECK = 4.0, 1024, 6144
# On a sample, a card replaces `club`'s only if it gains so many standard errors.
_CAUTION = 1.0
# Following a plan is slow, and not worth it for fewer points than these.
_LEAST_GAIN = 0.02
# No user's seed is this large, so a plan's deals are none of an analysis's. All seeds share the plan.
_SEED = 1 << 64


class _Forks(NamedTuple):
    """The cards that the seat could play at one turn, in the deals in which he has a choice: an entry for each."""

    turn: int
    courses: Array  # the cards that he has seen since the decision
    cards: Array
    usual: Array  # the column that goes on with the card that `club` picks
    columns: Array  # the one that goes on with this card


def _planned(forks: _Forks, weights: Array, values: Array, caution: float) -> Moves:
    """Pick a card for each course where one beats `club`'s, and put the `values` of its deals in place of his."""
    options, option_of = np.unique(forks.courses * PACK_SIZE + forks.cards, return_inverse=True)
    gains = weights[forks.usual] * (values[forks.columns] - values[forks.usual])
    merits = np.bincount(option_of, gains) - caution * np.sqrt(np.bincount(option_of, gains**2))
    gaining = np.flatnonzero(merits > ROUNDING)
    best_first = gaining[np.argsort(-merits[gaining], kind="stable")]
    courses, firsts = np.unique(options[best_first] // PACK_SIZE, return_index=True)
    is_picked = np.zeros(len(options), bool)
    is_picked[picked := best_first[firsts]] = True
    values[forks.usual[is_picked[option_of]]] = values[forks.columns[is_picked[option_of]]]
    return Moves(courses, card_bits(options[picked] % PACK_SIZE))


def _plan(
    player: LanePlayer, history: History, cards: Sequence[Card], deals: Deals, worth: Array, *, exact: bool
) -> CardPlayer:
    """Plan the seat's later cards after each of the `cards`: all of them if the deals are `exact`, or else the next."""
    now, origins = len(history.played), np.tile(np.arange(len(deals.weights)), len(cards))
    table, weights = table_at(history, deals.hands[:, origins], deals.tie_breaks[origins]), deals.weights[origins]
    moves, courses = card_bits(np.repeat(numbers_of(cards), len(deals.weights))), np.zeros(len(origins), np.int64)
    forks: list[_Forks] = []
    for turn in range(now + 1, LAST_TRICK if exact else now - now % len(SEATS) + 2 * len(SEATS)):
        table.play(moves)
        moves, courses = player.choose(views := table.views()), extended(courses, moves)
        if turn // len(SEATS) == now // len(SEATS):
            continue
        # Each deal goes on with `club`'s card, and a copy of it with every other card that the seat might play.
        choices = candidate_cards(views)
        usual, numbers = each_card(choices * ((table.on_turn == history.on_turn) & (choices != moves)))
        is_other = card_bits(numbers) != moves[usual]
        columns, parents = np.where(is_other, table.size + is_other.cumsum() - 1, usual), usual[is_other]
        forks.append(_Forks(turn, courses[usual], numbers, usual, columns))
        table = table.with_copies(parents)
        moves = np.append(moves, card_bits(numbers[is_other]))
        courses, weights = np.append(courses, courses[parents]), np.append(weights, weights[parents])
    table.play(moves)
    finish(player, table)
    values = worth.take(table.outcomes())
    unplanned = values[: len(origins)].copy()
    # The last turn is planned first, so that each earlier choice is valued with the later ones well made.
    by_turn = {each.turn: _planned(each, weights, values, 0 if exact else _CAUTION) for each in reversed(forks)}
    gains = np.average((values[: len(origins)] - unplanned).reshape(len(cards), -1), axis=1, weights=deals.weights)
    if not (gaining := [card for card, gain in zip(cards, gains, strict=True) if gain > _LEAST_GAIN]):
        return player
    return PlanFollower(player, now, gaining, {turn: moves for turn, moves in by_turn.items() if len(moves.courses)})


def _with_equals(question: Question, cards: Sequence[Card], plan: Callable[[Sequence[Card]], CardPlayer]) -> CardPlayer:
    """Plan for the `cards` and, where that gains, for their equals too, which a lesson may be asked to play."""
    if not isinstance(player := plan(cards), PlanFollower):
        return player
    alike = [Card(card) for card, lowest in question.lowest_equals.items() if lowest in player.first_cards]
    return plan(alike) if len(alike) > len(player.first_cards) else player


def _likely_layouts(belief: PlayBelief) -> Deals | None:
    """Every layout but the least likely, once for each member of `club`'s ensemble; or None if they are too many."""
    if not (listed := belief.every_layout(_MOST_LISTED)):
        return None
    hands, weights = listed
    shares = (weights / weights.sum(axis=1, keepdims=True)).mean(axis=0)
    lightest_first = np.argsort(shares, kind="stable")
    kept = lightest_first[shares[lightest_first].cumsum() > _SHARE_LEFT_OUT]
    return EveryLayout(hands[:, kept], weights[:, kept], _SEED).first_round()


def with_later_cards_planned(
    question: Question, belief: PlayBelief, player: LanePlayer, worth: Array, suspects: Collection[str] | None
) -> CardPlayer:
    """The table's `player`, with a plan for the later cards of the seat on turn. `worth[outcome]` is in points.

    Before the late tricks, only the `suspects` are checked, or any card if that is None.
    """
    history, cards = question.history, list(dict.fromkeys(question.lowest_equals.values()))
    assert history is not None
    if not 0 < len(history.played) < LAST_TRICK - len(SEATS):
        return player
    if len(history.played) >= _FIRST_LATE_TURN and (layouts := _likely_layouts(belief)):
        return _with_equals(question, cards, partial(_plan, player, history, deals=layouts, worth=worth, exact=True))
    if not (may_check := cards if suspects is None else [question.lowest_equals[card] for card in suspects]):
        return player
    glance = (source := belief.deals(_SEED)).deals(0, _DEALS_FOR_A_GLANCE)
    outcomes, _ = played_on(player, history, cards, glance.hands, glance.tie_breaks)
    means = dict(zip(cards, np.average(worth.take(outcomes), axis=1, weights=glance.weights), strict=True))
    if not (costly := [card for card in may_check if means[card] <= max(means.values()) - LARGE_COST]):
        return player
    deals = source.deals(0, _DEALS_FOR_A_CHECK)
    by_member = deals.part(np.argsort(members_of(deals.tie_breaks).astype(np.uint8), kind="stable"))
    return _with_equals(question, costly, partial(_plan, player, history, deals=by_member, worth=worth, exact=False))
