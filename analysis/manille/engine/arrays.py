"""Sets of cards in numpy arrays."""

import functools
from collections.abc import Iterable, Sequence

import numpy as np

from manille.game.cards import BLANK_RANKS, ONE_SUIT, PACK, PACK_SIZE, SUIT_SIZE, SUITS, cards_in, dotted, mask_of
from manille.kernels.arrays import Array

# A holding is a hand's cards in one suit, as a byte.
EVERY_HOLDING = np.arange(ONE_SUIT + 1)
RANKS_HELD = EVERY_HOLDING[:, None] >> np.arange(SUIT_SIZE) & 1  # [holding, rank]
LENGTHS = RANKS_HELD.sum(axis=1)
# The cards whose points have a 1, a 2 and a 4 among their binary digits.
_ONES, _TWOS, _FOURS = (
    np.uint32(mask_of(card for card in cards_in(PACK) if card.points & digit)) for digit in (1, 2, 4)
)

# The cards of a holding in an unbroken run down from the manille.
TOP_TRICKS = RANKS_HELD[:, ::-1].cumprod(axis=1).sum(axis=1)
# A pattern is a holding whose blank cards are only counted: 10 A x x.
PATTERN_OF = (EVERY_HOLDING >> BLANK_RANKS) * (BLANK_RANKS + 1) + RANKS_HELD[:, :BLANK_RANKS].sum(axis=1)
PATTERNS = int(PATTERN_OF.max()) + 1


def holdings(hands: Array) -> Array:
    """Split each hand into its four suits' bytes, [..., suit]."""
    return np.ascontiguousarray(hands, np.uint32).view(np.uint8).reshape(*hands.shape, len(SUITS))


def cards_of(seats: Sequence[int], hands: Array) -> Array:
    """The cards that these seats have between them, from `hands[seat, ...]`."""
    return functools.reduce(np.bitwise_or, (hands[seat] for seat in seats))  # type: ignore[no-any-return]


@functools.lru_cache(maxsize=1024)
def holdings_in(allowed: int) -> Array:
    """For each holding, whether it is in a set of holdings as `game/holding_sets.py` writes them."""
    return np.array([allowed >> holding & 1 for holding in range(ONE_SUIT + 1)], bool)


def suit_lengths(hands: Array) -> Array:
    return np.bitwise_count(holdings(hands))


def suit_strengths(hands: Array) -> Array:
    """A number for each [..., suit] that ranks suits by length, and equally long ones by their highest cards."""
    return suit_lengths(hands).astype(np.uint16) << SUIT_SIZE | holdings(hands)  # type: ignore[no-any-return]


def each_card(sets: Array) -> tuple[Array, Array]:
    """Every card of every set, lowest first: the set's index, and the card's number."""
    places = np.flatnonzero(np.unpackbits(holdings(sets), bitorder="little").view(bool))
    return places // PACK_SIZE, places % PACK_SIZE


def card_bits(numbers: Array) -> Array:
    return np.uint32(1) << numbers.astype(np.uint32)


def points_held(hands: Array) -> Array:
    ones, twos, fours = (np.bitwise_count(hands & cards) for cards in (_ONES, _TWOS, _FOURS))
    return (ones + 2 * twos + 4 * fours).astype(np.int64)  # type: ignore[no-any-return]


@functools.cache
def _spelt_holdings() -> Array:
    return np.array([dotted(holding).split(".")[0] for holding in range(ONE_SUIT + 1)], object)


def dotted_hands(hands: Array) -> Array:
    """Each hand as `10AK7.108.Q.9`. Equal hands share one string."""
    distinct, which = np.unique(hands, return_inverse=True)
    return np.array([".".join(suits) for suits in _spelt_holdings()[holdings(distinct)]], object)[which]


def hands_of(spelt: Iterable[str]) -> Array:
    """Turn dotted hands, as `dotted_hands` spells them, back into sets of cards."""
    numbers = {holding: number for number, holding in enumerate(_spelt_holdings())}
    suits = np.array([[numbers[holding] for holding in hand.split(".")] for hand in spelt], np.uint8)
    return suits.reshape(-1, len(SUITS)).view(np.uint32).ravel()
