"""Reading cards and hands as players type them."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Mapping
from typing import TypeVar

from manille.game.cards import HAND_SIZE, RANKS, SUITS, Card, card_at, mask_of
from manille.text.errors import ManilleError, NotationError, SettingError

CardsLike = str | Iterable[Card | str]
Value = TypeVar("Value")

MAX_TEXT = 1000
LANGUAGES = {"en": "English", "fr": "French", "nl": "Dutch"}


def _numbered(*spellings: str) -> dict[str, int]:
    return {word: number for number, words in enumerate(spellings) for word in words.split()}


SUIT_WORDS = _numbered(
    "♠ ♤ spades spade piques pique schoppen",
    "♥ ♡ ❤ hearts heart coeurs coeur harten",
    "♦ ♢ diamonds diamond carreaux carreau ruiten koeken",
    "♣ ♧ clubs club trefles trefle klaveren klavers",
)
_SUIT_LETTERS = {"en": "shdc", "fr": "pckt", "nl": "shrk"}
_RANKS = _numbered("7", "8", "9", "j v", "q d", "k r", "a 1", "10 t x")
_DUTCH_RANKS = _RANKS | {"b": RANKS.index("J"), "v": RANKS.index("Q"), "h": RANKS.index("K")}
_VOIDS = "-–—"


def any_of(words: Iterable[str]) -> str:
    """A pattern for any of the words, trying the longest first."""
    return "|".join(sorted(map(re.escape, words), key=len, reverse=True))


_SUIT_WORD = re.compile(f"({any_of(SUIT_WORDS)})")


def check_language(lang: object) -> str:
    if not isinstance(lang, str) or lang.lower() not in LANGUAGES:
        raise SettingError("The language is one of {takes}, not {lang!r}.", takes=", ".join(LANGUAGES), lang=lang)
    return lang.lower()


def folded(text: str) -> str:
    """Lower case, without accents, emoji selectors or invisible marks."""
    if len(text) > MAX_TEXT:
        raise NotationError("That text has {count} characters; the limit is {limit}.", count=len(text), limit=MAX_TEXT)
    letters = unicodedata.normalize("NFKD", text).lower().replace("œ", "oe")
    return "".join(letter for letter in letters if unicodedata.category(letter) not in ("Mn", "Cf")).strip()


def as_text(words: object) -> str:
    """A string as it is, and a sequence of cards or words joined by spaces."""
    if isinstance(words, str | Card):
        return str(words)
    if not isinstance(words, Iterable) or isinstance(words, bytes | Mapping):
        raise NotationError("Expected text or a sequence, not {words!r}.", words=words)
    return " ".join(str(word) for word, _ in zip(words, range(MAX_TEXT), strict=False))


def suits_of(lang: str) -> dict[str, int]:
    return SUIT_WORDS | _numbered(*_SUIT_LETTERS[lang])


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
    return [card for suit, holding in pairs for card in _read_holding(holding, SUIT_WORDS[suit], lang)]


def _read_card_by_card(text: str, lang: str) -> list[Card]:
    ranks, suits = _ranks_of(lang), suits_of(lang)
    # A suit's letter must touch its rank, since some letters are ranks too.
    card = re.compile(rf"({any_of(ranks)})(\s*(?:{any_of(SUIT_WORDS)})|{any_of(suits)})[\s,;]*")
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
