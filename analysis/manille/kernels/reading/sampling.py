"""Drawing weighted layouts seat by seat, a batch at a time.

The first seat is the one whose moves say most. His hands come straight from his table or, where there is none, are
dealt at random, weighed and thinned. For each of them the other cards are split a few times, and one split is picked
by its likelihood; the layout's weight takes the mean of them all. No step biases an estimate.

Each of `club`'s members reads the cards in his own way. So a batch is drawn by each in turn, and then they are mixed.
"""

from typing import NamedTuple

import numpy as np

from manille.kernels.arrays import Array
from manille.kernels.compiler import helper, kernel, routine, signed, unsigned
from manille.kernels.hashing import random_key, random_share
from manille.kernels.play.dealing import pack_odds
from manille.kernels.play.table import MEMBERS, PLAYERS, tie_breaks_for
from manille.kernels.reading.hand_tables import HandTables, likelihood_of
from manille.kernels.reading.likelihood import Reading, weigh_hands
from manille.kernels.reading.subsets import RUN, OpenCards, fill_at_random, last_hand, left_over, ways_to_fill
from manille.kernels.simd.emit import stack_array
from manille.kernels.simd.lanes import where

# The first seat's hands in one member's batch, when they are dealt at random and when they come from his table.
_AT_RANDOM, _FROM_A_TABLE = RUN, 96
MOST_A_BATCH = MEMBERS * _AT_RANDOM
# Anything from two to four does about as well.
_SPLITS_A_HAND = 3
# Thinning leaves about the effective number of layouts over this share, but never raises a weight past so many means.
_THRESHOLD_SHARE, _MOST_MEANS = 0.5, 16
# Each step of a batch has its own stream of random numbers.
_FIRST_HANDS, _BY_CALLS, _BY_CARDS, _SPLITS, _PICKS, _BY_ALL, _TIE_BREAKS, _MIXING = range(8)

_hands_buffer, _weights_buffer = stack_array(_AT_RANDOM, np.uint32), stack_array(_AT_RANDOM, float)
_run_buffer, _run_weights_buffer = stack_array(RUN, np.uint32), stack_array(RUN, float)
_layout_buffer = stack_array(PLAYERS, np.int64)
# Hands [seat, layout], weights and tie-breaks.
_Layouts = tuple[Array, Array, Array]


class SamplingPlan(NamedTuple):
    """All that it takes to draw layouts for one decision of the play. The seats are dealt in the order of `cards`."""

    reading: Reading
    cards: OpenCards
    tables: HandTables  # or empty ones
    pack: Array  # the factors of an unshuffled one; or empty
    scales: Array  # [member]: multiplies the weights of his layouts


class _Batch(NamedTuple):
    """Layouts in the making: the hands of the first two seats, which tell the third, and their weights."""

    firsts: Array
    seconds: Array
    weights: Array
    member: int  # who reads them


@routine
def _weigh(
    plan: SamplingPlan, member: int, seat: int, by_calls: bool, by_cards: bool, hands: Array, weights: Array
) -> None:
    """Multiply the weights by the likelihood of a seat's `hands`: from his table, or else by his calls or cards."""
    if len(plan.tables.hands):
        for place in range(len(hands)):
            weights[place] *= likelihood_of(plan.tables, plan.cards, member, seat, signed(hands[place]))
    else:
        weigh_hands(plan.reading, member, seat, by_calls, by_cards, hands, weights)


@helper
def _thin(batch: _Batch, count: int, key: int) -> int:
    """Drop light layouts by chance, raise those that stay to a threshold (rejection control), and return the count."""
    firsts, seconds, weights, _ = batch
    total = squares = 0.0
    for place in range(count):
        total, squares = total + weights[place], squares + weights[place] * weights[place]
    if total == 0:
        return 0
    threshold, kept = min(_THRESHOLD_SHARE * squares / total, _MOST_MEANS * total / count), 0
    for place in range(count):
        weight, to = weights[place], unsigned(kept)
        firsts[to], seconds[to], weights[to] = firsts[place], seconds[place], max(weight, threshold)
        kept += random_share(key, place) * threshold < weight
    return kept


@helper
def _firsts_from_table(plan: SamplingPlan, batch: _Batch, key: int) -> int:
    """Start a batch with hands drawn from the first seat's table, and return how many."""
    seat, tables, cumulative = plan.cards.seats[0], plan.tables, plan.tables.cumulative[batch.member]
    start, stop, own_key = tables.starts[seat], tables.starts[seat + 1], random_key(key, _FIRST_HANDS)
    for place in range(_FROM_A_TABLE):
        batch.weights[place], batch.seconds[place] = random_share(own_key, place) * cumulative[stop - 1], start
    # Binary searches in step with each other, so that the processor overlaps their loads.
    size = stop - start
    while size > 1:
        half = size >> 1
        for place in range(_FROM_A_TABLE):
            is_later = cumulative[unsigned(batch.seconds[place] + half - 1)] <= batch.weights[place]
            batch.seconds[place] += where(is_later, half, 0)
        size -= half
    for place in range(_FROM_A_TABLE):
        batch.firsts[place], batch.weights[place] = tables.hands[batch.seconds[place]], 1
    return _FROM_A_TABLE


