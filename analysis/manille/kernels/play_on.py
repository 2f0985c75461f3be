"""Playing deals on from a position, after each card that the seat on turn might play. A line is one of those cards."""

from typing import NamedTuple

import numpy as np

from manille.game.cards import PACK_SIZE, SUIT_SIZE
from manille.kernels.arrays import Array
from manille.kernels.compiler import helper, kernel, routine, signed, unsigned
from manille.kernels.network.features import CHOICES, GROUP_BYTES, load_feature
from manille.kernels.play import table as rows
from manille.kernels.play.moves import play_cards, play_in_all
from manille.kernels.play.suits import whole_suits
from manille.kernels.play.table import (
    LAST_TRICK,
    PLAYERS,
    PUBLIC_PLANES,
    TURNS,
    InitialDeals,
    cards_at,
    line_and_deal,
    put_cards,
    read,
    read_one,
    set_table,
)
from manille.kernels.play_out import (
    RUN,
    Policy,
    cards_buffer,
    choose_cards,
    claim_if_late,
    features_buffer,
    hands_buffer,
    play_out,
    public_buffer,
    put_outcomes,
    sorted_by_network,
)
from manille.kernels.simd.bits import larger, lowest_bit_number, smaller
from manille.kernels.simd.emit import stack_array
from manille.kernels.simd.lanes import (
    LANES,
    PLANES,
    Lanes,
    any_suit,
    byte_counts,
    equal_bytes,
    lanes_with,
    load_number,
    shifted_down,
    single_bit,
    store_number,
    store_words,
    suit_numbers,
    where,
)

# A course is the cards played since the position, as a number: a digit for each card, the first lowest, and then a 1.
DIGIT_BITS = (PACK_SIZE - 1).bit_length()
_RANK_BITS = (SUIT_SIZE - 1).bit_length()
# The planes of the public state that depend on the cards played, and not on a deal's auction or tie-breaks.
_PLAYED_PLANES = np.array([*range(rows.LEADER, rows.NUMBERS), *range(rows.GONE, PUBLIC_PLANES)])

position_buffer, _one_hands_buffer = stack_array((1, PUBLIC_PLANES, LANES)), stack_array((PLAYERS, 1, PLANES, LANES))
_one_cards_buffer, _numbers_buffer = stack_array((1, PLANES, LANES)), stack_array(LANES)
_digits_buffer, _words_buffer = stack_array(RUN, np.int64), stack_array(LANES, np.uint32)


class CardDecision(NamedTuple):
    """The cards played so far, and the seat on turn with the cards that he might play."""

    played: Array
    seat: int
    choices: Array  # [line]


class Plan(NamedTuple):
    """The cards that the seat on turn is to play later in place of the policy's, after some courses of the play.

    It is made for his known hand and looked up by the cards on the table, so it sees nothing hidden.
    """

    first_cards: int  # a bit for each card that starts one of the courses
    stop_turn: int  # no card is planned from here on
    courses: Array  # ascending
    cards: Array  # for each course


@routine
def find_public(dealt: InitialDeals, decision: CardDecision, order: Array, policy: Policy, public: Array) -> None:
    """Fill one group's `public` with the state after the cards played. It is the same in every deal."""
    hands, cards = _one_hands_buffer(), _one_cards_buffer()
    set_table(dealt, order[:1], hands, public)
    for turn in range(len(decision.played)):
        play_in_all(hands, public, turn, decision.played[turn], cards, policy.rules)


