"""Every hand once, up to the names of its suits."""

import functools
import itertools
import math

import numpy as np

from manille.engine.arrays import holdings
from manille.game.cards import HAND_SIZE, ONE_SUIT, SUIT_SIZE, SUITS
from manille.kernels.arrays import Array


@functools.cache
def hand_classes() -> Array:
    """One hand of each class: the one whose suits are longest first, and of equal lengths strongest first."""
    every = np.arange(ONE_SUIT + 1, dtype=np.uint32)
    found = []
    for shape in itertools.combinations_with_replacement(range(HAND_SIZE, -1, -1), len(SUITS)):
        if sum(shape) == HAND_SIZE:
            suits = np.meshgrid(*(every[np.bitwise_count(every) == length] for length in shape), indexing="ij")
            in_order = [
                suits[suit] >= suits[suit + 1] for suit in range(len(SUITS) - 1) if shape[suit] == shape[suit + 1]
            ]
            hands = functools.reduce(np.add, (held << suit * SUIT_SIZE for suit, held in enumerate(suits)))
            found.append(hands[np.all(in_order, axis=0)] if in_order else hands.ravel())
    return np.concatenate(found)


def class_sizes(hands: Array) -> Array:
    """How many hands each stands for: the ways to name its suits, less those that only swap equal holdings."""
    held = holdings(hands)
    copies_so_far = [(held[:, : suit + 1] == held[:, suit, None]).sum(axis=1) for suit in range(len(SUITS))]
    return math.factorial(len(SUITS)) // np.prod(copies_so_far, axis=0)  # type: ignore[no-any-return]
