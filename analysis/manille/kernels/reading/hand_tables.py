"""Every hand that each hidden seat may hold, with its likelihood as each of `club`'s members reads it."""

from typing import NamedTuple

from manille.kernels.arrays import Array
from manille.kernels.compiler import helper, kernel, signed, unsigned
from manille.kernels.play.table import MEMBERS, member_of
from manille.kernels.reading.calls import weigh_calls
from manille.kernels.reading.cards import MOST_KINDS, weigh_cards
from manille.kernels.reading.likelihood import Reading, over_kinds, share_among_kinds
from manille.kernels.reading.subsets import (
    OpenCards,
    fill_numbering,
    last_hand,
    left_over,
    lowest_cards,
    missing,
    next_subset,
    number_of,
    ways_to_fill,
)

HIDDEN = 3
# A seat's sums over all layouts, as the last member reads them: of 1, of his likelihood, and of its square.
LAYOUTS, TOTAL, SQUARES, SUMS = range(4)


class HandTables(NamedTuple):
    """For each hidden seat, all the hands that he may have been dealt, in numerical order, and how well each fits."""

    starts: tuple[int, ...]  # a seat's hands lie from `starts[seat]` up to the next start
    hands: Array
    chances: Array  # [member, kind, hand]: the prior of that kind times the chance of his moves
    likelihoods: Array  # [member, hand]: their sum over the kinds
    cumulative: Array  # [member, hand]: a seat's running sum of each likelihood times the layouts that have that hand
    numberings: Array  # [seat]: finds a hand
    sums: Array  # [seat, column]


@helper
def _place_of(tables: HandTables, cards: OpenCards, seat: int, hand: int) -> int:
    return unsigned(tables.starts[seat] + number_of(hand & cards.free[seat], tables.numberings[seat]))


@helper
def likelihood_of(tables: HandTables, cards: OpenCards, member: int, seat: int, hand: int) -> float:
    return float(tables.likelihoods[member, _place_of(tables, cards, seat, hand)])


@helper
def _list_hands(cards: OpenCards, seat: int, hands: Array) -> None:
    held, free = cards.held[seat], cards.free[seat]
    subset = lowest_cards(free, missing(held))
    for place in range(len(hands)):
        hands[place] = held | subset
        subset = next_subset(subset, free)


@helper
def _carry_hands(cards: OpenCards, seat: int, earlier: HandTables, tables: HandTables) -> None:
    """Copy a seat's hands that are still possible from the `earlier` tables, with their chances so far."""
    held, settled, place = cards.held[seat], ~cards.free[seat], tables.starts[seat]
    for old in range(earlier.starts[seat], earlier.starts[seat + 1]):
        if earlier.hands[unsigned(old)] & settled == held:
            tables.hands[place] = earlier.hands[old]
            for member in range(MEMBERS):
                for kind in range(MOST_KINDS):
                    tables.chances[member, kind, place] = earlier.chances[member, kind, old]
            place += 1


@helper
def _add_up(cards: OpenCards, seat: int, second: int, third: int, tables: HandTables) -> None:
    """Fill in the likelihoods of a seat's hands, their running sum, and his sums over all layouts."""
    start, stop, ways = tables.starts[seat], tables.starts[seat + 1], tables.cumulative[-1]
    # The last member's row holds the numbers of layouts until its own turn comes.
    for place in range(start, stop):
        ways[unsigned(place)] = ways_to_fill(*left_over(cards, signed(tables.hands[unsigned(place)]), second, third))
    for member in range(MEMBERS):
        total = layouts = squares = 0.0
        for each in range(start, stop):
            place, count = unsigned(each), ways[unsigned(each)]
            tables.likelihoods[member, place] = likelihood = float(over_kinds(tables.chances[member], place))
            total += count * likelihood
            tables.cumulative[member, place] = total
            layouts, squares = layouts + count, squares + count * likelihood * likelihood
        tables.sums[seat, LAYOUTS], tables.sums[seat, TOTAL], tables.sums[seat, SQUARES] = layouts, total, squares


@kernel
def tabulate(reading: Reading, cards: OpenCards, earlier: HandTables, turns_read: int, tables: HandTables) -> None:
    """List and weigh each hidden seat's hands. If the `earlier` tables have read some turns, it goes on from there."""
    for place in range(HIDDEN):
        seat = cards.seats[place]
        start, stop = tables.starts[seat], tables.starts[seat + 1]
        if turns_read:
            _carry_hands(cards, seat, earlier, tables)
        else:
            _list_hands(cards, seat, tables.hands[start:stop])
            weigh_calls(reading.calls, seat, tables.hands[start:stop], tables.chances[0, 0, start:stop])
            share_among_kinds(reading, seat, tables.chances, start, stop)
        weigh_cards(
            reading.cards, reading.cards.networks, seat, turns_read, tables.hands, tables.chances, (start, stop)
        )
        _add_up(cards, seat, cards.seats[(place + 1) % HIDDEN], cards.seats[(place + 2) % HIDDEN], tables)
        fill_numbering(cards.free[seat], tables.numberings[seat])


@kernel
def list_layouts(tables: HandTables, cards: OpenCards, hands: Array, weights: Array) -> None:
    """Fill the hidden `hands[seat, layout]` with every layout, and `weights[member, layout]` with its likelihood."""
    (first, second, third), layout = cards.seats, 0
    for place in range(tables.starts[first], tables.starts[first + 1]):
        hand = signed(tables.hands[place])
        held, shared = left_over(cards, hand, second, third)
        subset = lowest_cards(shared, missing(held))
        for _ in range(ways_to_fill(held, shared)):
            other, last = held | subset, last_hand(cards, third, hand | held | subset)
            hands[first, layout], hands[second, layout], hands[third, layout] = hand, other, last
            seconds, thirds = _place_of(tables, cards, second, other), _place_of(tables, cards, third, last)
            for member in range(MEMBERS):
                own = tables.likelihoods[member]
                weights[member, layout] = float(own[place]) * own[seconds] * own[thirds]
            subset, layout = next_subset(subset, shared), layout + 1


@kernel
def weigh_kinds(tables: HandTables, cards: OpenCards, deals: tuple[Array, Array, Array], posterior: Array) -> None:
    """Share each deal's weight out in `posterior[seat, kind]`. The `deals` are hands, weights and tie-breaks."""
    hands, weights, tie_breaks = deals
    for seat in cards.seats:
        for deal in range(len(weights)):
            member, place = member_of(tie_breaks[deal]), _place_of(tables, cards, seat, signed(hands[seat, deal]))
            share = weights[deal] / tables.likelihoods[member, place]
            for kind in range(MOST_KINDS):
                posterior[seat, kind] += share * tables.chances[member, kind, place]
