"""A pack that isn't shuffled: how it is gathered and dealt again, and how that skews the suits."""

import functools
import random
from dataclasses import dataclass

import numpy as np

from manille.engine.arrays import suit_lengths
from manille.game.cards import HAND_SIZE, PACK_SIZE, SEATS, WEST, bit
from manille.game.deal import DealState
from manille.game.standing import Standing
from manille.kernels.arrays import Array
from manille.kernels.play.dealing import SPLIT_DIGITS

# A cut leaves at least so many cards in each part.
_LEAST_CUT = 3
SPLITS = int((HAND_SIZE + 1) ** len(SEATS))


def random_cuts(rng: np.random.Generator, count: int) -> Array:
    return rng.integers(_LEAST_CUT, PACK_SIZE - _LEAST_CUT, count, endpoint=True)


@functools.cache
def _receivers(dealing: str) -> Array:
    """The seat that gets each card of the pack, from the top."""
    seats = np.roll(np.arange(len(SEATS)), -WEST)
    return np.concatenate([seats.repeat(int(packet)) for packet in dealing.split("-")])


def dealt_again(played: Array, declarers_won: Array, cuts: Array, dealing: str) -> Array:
    """The next deal's hands [seat, deal], from the cards `played[turn, deal]` and who won each [trick, deal]."""
    piles = np.argsort(declarers_won.repeat(len(SEATS), axis=0), axis=0, kind="stable")
    places = (np.arange(PACK_SIZE)[:, None] + cuts) % PACK_SIZE
    pack = np.take_along_axis(np.take_along_axis(played, piles, axis=0), places, axis=0)
    return np.array([np.bitwise_or.reduce(pack[_receivers(dealing) == seat]) for seat in range(len(SEATS))], np.uint32)


def hands_after(deal: DealState, rng: random.Random) -> list[int]:
    """The next deal's four hands, from gathering, cutting and dealing the cards of one finished deal."""
    played = np.array([[bit(card)] for card in deal.played], np.uint32)
    declarers_won = np.array([[trick.winner % 2 == 0] for trick in deal.tricks])
    cut = random_cuts(np.random.default_rng(rng.getrandbits(64)), 1)
    return list(map(int, dealt_again(played, declarers_won, cut, deal.rules.dealing)[:, 0]))


def split_numbers(lengths: Array) -> Array:
    """The number of the way in which a suit is split, from its `lengths[..., seat]`."""
    return lengths @ SPLIT_DIGITS


def splits_in(hands: Array) -> Array:
    """The number of each suit's split, [deal, suit]."""
    return split_numbers(np.stack([suit_lengths(of_seat) for of_seat in hands], axis=-1))


@dataclass(frozen=True, eq=False)
class Pack:
    """A model of an unshuffled pack: a layout is likelier than after a shuffle by one factor for each suit's split."""

    factors: Array  # by the split's number

    def odds(self, hands: Array) -> Array:
        """How many times likelier each layout of `hands` [seat, deal] is than after a shuffle."""
        return self.factors.take(splits_in(hands)).prod(axis=1)  # type: ignore[no-any-return]


def pack_at(standing: Standing, pack: Pack | None) -> Pack | None:
    """The model of the pack at this point of a match; None if it is shuffled, as it is for a first deal at 0–0."""
    return None if pack is None or standing == Standing((0, 0), (0, 0)) else pack
