"""Moves as numbers, and a seat's view or the whole deal as a vector of zeros and ones."""

import numpy as np

from manille.deals.view import View
from manille.engine.bidding.auctions import MOST_CALLS
from manille.game.auction import CALLS
from manille.game.cards import PACK_SIZE, SEATS, SOUTH, SUITS, Card
from manille.game.deal import DealState
from manille.kernels.arrays import Array

# Each card and call, at the number that it has as an action.
MOVES: tuple[str, ...] = (*map(Card, range(PACK_SIZE)), *CALLS)
_SHAPES = {
    "hand": (PACK_SIZE,),
    "seat": (len(SEATS),),
    "calls": (MOST_CALLS, len(CALLS)),
    "played": (PACK_SIZE, PACK_SIZE),
    "voids": (len(SEATS), len(SUITS)),
    "winning": (len(SEATS),),
}
SIZE = sum(int(np.prod(shape)) for shape in _SHAPES.values())
STATE_SIZE = len(SEATS) * PACK_SIZE + SIZE


def observation(view: View) -> dict[str, Array]:
    """What an agent sees, and his legal actions. It is made from a `View`, and so can hold nothing hidden."""
    parts = {name: np.zeros(shape, np.int8) for name, shape in _SHAPES.items()}
    parts["hand"][list(map(int, view.hand))] = parts["seat"][SEATS.index(view.seat)] = 1
    for number, call in enumerate(view.after.split()):
        parts["calls"][number, CALLS.index(call)] = 1
    for turn, card in enumerate(view.played):
        parts["played"][turn, int(card)] = 1
    parts["voids"][:] = [[suit in voids for suit in SUITS] for voids in view.voids.values()]
    parts["winning"][:] = [seat == view.winning for seat in SEATS]
    return {
        "observation": np.concatenate([part.ravel() for part in parts.values()]),
        "action_mask": np.array([move in view.choices for move in MOVES], np.int8),
    }


def whole_state(deal: DealState) -> Array:
    """The cards that each seat still holds, then the observation of the seat on turn, or at the end South's."""
    hands = [deal.held(seat) >> number & 1 for seat in range(len(SEATS)) for number in range(PACK_SIZE)]
    return np.concatenate([hands, observation(View.of(deal, deal.turn or SOUTH))["observation"]], dtype=np.int8)
