"""Reading hands and the cards played, some of which may be half-remembered."""

import functools
import operator
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from manille.game.cards import (
    BLANKS,
    HAND_SIZE,
    PACK,
    SEATS,
    SUIT_SIZE,
    SUITS,
    SYMBOLS,
    Card,
    bit,
    cards_in,
    holding,
    mask_of,
    suit_cards,
    suit_of,
)
from manille.text.cards import (
    FORGOTTEN,
    NOT_ALL_NAMED,
    SMALL,
    TypedCard,
    named_cards,
    typed_hand,
    typed_play,
    without_x,
)
from manille.text.errors import NotationError
from manille.text.reading import as_text, in_language

CardsLike = str | Iterable[Card | str]
# The mask of each suit's 7, 8 and 9.
SMALL_CARDS = tuple(BLANKS << SUIT_SIZE * suit for suit in range(len(SUITS)))


class Unnamed(NamedTuple):
    """A card that was played, but is not remembered exactly: `_♠` is a small spade, and `?` could be any card."""

    candidates: int
    is_forgotten: bool

    def __str__(self) -> str:
        suit = "" if self.candidates == PACK else SYMBOLS[suit_of(next(cards_in(self.candidates)))]
        return f"{FORGOTTEN if self.is_forgotten else SMALL}{suit}"


class RecalledHand(NamedTuple):
    """A hand as it was written: the cards that are named, and the suit of each small card that is not."""

    named: int
    small: tuple[int, ...]

    def __str__(self) -> str:
        holdings = ("".join(holding(self.named, suit)) + SMALL * self.small.count(suit) for suit in range(len(SUITS)))
        return ".".join(each or "-" for each in holdings)

    def small_left(self, played: int) -> dict[int, int]:
        """How many of its unnamed small cards are left in each suit, once its holder has played these cards."""
        gone = played & ~self.named
        return {suit: self.small.count(suit) - (gone & SMALL_CARDS[suit]).bit_count() for suit in sorted(self.small)}

    def lowest(self, elsewhere: int = 0) -> int:
        """The hand's mask, with each small card as the lowest that is neither in it nor `elsewhere`."""
        hand = self.named
        for suit in self.small:
            if not (free := SMALL_CARDS[suit] & ~hand & ~elsewhere):
                raise NotationError("No small card is left in {suit}: _ is a 7, an 8 or a 9.", suit=SUITS[suit])
            hand |= bit(min(cards_in(free)))
        return hand


def each_once(cards: Iterable[Card]) -> tuple[Card, ...]:
    """The same cards, which are refused if one appears twice."""
    cards = tuple(cards)
    for place, card in enumerate(cards):
        if card in cards[:place]:
            raise NotationError("{card} appears twice.", card=card)
    return cards


def all_named(cards: Sequence[Card | Unnamed]) -> tuple[Card, ...]:
    """The same cards, which are refused if one is half-remembered."""
    if len(named := tuple(card for card in cards if isinstance(card, Card))) < len(cards):
        raise NotationError(NOT_ALL_NAMED)
    return named


def _recalled_card(card: TypedCard) -> Card | Unnamed:
    if card.rank == SMALL:
        return Unnamed(SMALL_CARDS[SYMBOLS.index(card.suit)], is_forgotten=False)
    if card.rank == FORGOTTEN:
        return Unnamed(suit_cards(SYMBOLS.index(card.suit)) if card.suit else PACK, is_forgotten=True)
    return Card(card.rank + card.suit)


def _recalled_hand(cards: Sequence[TypedCard], *, whole: bool = True) -> RecalledHand:
    named = each_once([Card(rank + suit) for rank, suit in cards if rank != SMALL])
    if whole and len(cards) != HAND_SIZE:
        raise NotationError("A hand has 8 cards, but this one has {count}.", count=len(cards))
    if not 1 <= len(cards) <= HAND_SIZE:
        raise NotationError("A player on turn holds 1 to 8 cards, but this hand has {count}.", count=len(cards))
    return RecalledHand(mask_of(named), tuple(SYMBOLS.index(suit) for rank, suit in cards if rank == SMALL))


def read_cards(cards: CardsLike, lang: str = "en") -> tuple[Card, ...]:
    """Any number of different cards, all named. The cards of a deal's tricks are read by `read_played`."""
    return each_once(map(Card, in_language(named_cards, as_text(cards), lang)))


def read_played(cards: CardsLike, lang: str) -> list[Card | Unnamed]:
    """A deal's cards in the order played. Where the text marks off the tricks, each must have four."""
    return list(map(_recalled_card, without_x(typed_play(cards, lang))))


def read_hand(hand: CardsLike, lang: str = "en") -> int:
    """The mask of a hand of eight cards."""
    return _recalled_hand(without_x(typed_hand(hand, lang))).lowest()


def read_hand_and_play(hand: CardsLike, played: CardsLike, lang: str) -> tuple[RecalledHand, list[Card | Unnamed]]:
    """The cards that a player still holds, and those played so far. Either may tell what an x in the other is."""
    gone, held = typed_play(played, lang), typed_hand(hand, lang)
    cards = list(map(_recalled_card, without_x(gone, held)))
    each_once(card for card in cards if isinstance(card, Card))
    return _recalled_hand(without_x(held, gone), whole=False), cards


def read_hands(hands: Sequence[CardsLike | None], lang: str) -> list[RecalledHand | None]:
    """Each seat's eight cards, South first, or None where they are not given. One hand may tell another's x."""
    typed, recalled, seat = {}, {}, 0
    try:
        for seat, hand in enumerate(hands):
            if hand is not None:
                typed[seat] = typed_hand(hand, lang)
        for seat, cards in typed.items():
            others = [card for other in typed.keys() - {seat} for card in typed[other]]
            recalled[seat] = _recalled_hand(without_x(cards, others))
    except NotationError as error:
        raise NotationError("{seat}: {cause}", seat=SEATS[seat].title(), cause=error) from None
    return [recalled.get(seat) for seat in range(len(hands))]


def lowest_hands(hands: Sequence[RecalledHand | None]) -> list[int]:
    """Each hand's mask, or 0 for None. Its small cards are the lowest that no other hand has."""
    masks = [hand.named if hand else 0 for hand in hands]
    for seat, hand in enumerate(hands):
        if hand and hand.small:
            masks[seat] = hand.lowest(elsewhere=functools.reduce(operator.or_, masks))
    return masks
