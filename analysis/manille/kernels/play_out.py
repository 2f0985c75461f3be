"""Playing deals to their end, with the same fast player in all four seats."""

from manille.kernels.club import Desk, Network, pick_cards, study_columns
from manille.kernels.compiler import Array, kernel, signed
from manille.kernels.duties import Laws
from manille.kernels.lanes import LANES, load, store
from manille.kernels.simple_players import choose_novice, choose_random
from manille.kernels.table import LAST_TRICK, PLAYERS, POINTS, TRICKS, TURNS, Dealt, play_cards, read, set_table

RANDOM, NOVICE, CLUB = range(3)
# Columns that go through the deal together: enough to reuse a page of the network while it is in cache.
RUN = 240


@kernel
def play_out(
    hands: Array, public: Array, first_turn: int, cards: Array, laws: Laws, player: int, network: Network, desk: Desk
) -> None:
    for start in range(0, len(cards), RUN):
        stop = min(start + RUN, len(cards))
        for turn in range(first_turn, TURNS):
            own_hands = hands[turn % PLAYERS]
            if turn >= LAST_TRICK:
                for column in range(start, stop, LANES):
                    store(cards, column, load(own_hands, column))
            elif player == CLUB:
                queued = study_columns(own_hands, public, turn, start, stop, laws, desk)
                pick_cards(desk, queued, network, start, stop, cards)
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
    laws: Laws,
    player: int,
    network: Network,
    desk: Desk,
    taken: Array,
) -> None:
    """Fill `taken` with the declarers' points and tricks. One small table serves all deals, and stays in cache."""
    for first in range(0, len(dealt.luck), len(cards)):
        set_table(dealt, first, hands, public)
        count = min(len(cards), len(dealt.luck) - first)
        play_out(hands, public, signed(0), cards[:count], laws, player, network, desk)
        for column in range(0, count, LANES):
            store(taken[0], first + column, read(public, POINTS, column))
            store(taken[1], first + column, read(public, TRICKS, column))
