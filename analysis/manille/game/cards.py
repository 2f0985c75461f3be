"""Cards and hands. A set of cards is a 32-bit mask: a byte for each suit, a bit for each rank."""

import functools
import itertools
import numbers
from collections.abc import Iterable, Iterator, Sequence

from manille.text.cards import named_cards
from manille.text.errors import NotationError
from manille.text.reading import as_text, in_language

SUITS = ("spades", "hearts", "diamonds", "clubs")
SYMBOLS = "♠♥♦♣"
_LETTERS = str.maketrans(SYMBOLS, "SHDC")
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
BLANKS = (1 << BLANK_RANKS) - 1
RANK_POINTS = tuple(max(rank + 1 - BLANK_RANKS, 0) for rank in range(SUIT_SIZE))
HOLDING_POINTS = tuple(
    sum(points for rank, points in enumerate(RANK_POINTS) if holding >> rank & 1) for holding in range(ONE_SUIT + 1)
)
PACK_POINTS = len(SUITS) * HOLDING_POINTS[ONE_SUIT]

# A contract is a suit's number, or this one.
NO_TRUMP = len(SUITS)
CONTRACTS = (*SUITS, "no-trump")

SEATS = ("south", "west", "north", "east")
SOUTH, WEST, NORTH, EAST, NOBODY = range(5)


def partner(seat: int) -> int:
    return seat ^ 2


def side_sign(seat: int) -> int:
    """The factor, 1 or -1, that turns the declarers' score into this seat's."""
    return -1 if seat % 2 else 1


def suit_cards(suit: int) -> int:
    """The mask of a suit's eight cards, which is empty for no-trump."""
    return (ONE_SUIT << SUIT_SIZE * suit) & PACK


class Card(str):
    """One card. It is its printed form, `10♠`, but sorts by suit and then from the 7 up to the 10.

    >>> Card("10S").points
    5
    """

    __slots__ = ()

    def __new__(cls, card: str | int, lang: str = "en") -> "Card":
        if isinstance(card, str) and card in _NUMBERS:
            return _CARDS[_NUMBERS[card]]
        if isinstance(card, numbers.Integral) and 0 <= int(card) < PACK_SIZE:
            return _CARDS[int(card)]
        if len(cards := in_language(named_cards, as_text(card), lang)) != 1:
            raise NotationError("Expected one card, such as 10♠, not {card!r}.", card=card)
        return _CARDS[_NUMBERS[cards[0]]]

    @property
    def suit(self) -> str:
        return SUITS[suit_of(self)]

    @property
    def rank(self) -> str:
        return RANKS[rank_of(self)]

    @property
    def points(self) -> int:
        return RANK_POINTS[rank_of(self)]

    def __index__(self) -> int:
        return _NUMBERS[self]

    def __repr__(self) -> str:
        return str(self)

    def __lt__(self, other: str) -> bool:
        return _NUMBERS[self] < _NUMBERS[other] if other in _NUMBERS else NotImplemented

    def __gt__(self, other: str) -> bool:
        return _NUMBERS[self] > _NUMBERS[other] if other in _NUMBERS else NotImplemented

    def __le__(self, other: str) -> bool:
        return self == other or self < other

    def __ge__(self, other: str) -> bool:
        return self == other or self > other


_CARDS = tuple(str.__new__(Card, rank + symbol) for symbol in SYMBOLS for rank in RANKS)
_NUMBERS: dict[str, int] = {card: number for number, card in enumerate(_CARDS)}
_BITS = {card: 1 << number for card, number in _NUMBERS.items()}
HIGH_CARDS = sum(bit for card, bit in _BITS.items() if card[:-1] in ("10", "A", "K"))


def suit_of(card: Card) -> int:
    return _NUMBERS[card] // SUIT_SIZE


def rank_of(card: Card) -> int:
    return _NUMBERS[card] % SUIT_SIZE


def numbers_of(cards: Iterable[Card]) -> list[int]:
    return list(map(_NUMBERS.__getitem__, cards))


def card_at(suit: int, rank: int) -> Card:
    return _CARDS[suit * SUIT_SIZE + rank]


def bit(card: Card) -> int:
    return _BITS[card]


def mask_of(cards: Iterable[Card]) -> int:
    return sum(map(_BITS.__getitem__, cards))


def cards_in(mask: int) -> Iterator[Card]:
    """The cards of a mask, suit by suit and highest first."""
    return itertools.chain(*map(_cards_of, range(SUIT_COUNT), (int(mask) & PACK).to_bytes(SUIT_COUNT, "little")))


@functools.cache
def _cards_of(suit: int, ranks: int) -> tuple[Card, ...]:
    return tuple(card_at(suit, rank) for rank in reversed(range(SUIT_SIZE)) if ranks >> rank & 1)


def holding(mask: int, suit: int) -> list[str]:
    """The ranks held in one suit, highest first."""
    return [card.rank for card in cards_in(mask & suit_cards(suit))]


def dotted(mask: int) -> str:
    """Writes a hand as its four holdings: `10AK7.108.Q.9`."""
    return ".".join("".join(holding(mask, suit)) or "-" for suit in range(len(SUITS)))


def listed(cards: Iterable[object]) -> str:
    """Writes cards with spaces between them: `10♠ A♠ K♠`."""
    return " ".join(map(str, cards))


def with_letters(cards: str) -> str:
    """Spells the suits as letters, `10S AS`, for where a symbol might not survive."""
    return cards.translate(_LETTERS)


def by_tricks(cards: Sequence[object]) -> str:
    """Writes the cards played with a mark between tricks: `10♠ 9♠ J♠ 8♠ / A♠`."""
    return " / ".join(listed(cards[start : start + len(SEATS)]) for start in range(0, len(cards), len(SEATS)))
