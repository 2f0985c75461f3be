"""Random streams, and deals from a shuffled pack."""

from enum import IntEnum

import numpy as np

from manille.engine.arrays import card_bits
from manille.game.cards import PACK_SIZE, SEATS
from manille.kernels.arrays import Array
from manille.kernels.play.dealing import SHUFFLE_DRAWS, shuffle


class Purpose(IntEnum):
    """Each use of a seed has streams of its own, so that no evaluation meets the deals of a fit."""

    LAYOUTS, PILOT, CARD, ARENA, CARD_PLAY_FIT, AUCTION_FIT, MANCHE_FIT, MEASUREMENT, SURVEY = range(9)


def stream(seed: int, purpose: Purpose, *numbers: int) -> np.random.Generator:
    return np.random.default_rng(np.random.SeedSequence(seed, spawn_key=(purpose, *numbers)))


def random_bits(rng: np.random.Generator, count: int) -> Array:
    """`count` words of 32 bits."""
    return rng.bit_generator.random_raw(-(-count // 2)).view(np.uint32)[:count]


def shuffled(rng: np.random.Generator, deals: int) -> Array:
    """[seat, deal]"""
    hands = np.empty((len(SEATS), deals), np.uint32)
    random = random_bits(rng, deals * SHUFFLE_DRAWS).reshape(deals, SHUFFLE_DRAWS)
    shuffle(random, card_bits(np.arange(PACK_SIZE)).astype(np.int64), hands)
    return hands


def drawn(chances: Array, uniform: Array) -> Array:
    """For each deal, a row of `chances[choice, deal]` picked by its chance."""
    picked, below = np.zeros(len(uniform), np.intp), np.zeros(len(uniform), chances.dtype)
    for row in chances[:-1]:
        below += row
        picked += uniform >= below
    return picked
