"""Choosing a seat's own later cards well, so that a card is not blamed for what `club` would do after it.

Deals are played on with every card that the seat might play later. Those in which he has seen the same cards can't be
told apart, so they must share his choice: he gets the card that does best over them all. That is worked out backwards
from his last turn, and is a best response to the other three seats.

Late in a deal every likely layout is played, and the plan is exact. Earlier, a sample plans his next card alone, and
only after a card that seems to cost much. Values never come from that sample, whose luck would flatter them.
"""

from collections.abc import Callable, Collection, Sequence
from functools import partial

import numpy as np

from manille.engine.beliefs.play_belief import PlayBelief
from manille.engine.beliefs.posterior import Deals, EveryLayout
from manille.engine.play.fast_players import LanePlayer
from manille.engine.play.referee import NO_PLAN, branched_out, played_on
from manille.engine.stats.estimate import ROUNDING
from manille.game.cards import PACK_SIZE, SEATS, Card, bit, mask_of
from manille.game.history import History
from manille.game.question import Question
from manille.kernels.arrays import Array
from manille.kernels.branches import Tree
from manille.kernels.play.table import LAST_TRICK
from manille.kernels.play_on import Plan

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


def _best_options(tree: Tree, branches: Array, weights: Array, values: Array, caution: float) -> Array:
    """Pick a card for each course where one of these `branches` beats `club`'s, and return them as the tree's options.

    The `values` of the branches that are picked then replace those of their parents.
    """
    parents = tree.parents.take(branches)
    gains = values.take(branches) - values.take(parents)
    # Most cards change nothing, and sorting them would take most of the time.
    changing = np.flatnonzero(gains)
    branches, parents = branches.take(changing), parents.take(changing)
    gains = gains.take(changing) * weights.take(tree.deals.take(branches))
    options, option_of = np.unique(tree.options.take(branches), return_inverse=True)
    merits = np.bincount(option_of, gains) - caution * np.sqrt(np.bincount(option_of, gains**2))
    gaining = np.flatnonzero(merits > ROUNDING)
    best_first = gaining[np.argsort(-merits[gaining], kind="stable")]
    _, firsts = np.unique(options[best_first] // PACK_SIZE, return_index=True)
    is_picked = np.zeros(len(options), bool)
    is_picked[best_first[firsts]] = True
    replacing = is_picked.take(option_of)
    values[parents[replacing]] = values[branches[replacing]]
    return options[is_picked]


def _plan(
    player: LanePlayer, history: History, cards: Sequence[Card], deals: Deals, worth: Array, *, exact: bool
) -> Plan:
    """Plan the seat's later cards after each of the `cards`: all of them if the deals are `exact`, or else the next."""
    next_trick, trunks = len(history.played) // len(SEATS) + 1, len(cards) * len(deals.weights)
    tricks = range(next_trick, LAST_TRICK // len(SEATS) if exact else next_trick + 1)
    tree = branched_out(player, history, cards, deals.hands, deals.tie_breaks, tricks.stop * len(SEATS))
    values, caution = worth.take(tree.outcomes), 0 if exact else _CAUTION
    unplanned = values[:trunks].copy()
    # The last trick is planned first, so that each earlier choice is valued with the later ones well made.
    by_trick = [
        _best_options(tree, trunks + np.flatnonzero(tree.tricks[trunks:] == trick), deals.weights, values, caution)
        for trick in reversed(tricks)
    ]
    gains = ((values[:trunks] - unplanned).reshape(len(cards), -1) * deals.weights).sum(axis=1) / deals.weights.sum()
    if not (gaining := mask_of(card for card, gain in zip(cards, gains, strict=True) if gain > _LEAST_GAIN)):
        return NO_PLAN
    courses, next_cards = np.divmod(np.concatenate(by_trick[::-1]), PACK_SIZE)
    is_kept = gaining >> courses % PACK_SIZE & 1 > 0
    return Plan(gaining, tricks.stop * len(SEATS), courses[is_kept], next_cards[is_kept])


def _with_equals(question: Question, cards: Sequence[Card], planned: Callable[[Sequence[Card]], Plan]) -> Plan:
    """Plan for the `cards` and, where that gains, for their equals too, which a lesson may be asked to play."""
    plan = planned(cards)
    alike = [Card(card) for card, lowest in question.lowest_equals.items() if bit(lowest) & plan.first_cards]
    return planned(alike) if len(alike) > plan.first_cards.bit_count() else plan


def _likely_layouts(belief: PlayBelief) -> Deals | None:
    """Every layout but the least likely, once for each member of `club`'s ensemble; or None if they are too many."""
    if not (listed := belief.every_layout(_MOST_LISTED)):
        return None
    hands, weights = listed
    shares = (weights / weights.sum(axis=1, keepdims=True)).mean(axis=0)
    lightest_first = np.argsort(shares, kind="stable")
    kept = lightest_first[shares[lightest_first].cumsum() > _SHARE_LEFT_OUT]
    return EveryLayout(hands[:, kept], weights[:, kept], _SEED).first_round()


def plan_of_later_cards(
    question: Question, belief: PlayBelief, player: LanePlayer, worth: Array, suspects: Collection[str] | None
) -> Plan:
    """Plan the later cards of the seat on turn, where they gain on the `player`'s. `worth[outcome]` is in points.

    Before the late tricks, only the `suspects` are checked, or any card if that is None.
    """
    history, cards = question.history, list(dict.fromkeys(question.lowest_equals.values()))
    assert history is not None
    if not 0 < len(history.played) < LAST_TRICK - len(SEATS):
        return NO_PLAN
    if len(history.played) >= _FIRST_LATE_TURN and (layouts := _likely_layouts(belief)):
        return _with_equals(question, cards, partial(_plan, player, history, deals=layouts, worth=worth, exact=True))
    if not (may_check := cards if suspects is None else [question.lowest_equals[card] for card in suspects]):
        return NO_PLAN
    glance = (source := belief.deals(_SEED)).deals(0, _DEALS_FOR_A_GLANCE)
    outcomes, _ = played_on(player, history, cards, glance.hands, glance.tie_breaks)
    means = dict(zip(cards, np.average(worth.take(outcomes), axis=1, weights=glance.weights), strict=True))
    if not (costly := [card for card in may_check if means[card] <= max(means.values()) - LARGE_COST]):
        return NO_PLAN
    deals = source.deals(0, _DEALS_FOR_A_CHECK)
    return _with_equals(question, costly, partial(_plan, player, history, deals=deals, worth=worth, exact=False))
