"""Moves as numbers, and a seat's view as a vector. It is made from a `View`, and so can hold nothing hidden."""

import numpy as np

from manille.deals.view import View
from manille.engine.bidding.auctions import MOST_CALLS
from manille.game.auction import CALLS
from manille.game.cards import PACK_SIZE, SEATS, SUITS, Card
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


def observation(view: View) -> dict[str, Array]:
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
