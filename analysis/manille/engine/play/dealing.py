"""Random streams, and deals from a shuffled pack."""

import functools
from collections.abc import Sequence
from enum import IntEnum

import numpy as np

from manille.game.cards import HAND_SIZE, PACK, PACK_SIZE, SEATS
from manille.kernels.arrays import Array
from manille.kernels.bidding.hand_values import draw_calls
from manille.kernels.play.dealing import shuffle
from manille.kernels.play.table import MEMBERS, SUIT_ORDERS


class Purpose(IntEnum):
    """What a random stream is for. One seed gives each purpose its own streams, so no test meets the deals of a fit."""

    LAYOUTS, PILOT, CARD, ARENA, CARD_PLAY_FIT, AUCTION_FIT, MANCHE_FIT, MEASUREMENT, SURVEY, SELF_PLAY = range(10)
    PACK_FIT, SHARING = 10, 11


def stream(seed: int, purpose: Purpose, *numbers: int) -> np.random.Generator:
    """The random generator for one seed, one purpose and, within that, one numbered block."""
    return np.random.Generator(np.random.PCG64(np.random.SeedSequence(seed, spawn_key=(int(purpose), *numbers))))


def random_bits(rng: np.random.Generator, count: int) -> Array:
    """So many random words of 32 bits."""
    return rng.bit_generator.random_raw(-(-count // 2)).view(np.uint32)[:count]


def members_of(tie_breaks: Array) -> Array:
    """The member of `club`'s ensemble who plays each deal, as the kernels draw him from its tie-breaks."""
    return tie_breaks // np.uint32(SUIT_ORDERS) % np.uint32(MEMBERS)


def for_members(tie_breaks: Array, members: Array | int) -> Array:
    """Change the tie-breaks just so that these members play the deals."""
    others = tie_breaks // np.uint32(2 * SUIT_ORDERS * MEMBERS) * np.uint32(MEMBERS)
    return ((others + members) * SUIT_ORDERS + tie_breaks % np.uint32(SUIT_ORDERS)).astype(np.uint32)  # type: ignore[no-any-return]


@functools.lru_cache(maxsize=64)
def _bits_of_cards(cards: int) -> Array:
    return np.array([1 << card for card in range(PACK_SIZE) if cards >> card & 1], np.int64)


def filled_up(rng: np.random.Generator, hands: Array, cards: int, seats: Sequence[int]) -> Array:
    """Deal the `cards` at random to fill up the `seats`' hands in `hands[seat, deal]`, and return that array."""
    pack = _bits_of_cards(cards).copy()
    deals, draws = hands.shape[1], min(len(pack), HAND_SIZE * (len(seats) - 1))
    shuffle(random_bits(rng, deals * draws).reshape(deals, draws), pack, np.array(seats), hands)
    return hands


def shuffled(rng: np.random.Generator, deals: int) -> Array:
    """The hands [seat, deal] of so many random deals."""
    return filled_up(rng, np.zeros((len(SEATS), deals), np.uint32), PACK, range(len(SEATS)))


def drawn(chances: Array, uniform: Array) -> Array:
    """For each deal, a row of `chances[choice, deal]` picked by its chance."""
    picks = np.empty(len(uniform), np.intp)
    draw_calls(np.ascontiguousarray(chances, np.float32), np.ascontiguousarray(uniform, float), picks)
    return picks
