"""Cards and hands. A set of cards is a 32-bit mask: a byte for each suit, a bit for each rank."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

SUITS = ("spades", "hearts", "diamonds", "clubs")
SYMBOLS = "♠♥♦♣"
RANKS = ("7", "8", "9", "J", "Q", "K", "A", "10")
MANILLE = RANKS.index("10")
SUIT_COUNT = len(SUITS)
HAND_SIZE = 8
SUIT_SIZE = 8
PACK_SIZE = 32
PACK = (1 << PACK_SIZE) - 1
ONE_SUIT = (1 << SUIT_SIZE) - 1
# The 7, 8 and 9 are worth nothing, and each rank above them one point more. Kernels count on that.
BLANK_RANKS = 3
RANK_POINTS = tuple(max(rank + 1 - BLANK_RANKS, 0) for rank in range(SUIT_SIZE))
HOLDING_POINTS = tuple(
    sum(points for rank, points in enumerate(RANK_POINTS) if holding >> rank & 1) for holding in range(ONE_SUIT + 1)
)
PACK_POINTS = len(SUITS) * HOLDING_POINTS[ONE_SUIT]

# A contract is a suit's number, or this one.
NO_TRUMP = len(SUITS)
CONTRACTS = (*SUITS, "no-trump")

SEATS = ("south", "west", "north", "east")
SOUTH, WEST, NORTH, EAST = range(4)


def partner(seat: int) -> int:
    return seat ^ 2


def side_sign(seat: int) -> int:
    """What turns the declarers' score into this seat's."""
    return -1 if seat % 2 else 1


def suit_cards(suit: int) -> int:
    """The eight cards of a suit; none for no-trump."""
    return (ONE_SUIT << SUIT_SIZE * suit) & PACK


@dataclass(frozen=True, repr=False)
class Card:
    """One card, which prints as `10♠`."""

    _number: int

    def __index__(self) -> int:
        return self._number

    def __str__(self) -> str:
        return RANKS[rank_of(self)] + SYMBOLS[suit_of(self)]

    def __repr__(self) -> str:
        return str(self)


def suit_of(card: Card) -> int:
    return int(card) // SUIT_SIZE


def rank_of(card: Card) -> int:
    return int(card) % SUIT_SIZE


def card_at(suit: int, rank: int) -> Card:
    return Card(suit * SUIT_SIZE + rank)


def bit(card: Card) -> int:
    return 1 << int(card)


def mask_of(cards: Iterable[Card]) -> int:
    return sum(map(bit, cards))


def cards_in(mask: int) -> Iterator[Card]:
    """Suit by suit, highest first."""
    for suit in range(len(SUITS)):
        for rank in reversed(range(SUIT_SIZE)):
            if mask & bit(card := card_at(suit, rank)):
                yield card


def holding(mask: int, suit: int) -> list[str]:
    """The ranks held in one suit, highest first."""
    return [RANKS[rank_of(card)] for card in cards_in(mask & suit_cards(suit))]


def dotted(mask: int) -> str:
    """`10AK7.108.Q.9`"""
    return ".".join("".join(holding(mask, suit)) or "-" for suit in range(len(SUITS)))


def listed(cards: Iterable[Card]) -> str:
    """`10♠ A♠ K♠`"""
    return " ".join(map(str, cards))
