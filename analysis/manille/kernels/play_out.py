"""Playing deals to their end, with the same fast player in all four seats."""

from manille.kernels.arrays import Array
from manille.kernels.compiler import helper, kernel, signed, unsigned
from manille.kernels.network.club import pick_cards, take_notes, think
from manille.kernels.play.duties import Laws
from manille.kernels.play.moves import play_cards
from manille.kernels.play.simple_players import choose_novice, choose_random
from manille.kernels.play.table import (
    LAST_TRICK,
    PLAYERS,
    POINTS,
    TRICKS,
    TURNS,
    Dealt,
    read,
    set_table,
)
from manille.kernels.simd.lanes import LANES, store_number

RANDOM, NOVICE, CLUB = range(3)
# Columns that go through the deal together: enough to reuse a page of the network while it is in cache.
RUN = 256


@kernel
def play_out(
    hands: Array,
    public: Array,
    first_turn: int,
    same_view: bool,
    cards: Array,
    laws: Laws,
    player: int,
    network: Array,
    notes: Array,
) -> None:
    """`same_view` says that the first player to move sees the same in every column, so that one thought will do."""
    for start in range(0, len(cards) * LANES, RUN):
        stop = min(start + RUN, len(cards) * LANES)
        for turn in range(first_turn, TURNS):
            own_hands = hands[turn % PLAYERS]
            if turn >= LAST_TRICK:
                play_cards(hands, public, turn, start, stop, own_hands, laws)
                continue
            if player == CLUB:
                all_alike = same_view and turn == first_turn
                columns = LANES if all_alike else stop - start
                take_notes(own_hands, public, turn, start, start + columns, laws, notes)
                think(notes, columns, network)
                pick_cards(notes, public, start, stop, all_alike, cards)
            elif player == NOVICE:
                choose_novice(own_hands, public, turn, start, stop, cards, laws)
            else:
                choose_random(own_hands, public, turn, start, stop, cards, laws)
            play_cards(hands, public, turn, start, stop, cards, laws)


@helper
def _all_equal(values: Array, first: int, count: int) -> bool:
    differences = 0
    for deal in range(first, first + count):
        differences |= values[unsigned(deal)] ^ values[unsigned(first)]
    return differences == 0


@kernel
def play_deals(
    dealt: Dealt,
    hands: Array,
    public: Array,
    cards: Array,
    laws: Laws,
    player: int,
    network: Array,
    notes: Array,
    taken: Array,
) -> None:
    """Fill `taken` with the declarers' points and tricks. One small table serves all deals, and stays in cache."""
    for first in range(0, len(dealt.luck), RUN):
        set_table(dealt, first, hands, public)
        count = min(RUN, len(dealt.luck) - first)
        same_view = (
            _all_equal(dealt.hands[dealt.leader], first, count)
            and _all_equal(dealt.contracts, first, count)
            and _all_equal(dealt.namers, first, count)
        )
        play_out(hands, public, signed(0), same_view, cards[: count // LANES], laws, player, network, notes)
        for column in range(0, count, LANES):
            store_number(taken[0], first + column, read(public, POINTS, column))
            store_number(taken[1], first + column, read(public, TRICKS, column))
