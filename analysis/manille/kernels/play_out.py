"""Playing deals to their end, with the same fast player in all four seats."""

from manille.kernels.club import Desk, Network, pick_cards, study_columns
from manille.kernels.compiler import Array, kernel
from manille.kernels.duties import Laws
from manille.kernels.lanes import LANES, load, store
from manille.kernels.simple_players import choose_novice, choose_random
from manille.kernels.table import LAST_TRICK, PLAYERS, TURNS, play_cards

RANDOM, NOVICE, CLUB = range(3)
# Columns that go through the deal together: enough to reuse a page of the network while it is in cache.
RUN = 256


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
