"""Playing deals to their end, with the same fast player in all four seats."""

from manille.kernels.arrays import Array
from manille.kernels.compiler import kernel, signed
from manille.kernels.network.club import pick_cards, take_notes, think
from manille.kernels.play.duties import Laws
from manille.kernels.play.moves import play_cards
from manille.kernels.play.simple_players import choose_novice, choose_random
from manille.kernels.play.table import (
    LAST_TRICK,
    PLAYERS,
    TURNS,
    Dealt,
    read_outcomes,
    set_table,
)
from manille.kernels.simd.bits import all_equal
from manille.kernels.simd.lanes import LANES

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


@kernel
def play_deals(
    dealt: Dealt,
    hands: Array,
    public: Array,
    cards: Array,
    notes: Array,
    laws: Laws,
    player: int,
    network: Array,
    most_points: int,
    outcomes: Array,
) -> None:
    """Fill `outcomes[line, deal]`. One small table serves all deals, and stays in cache."""
    for line in range(len(outcomes)):
        for first in range(0, len(dealt.luck), RUN):
            set_table(dealt, line, first, hands, public)
            last = min(first + RUN, len(dealt.luck))
            same_view = (
                all_equal(dealt.hands[dealt.leader, first:last])
                and all_equal(dealt.contracts[line, first:last])
                and all_equal(dealt.namers[line, first:last])
            )
            play_out(
                hands, public, signed(0), same_view, cards[: (last - first) // LANES], laws, player, network, notes
            )
            read_outcomes(public, most_points, outcomes[line, first:last])