@routine
def set_position(
    dealt: InitialDeals, decision: CardDecision, now: Array, play_outs: Array, hands: Array, public: Array, cards: Array
) -> None:
    """Fill the table with these play-outs as they stand `now`, and `cards` with the card that starts each."""
    numbers, (words, contracts, namers, endings, tie_breaks, _) = _numbers_buffer(), dealt
    from_the_leader = InitialDeals(words, contracts, namers, endings, tie_breaks, read_one(now, rows.LEADER, 0))
    set_table(from_the_leader, play_outs, hands, public)
    for column in range(0, len(play_outs), LANES):
        for plane in _PLAYED_PLANES:
            store_number(public[column // LANES], plane * LANES, load_number(now, plane * LANES))
        for place in range(PLAYERS):
            put_cards(hands[place], column, cards_at(hands[place], column) & ~read(now, rows.GONE, 0))
        for lane in range(LANES):
            line, _ = line_and_deal(play_outs[unsigned(smaller(column + lane, len(play_outs) - 1))])
            numbers[lane] = decision.choices[line]
        number = load_number(numbers, 0)
        suit = shifted_down(number, _RANK_BITS) & PLANES - 1
        put_cards(cards, column, equal_bytes(suit_numbers(), suit) & single_bit(number))


@helper
def note_cards(cards: Array, width: int, step: int, digits: Array) -> None:
    """Add each column's card to its `digits`, which have `step` cards so far."""
    numbers = _numbers_buffer()
    for column in range(0, width, LANES):
        card, own = cards_at(cards, column), digits[column : column + LANES]
        suit, rank = any_suit(whole_suits(card) & suit_numbers()), byte_counts(any_suit(card) - 1) & SUIT_SIZE - 1
        store_number(numbers, 0, suit << _RANK_BITS | rank)
        for lane in range(LANES):
            own[lane] = (own[lane] if step else 0) | signed(numbers[lane]) << step * DIGIT_BITS


@helper
def course_of(digits: int, steps: int) -> int:
    """Close the `digits` of so many cards with a 1, so that courses of different lengths never share a number."""
    return digits | 1 << steps * DIGIT_BITS


@helper
def other_candidates(features: Array, at: int, public: Array, column: int, turn: int, seat: int, cards: Array) -> Lanes:
    """The cards that the seat might play in place of those in `cards`, in the lanes of a group where he is on turn."""
    is_on_turn = (read(public, rows.LEADER, column) + turn) & PLAYERS - 1 == seat
    return where(is_on_turn, load_feature(features, at, CHOICES) & ~cards_at(cards, column), 0)


@helper
def put_card(cards: Array, column: int, card: int) -> None:
    """Make this the card of one column."""
    for suit in range(PLANES):
        cards[unsigned(column // LANES), suit, unsigned(column % LANES)] = 1 << card >> suit * SUIT_SIZE


@helper
def _planned_card(plan: Plan, course: int) -> int:
    """The card that is planned after a course, or -1. It is a binary search without branches."""
    first, size = 0, len(plan.courses)
    while size > 1:
        half = size >> 1
        first += where(plan.courses[unsigned(first + half)] <= course, half, 0)
        size -= half
    return where(plan.courses[unsigned(first)] == course, plan.cards[unsigned(first)], -1)  # type: ignore[no-any-return]


@helper
def _follow_plan(
    plan: Plan, decision: CardDecision, turn: int, features: Array, public: Array, digits: Array, cards: Array
) -> None:
    """Put the plan's card in place of the one in `cards`, in each column whose course has one."""
    for group in range(len(cards)):
        lanes = lanes_with(
            other_candidates(features, group * GROUP_BYTES, public, group * LANES, turn, decision.seat, cards)
        )
        while lanes:
            column = group * LANES + lowest_bit_number(lanes)
            lanes &= lanes - 1
            card = _planned_card(plan, course_of(digits[unsigned(column)], turn - len(decision.played)))
            if card >= 0:
                put_card(cards, column, card)


@helper
def _starts_a_plan(plan: Plan, decision: CardDecision, play_outs: Array) -> bool:
    """Whether any of these play-outs starts with a card after which the plan has something to say."""
    if not plan.first_cards:
        return False
    first_cards = 0
    for number in play_outs:
        first_cards |= 1 << decision.choices[line_and_deal(number)[0]]
    return first_cards & plan.first_cards != 0


@helper
def _record_gone(public: Array, play_outs: Array, turn: int, gone: Array) -> None:
    """Copy each play-out's set of the cards played before this turn into `gone[line, turn, deal]`."""
    words = _words_buffer()
    for column in range(0, len(play_outs), LANES):
        store_words(words, 0, read(public, rows.GONE, column))
        for lane in range(smaller(LANES, len(play_outs) - column)):
            line, deal = line_and_deal(play_outs[unsigned(column + lane)])
            gone[line, unsigned(turn), deal] = words[lane]


@kernel
def play_on(
    dealt: InitialDeals,
    decision: CardDecision,
    policy: Policy,
    plan: Plan,
    most_points: int,
    order: Array,
    found: tuple[Array, Array],
) -> None:
    """Play each deal from the decision to its end, after each of its choices. `order` is scratch space.

    What is `found` are `outcomes[line, deal]` and, unless that array is empty, `gone[line, turn, deal]`: the cards
    played before each turn that follows the choice.
    """
    (outcomes, gone), now, before = found, len(decision.played), position_buffer()
    hands, public, features, digits = hands_buffer(), public_buffer(), features_buffer(), _digits_buffer()
    room, count = cards_buffer(), sorted_by_network(dealt, order)
    find_public(dealt, decision, order, policy, before)
    for first in range(0, count, RUN):
        some = order[first : smaller(first + RUN, count)]
        cards = room[: -(-len(some) // LANES)]
        width, planned = len(cards) * LANES, plan.stop_turn if _starts_a_plan(plan, decision, some) else 0
        set_position(dealt, decision, before, some, hands, public, cards)
        # The cards before this turn are needed for the plan or the record, so they are played one by one.
        watched = TURNS if len(gone) else larger(planned, now + 1)
        for turn in range(now, watched):
            if turn >= LAST_TRICK:
                cards = hands[turn % PLAYERS, : len(cards)]
            elif turn > now:
                if not len(gone):
                    claim_if_late(hands, public, turn, 0, width, policy)
                choose_cards(hands[turn % PLAYERS], public, turn, 0, width, policy, features, cards)
            if now < turn < planned:
                _follow_plan(plan, decision, turn, features, public, digits, cards)
            if turn + 1 < planned:
                note_cards(cards, width, turn - now, digits)
            play_cards(hands, public, turn, 0, width, cards, policy.rules)
            if len(gone):
                _record_gone(public, some, turn + 1, gone)
        play_out(hands, public, watched, cards, policy)
        put_outcomes(public, most_points, some, outcomes)