@helper
def _firsts_at_random(plan: SamplingPlan, batch: _Batch, key: int) -> int:
    """Start a batch with random hands for the first seat, weighed and thinned, and return how many are left."""
    (seat, second, third), cards, free = plan.cards.seats, plan.cards, _run_buffer()
    count = _AT_RANDOM
    for place in range(count):
        batch.firsts[place], free[place] = cards.held[seat], cards.free[seat]
    fill_at_random(batch.firsts, free, random_key(key, _FIRST_HANDS))
    for place in range(count):
        batch.weights[place] = ways_to_fill(*left_over(cards, signed(batch.firsts[place]), second, third))
    # The calls are quicker to weigh, so they thin the hands first.
    for step in (_BY_CALLS, _BY_CARDS):
        _weigh(plan, batch.member, seat, step == _BY_CALLS, step == _BY_CARDS, batch.firsts[:count], batch.weights)
        count = _thin(batch, count, random_key(key, step))
    return count


@helper
def _try_splits(plan: SamplingPlan, member: int, firsts: Array, key: int, seconds: Array, weights: Array) -> None:
    """For each of the `firsts`, split the other cards a few times: fill `seconds`, and `weights` with their fit."""
    (seat, second, third), cards, shared, thirds = plan.cards.seats, plan.cards, _run_buffer(), _run_buffer()
    count = len(firsts) * _SPLITS_A_HAND
    for place in range(len(firsts)):
        held, free = left_over(cards, signed(firsts[place]), second, third)
        last = last_hand(cards, third, signed(firsts[place]))
        for split in range(place * _SPLITS_A_HAND, (place + 1) * _SPLITS_A_HAND):
            seconds[unsigned(split)], shared[unsigned(split)], thirds[unsigned(split)] = held, free, last
    fill_at_random(seconds[:count], shared, key)
    for split in range(count):
        thirds[split] &= ~seconds[split]
        weights[split] = 1
    for each, hands in ((second, seconds), (third, thirds)):
        _weigh(plan, member, each, True, True, hands[:count], weights)
    if len(plan.pack):
        layout = _layout_buffer()
        for each in range(PLAYERS):
            layout[each] = cards.held[each]
        for split in range(count):
            layout[seat], layout[second], layout[third] = firsts[split // _SPLITS_A_HAND], seconds[split], thirds[split]
            weights[split] *= pack_odds(plan.pack, layout)


@helper
def _pick_splits(plan: SamplingPlan, batch: _Batch, count: int, key: int) -> None:
    """Give each layout of the batch a second hand, picked by its likelihood from a few random splits."""
    seconds, weights, picks_key = _run_buffer(), _run_weights_buffer(), random_key(key, _PICKS)
    for first in range(0, count, RUN // _SPLITS_A_HAND):
        firsts = batch.firsts[first : min(first + RUN // _SPLITS_A_HAND, count)]
        _try_splits(plan, batch.member, firsts, random_key(random_key(key, _SPLITS), first), seconds, weights)
        for place in range(len(firsts)):
            start, total = place * _SPLITS_A_HAND, 0.0
            for split in range(start, start + _SPLITS_A_HAND):
                total += weights[unsigned(split)]
                weights[unsigned(split)] = total
            spot, picked = random_share(picks_key, first + place) * total, start
            for split in range(start, start + _SPLITS_A_HAND - 1):
                picked += weights[unsigned(split)] <= spot
            batch.seconds[unsigned(first + place)] = seconds[unsigned(picked)]
            batch.weights[unsigned(first + place)] *= total


@helper
def _add_batch(plan: SamplingPlan, batch: _Batch, key: int, layouts: _Layouts, drawn: int) -> int:
    """Draw one member's batch into the `layouts` after those `drawn` so far, and return their new count."""
    (hands, weights, tie_breaks), (first, second, third) = layouts, plan.cards.seats
    count = _firsts_from_table(plan, batch, key) if len(plan.tables.hands) else _firsts_at_random(plan, batch, key)
    _pick_splits(plan, batch, count, key)
    for place in range(_thin(batch, count, random_key(key, _BY_ALL))):
        one, other, to = signed(batch.firsts[place]), signed(batch.seconds[place]), unsigned(drawn)
        for seat in range(PLAYERS):
            hands[seat, to] = plan.cards.held[seat]
        hands[first, to], hands[second, to] = one, other
        hands[third, to] = last_hand(plan.cards, third, one | other)
        weights[to] = batch.weights[place] * plan.scales[batch.member]
        tie_breaks[to] = tie_breaks_for(batch.member, random_key(random_key(key, _TIE_BREAKS), place))
        drawn += 1
    return drawn


@helper
def _shuffle(layouts: _Layouts, start: int, stop: int, key: int) -> None:
    hands, weights, tie_breaks = layouts
    for one in range(start + 1, stop):
        other = start + int(random_share(key, one - start) * (one - start + 1))
        for seat in range(PLAYERS):
            hands[seat, one], hands[seat, other] = hands[seat, other], hands[seat, one]
        weights[one], weights[other] = weights[other], weights[one]
        tie_breaks[one], tie_breaks[other] = tie_breaks[other], tie_breaks[one]


@kernel
def draw_batches(
    plan: SamplingPlan, key: int, block: int, batches: int, wanted: int, layouts: _Layouts
) -> tuple[int, int]:
    """Draw batches of a block, after its first `batches`, until there are `wanted` layouts. Returns both new counts.

    The `layouts` need room for one batch more.
    """
    firsts, seconds, weights, drawn = _hands_buffer(), _hands_buffer(), _weights_buffer(), 0
    while drawn < wanted:
        own, start = random_key(random_key(key, block), batches), drawn
        for member in range(MEMBERS):
            drawn = _add_batch(
                plan, _Batch(firsts, seconds, weights, member), random_key(own, -2 - member), layouts, drawn
            )
        # A run may stop anywhere in a batch, and must have met all members alike by then.
        _shuffle(layouts, start, drawn, random_key(own, _MIXING))
        batches += 1
    return batches, drawn
