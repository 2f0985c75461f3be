"""Reading cards and hands as players type them."""

import re
from collections.abc import Callable, Iterable
from typing import TypeVar

from manille.game.cards import HAND_SIZE, RANKS, SUITS, Card, card_at, mask_of
from manille.text.errors import ManilleError, NotationError
from manille.text.reading import LANGUAGES, any_of, as_text, check_language, folded
from manille.text.vocabulary import SUIT_WORDS

CardsLike = str | Iterable[Card | str]
Value = TypeVar("Value")


def _numbered(*spellings: str) -> dict[str, int]:
    return {word: number for number, words in enumerate(spellings) for word in words.split()}


_SUIT_NAMES = {word: SUITS.index(suit) for word, suit in SUIT_WORDS.items()}
_SUIT_LETTERS = {"en": "shdc", "fr": "pckt", "nl": "shrk"}
_RANKS = _numbered("7", "8", "9", "j v", "q d", "k r", "a 1", "10 t x")
_DUTCH_RANKS = _RANKS | {"b": RANKS.index("J"), "v": RANKS.index("Q"), "h": RANKS.index("K")}
_VOIDS = "-–—"


_SUIT_WORD = re.compile(f"({any_of(_SUIT_NAMES)})")


def suits_of(lang: str) -> dict[str, int]:
    return _SUIT_NAMES | _numbered(*_SUIT_LETTERS[lang])


def _ranks_of(lang: str) -> dict[str, int]:
    return _DUTCH_RANKS if lang == "nl" else _RANKS


def _read_holding(text: str, suit: int, lang: str) -> list[Card]:
    ranks = _ranks_of(lang)
    words = re.findall(r"10|[^\s,;:]", text)
    if len(words) == 1 and words[0] in _VOIDS:
        return []
    for word in words:
        if word not in ranks:
            raise NotationError(
                "'{word}' in '{text}' is not a rank. The ranks are 10 A K Q J 9 8 7.",
                word=word.upper(),
                text=text.strip().upper(),
            )
    return [card_at(suit, ranks[word]) for word in words]


def _read_dotted(text: str, lang: str) -> list[Card]:
    holdings = text.split(".")
    if len(holdings) != len(SUITS):
        raise NotationError(
            "A dotted hand has four suits, spades.hearts.diamonds.clubs, but '{text}' has {count}.",
            text=text.upper(),
            count=len(holdings),
        )
    return [card for suit, holding in enumerate(holdings) for card in _read_holding(holding, suit, lang)]


def _read_suit_by_suit(text: str, lang: str) -> list[Card]:
    _, *parts = _SUIT_WORD.split(text)
    pairs = zip(parts[::2], parts[1::2], strict=True)
    return [card for suit, holding in pairs for card in _read_holding(holding, _SUIT_NAMES[suit], lang)]


def _read_card_by_card(text: str, lang: str) -> list[Card]:
    ranks, suits = _ranks_of(lang), suits_of(lang)
    # A suit's letter must touch its rank, since some letters are ranks too.
    card = re.compile(rf"({any_of(ranks)})(\s*(?:{any_of(_SUIT_NAMES)})|{any_of(suits)})[\s,;]*")
    cards, at = [], 0
    while at < len(text):
        if not (match := card.match(text, at)):
            raise NotationError(
                "'{word}' is not a card. Write cards as 10♠ or 10{letter}, or a hand as 10AK7.108.Q.9.",
                word=text[at:].split()[0].upper(),
                letter=_SUIT_LETTERS[lang][0].upper(),
            )
        cards.append(card_at(suits[match[2].strip()], ranks[match[1]]))
        at = match.end()
    return cards


def cards_in_language(text: str, lang: str) -> tuple[Card, ...]:
    """The cards of a folded text, in order."""
    if "." in text:
        cards = _read_dotted(text, lang)
    elif _SUIT_WORD.match(text):
        cards = _read_suit_by_suit(text, lang)
    else:
        cards = _read_card_by_card(text, lang)
    for place, card in enumerate(cards):
        if card in cards[:place]:
            raise NotationError("{card} appears twice.", card=card)
    return tuple(cards)


def in_language(read: Callable[[str, str], Value], text: str, lang: str) -> Value:
    """`read` the text in `lang`. If it only reads in another language, say which, but never guess."""
    lang, plain = check_language(lang), folded(text)
    try:
        return read(plain, lang)
    except NotationError as error:
        for other, language in LANGUAGES.items():
            try:
                read(plain, other)
            except ManilleError:
                continue
            raise NotationError(
                "{cause} It reads in {language}: use --lang {other} (in Python, lang='{other}').",
                cause=error,
                language=language,
                other=other,
            ) from None
        raise


def read_cards(cards: CardsLike, lang: str = "en") -> tuple[Card, ...]:
    return in_language(cards_in_language, as_text(cards), lang)


def read_hand(hand: CardsLike, lang: str = "en", *, whole: bool = True) -> int:
    """A hand's mask: all eight cards or, if not `whole`, what is left of them."""
    cards = read_cards(hand, lang)
    if whole and len(cards) != HAND_SIZE:
        raise NotationError("A hand has 8 cards, but this one has {count}.", count=len(cards))
    if not 1 <= len(cards) <= HAND_SIZE:
        raise NotationError("A player on turn holds 1 to 8 cards, but this hand has {count}.", count=len(cards))
    return mask_of(cards)
