"""Reading cards and hands as players type them."""

import contextlib
import functools
import re
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple, TypeVar

from manille.game.cards import (
    BLANK_RANKS,
    BLANKS,
    HAND_SIZE,
    PACK,
    RANKS,
    SEATS,
    SUIT_SIZE,
    SUITS,
    SYMBOLS,
    Card,
    bit,
    card_at,
    cards_in,
    holding,
    listed,
    mask_of,
    suit_cards,
    suit_of,
)
from manille.text.errors import ManilleError, NotationError
from manille.text.language import marked, say
from manille.text.notices import notify
from manille.text.reading import LANGUAGES, any_of, as_text, check_language, folded
from manille.text.vocabulary import RANK_WORDS, SUIT_WORDS, TRICK_WORD

CardsLike = str | Iterable[Card | str]
Value = TypeVar("Value")


def _numbered(*spellings: str) -> dict[str, int]:
    return {word: number for number, words in enumerate(spellings) for word in words.split()}


_SUIT_NAMES = {word: SUITS.index(suit) for word, suit in SUIT_WORDS.items()}
_SUIT_LETTERS = {"en": "shdc", "fr": "pckt", "nl": "shrk"}
_RANKS = _numbered("7", "8", "9", "j v", "q d", "k r", "a 1", "10 t x")
_RANKS |= {word: _RANKS[letter] for word, letter in RANK_WORDS.items()}
_DUTCH_RANKS = _RANKS | {"b": RANKS.index("J"), "v": RANKS.index("Q"), "h": RANKS.index("K")}
IN_ANOTHER_LANGUAGE = marked("{cause} It reads in {language}: use --lang {other} (in Python, lang='{other}').")
_VOIDS = "-–—"
_SMALL = ("_", "?")
_BETWEEN_CARDS = r"[\s,;/|]"
# Among the cards played, a question mark that stands alone is a forgotten card.
_FORGOTTEN, _ANY_SUIT = "?", -1
_FORGOTTEN_CARD = re.compile(rf"{_BETWEEN_CARDS}*(?<![^\s,;/|])\?(?:{_BETWEEN_CARDS}+|$)")
_BETWEEN_TRICKS = r"[/|\r\n]"
_SUIT_WORD = re.compile(f"({any_of(_SUIT_NAMES)})")
_RANK_WORD = any_of(RANK_WORDS)
_DOTTED = re.compile(r"(?!\.+$)[^\s.]*(\.[^\s.]*){3}")
# `2.`, `2)`, `2:` or `2 -`; or `trick 2`, which needs no sign after it.
_TRICK_NUMBER = re.compile(rf"(?<![^\s,;/|])(?:{TRICK_WORD}\s*|\(?(?=[1-8](?:\.|\s*[:)–-])))([1-8])\s*[.:)–-]?")


def suits_of(lang: str) -> dict[str, int]:
    return _SUIT_NAMES | _numbered(*_SUIT_LETTERS[lang])


def _ranks_of(lang: str) -> dict[str, int]:
    return _DUTCH_RANKS if lang == "nl" else _RANKS


class Unnamed(NamedTuple):
    """A card that was played, but is not remembered exactly: `_♠` is a small spade, and `?` could be any card."""

    candidates: int
    is_forgotten: bool

    def __str__(self) -> str:
        suit = "" if self.candidates == PACK else SYMBOLS[suit_of(next(cards_in(self.candidates)))]
        return f"{_FORGOTTEN if self.is_forgotten else '_'}{suit}"


class RecalledHand(NamedTuple):
    """A hand as it was written: the cards that are named, and the suit of each small card that is not."""

    named: int
    small: tuple[int, ...]

    def __str__(self) -> str:
        holdings = ("".join(holding(self.named, suit)) + "_" * self.small.count(suit) for suit in range(len(SUITS)))
        return ".".join(each or "-" for each in holdings)


def small_cards(suit: int) -> int:
    return BLANKS << SUIT_SIZE * suit


class _TypedCard(NamedTuple):
    """A card as it was typed: its suit, and the word for its rank, which may be `_` for any small card."""

    suit: int
    word: str
    # An x is the 10. But where a 10 would not stand, the player may have meant a small card.
    doubtful: bool = False


def _read_holding(text: str, suit: int, lang: str) -> list[_TypedCard]:
    """A holding is the ranks that a hand has in one suit."""
    words = re.findall(rf"{_RANK_WORD}|[^\s,;:/|]", text)
    if len(words) == 1 and words[0] in _VOIDS:
        return []
    for word in words:
        if word not in _ranks_of(lang) and word not in _SMALL:
            raise NotationError(
                "'{word}' in '{text}' is not a rank. The ranks are 10 A K Q J 9 8 7.",
                word=word.upper(),
                text=text.strip().upper(),
            )
    return [_TypedCard(suit, word, word == "x" and (place > 0 or not words[1:])) for place, word in enumerate(words)]


def _read_holdings(holdings: Sequence[str], lang: str) -> list[_TypedCard]:
    """Spades, hearts, diamonds and clubs, unless each of the four starts with its own suit's letter."""
    if sorted(holding.strip()[:1] for holding in holdings) == sorted(_SUIT_LETTERS[lang]):
        return _read_letter_first([holding.strip() for holding in holdings], lang)
    return [card for suit, holding in enumerate(holdings) for card in _read_holding(holding, suit, lang)]


def _read_letter_first(holdings: Sequence[str], lang: str) -> list[_TypedCard]:
    """`SA SQ H10`, or `SAQ H10`"""
    letters = _SUIT_LETTERS[lang]
    return [card for holding in holdings for card in _read_holding(holding[1:], letters.index(holding[0]), lang)]


def _read_dotted(text: str, lang: str) -> list[_TypedCard]:
    holdings = text.split(".")
    if len(holdings) != len(SUITS):
        raise NotationError(
            "A dotted hand has four suits, spades.hearts.diamonds.clubs, but '{text}' has {count}.",
            text=text.upper(),
            count=len(holdings),
        )
    return _read_holdings(holdings, lang)


def _read_suit_by_suit(text: str, lang: str) -> list[_TypedCard]:
    _, *parts = _SUIT_WORD.split(text)
    pairs = zip(parts[::2], parts[1::2], strict=True)
    return [card for suit, holding in pairs for card in _read_holding(holding, _SUIT_NAMES[suit], lang)]


@functools.cache
def _card_pattern(lang: str) -> re.Pattern[str]:
    """One card, rank first: `10♠`, `10S` or `dix de pique`."""
    name, letters = any_of(_SUIT_NAMES), any_of(word for word in [*_ranks_of(lang), *_SMALL] if len(word) == 1)
    of = r"\s*(?:(?:of|de|van)\s+)?"
    # A suit's letter must touch a rank's letter, since some letters stand for both, and `as` is also the A♠.
    rank, suit = f"(?:{_RANK_WORD})(?={of}(?:{name}))|10|{letters}", f"{name}|[{_SUIT_LETTERS[lang]}]"
    return re.compile(rf"{_BETWEEN_CARDS}*({rank})(?:{of}(?={name}))?({suit}){_BETWEEN_CARDS}*")


def _read_card_by_card(text: str, lang: str, is_hand: bool) -> list[_TypedCard]:
    cards, suits, at = [], suits_of(lang), 0
    while at < len(text):
        if not is_hand and (forgotten := _FORGOTTEN_CARD.match(text, at)):
            cards.append(_TypedCard(_ANY_SUIT, _FORGOTTEN))
            at = forgotten.end()
            continue
        if not (match := _card_pattern(lang).match(text, at)):
            raise NotationError(
                "'{word}' is not a card. Write cards as 10♠ or 10{letter}, or a hand as 10AK7.108.Q.9.",
                word=text[at:].split()[0].upper(),
                letter=_SUIT_LETTERS[lang][0].upper(),
            )
        cards.append(_TypedCard(suits[match[2]], match[1]))
        at = match.end()
    return cards


def _read_words(text: str, lang: str, is_hand: bool) -> list[_TypedCard]:
    """Rank first, as most write it; failing that as a hand's four holdings, or with the suit's letter first."""
    try:
        return _read_card_by_card(text, lang, is_hand)
    except NotationError:
        words = re.findall(r"[^\s,;/|]+", text)
        with contextlib.suppress(NotationError):
            if is_hand and len(words) == len(SUITS):
                return _read_holdings(words, lang)
        with contextlib.suppress(NotationError):
            if words and all(word[0] in _SUIT_LETTERS[lang] and word[1:] for word in words):
                return _read_letter_first(words, lang)
        raise


def _written(text: str, lang: str, is_hand: bool) -> list[_TypedCard]:
    if ("." in text and is_hand) or _DOTTED.fullmatch(text):
        # In a CSV file, an apostrophe keeps some hands from being taken for a formula or a number.
        return _read_dotted(text.removeprefix("'"), lang)
    return _read_suit_by_suit(text, lang) if _SUIT_WORD.match(text) else _read_words(text, lang, is_hand)


def _named(written: Iterable[_TypedCard], lang: str) -> list[Card]:
    """The cards whose rank is given."""
    return [card_at(suit, _ranks_of(lang)[word]) for suit, word, _ in written if word not in _SMALL]


def _in_order(text: str, lang: str) -> list[Card]:
    """The cards of a folded text, which may repeat."""
    return list(all_named([_recalled(card, lang) for card in _written(text, lang, is_hand=False)]))


def _recalled(card: _TypedCard, lang: str) -> Card | Unnamed:
    if card.word not in _SMALL:
        return _named([card], lang)[0]
    if card.word == _FORGOTTEN:
        return Unnamed(PACK if card.suit == _ANY_SUIT else suit_cards(card.suit), is_forgotten=True)
    return Unnamed(small_cards(card.suit), is_forgotten=False)


def each_once(cards: Sequence[Card]) -> tuple[Card, ...]:
    for place, card in enumerate(cards):
        if card in cards[:place]:
            raise NotationError("{card} appears twice.", card=card)
    return tuple(cards)


def _without_trick_numbers(text: str) -> str:
    """With `/` in place of each trick's number, and without the dots that end a trick or an unfinished record."""
    text = re.sub(r"\.{2,}$", "", text)
    for due, number in enumerate(_TRICK_NUMBER.findall(text), 1):
        if int(number) != due:
            raise NotationError("Trick {number} stands where trick {due} should be.", number=number, due=due)
    return re.sub(rf"(?<![\s.])\. *(?={_BETWEEN_TRICKS}|$)", "", _TRICK_NUMBER.sub("/", text)).strip("/ ")


def cards_in_language(text: str, lang: str) -> tuple[Card, ...]:
    """The cards of a folded text, in order."""
    return each_once(_in_order(text if _DOTTED.fullmatch(text) else _without_trick_numbers(text), lang))


def _read_tricks(text: str, lang: str) -> list[Card | Unnamed]:
    text, groups, count = _without_trick_numbers(text), [], 0
    for words in re.split(_BETWEEN_TRICKS, text):
        try:
            typed = _written(words.strip(f" \t,;{_VOIDS}"), lang, is_hand=False)
            groups.append([_recalled(card, lang) for card in typed])
        except NotationError as error:
            if words == text:
                raise
            raise NotationError("Trick {number}: {cause}", number=count // len(SEATS) + 1, cause=error) from None
        count += len(groups[-1])
    groups, cards = list(filter(None, groups)), list[Card | Unnamed]()
    # Where every card stands alone, the signs don't separate tricks.
    marks_tricks = len(groups) > 1 and max(map(len, groups)) > 1
    for group in groups:
        is_open = group is groups[-1] and len(group) < len(SEATS)
        if marks_tricks and len(group) % len(SEATS) and not is_open:
            raise NotationError(
                "A trick has 4 cards, but trick {number} has {count}: {cards}.",
                number=len(cards) // len(SEATS) + 1,
                count=len(group),
                cards=listed(group),
            )
        cards += group
    return cards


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
            raise NotationError(IN_ANOTHER_LANGUAGE, cause=error, language=language, other=other) from None
        raise


def read_cards(cards: CardsLike, lang: str = "en") -> tuple[Card, ...]:
    return in_language(cards_in_language, as_text(cards), lang)


def read_played(cards: CardsLike, lang: str) -> list[Card | Unnamed]:
    """A deal's cards in the order played. Where the text marks off the tricks, each must have four."""
    return in_language(_read_tricks, as_text(cards), lang)


def all_named(cards: Sequence[Card | Unnamed]) -> tuple[Card, ...]:
    if len(named := tuple(card for card in cards if isinstance(card, Card))) < len(cards):
        raise NotationError("Here every card must be named: _ and ? cannot stand for one.")
    return named


def read_card(card: object, lang: str = "en") -> Card:
    if len(cards := read_cards(as_text(card), lang)) != 1:
        raise NotationError("Expected one card, such as 10♠, not {card!r}.", card=card)
    return cards[0]


def _hand_of(written: Sequence[_TypedCard], lang: str, whole: bool, elsewhere: int) -> int:
    hand = mask_of(each_once(_named(written, lang)))
    for suit in (card.suit for card in written if card.word in _SMALL):
        blanks = (bit(card_at(suit, rank)) for rank in range(BLANK_RANKS))
        if not (small := next((card for card in blanks if not card & (hand | elsewhere)), 0)):
            raise NotationError("No small card is left in {suit}: _ is a 7, an 8 or a 9.", suit=SUITS[suit])
        hand |= small
    if whole and len(written) != HAND_SIZE:
        raise NotationError("A hand has 8 cards, but this one has {count}.", count=len(written))
    if not 1 <= len(written) <= HAND_SIZE:
        raise NotationError("A player on turn holds 1 to 8 cards, but this hand has {count}.", count=len(written))
    return hand


def _typed_hand(hand: CardsLike, lang: str) -> Sequence[_TypedCard]:
    return _hand_in(as_text(hand), check_language(lang))


@functools.lru_cache(maxsize=len(SEATS))
def _hand_in(text: str, lang: str) -> Sequence[_TypedCard]:
    """Reading a deal goes through its hands several times."""
    return in_language(functools.partial(_written, is_hand=True), text, lang)


def read_hand(hand: CardsLike, lang: str = "en", *, whole: bool = True, elsewhere: int = 0) -> int:
    """A hand's mask: all eight cards or, if not `whole`, what is left of them. No `_` is taken from `elsewhere`."""
    written = _typed_hand(hand, lang)
    hint = say("x is read as the 10. For a small card, write _.") if any(card.doubtful for card in written) else ""
    try:
        cards = _hand_of(written, check_language(lang), whole, elsewhere)
    except NotationError as error:
        if hint:
            raise NotationError("{cause} {hint}", cause=error, hint=hint) from None
        raise
    if hint:
        notify(hint)
    return cards


def recalled_hand(hand: CardsLike, lang: str) -> RecalledHand:
    """Of a hand that `read_hand` accepts."""
    written = _typed_hand(hand, lang)
    small = tuple(card.suit for card in written if card.word in _SMALL)
    return RecalledHand(mask_of(_named(written, check_language(lang))), small)


def read_hands(hands: Sequence[CardsLike | None], lang: str) -> tuple[int, ...]:
    """A mask for each seat, South first, and 0 for None. No two `_` are the same card."""
    texts = {seat: as_text(hand) for seat, hand in enumerate(hands) if hand is not None}
    masks, taken, seat = [0] * len(hands), 0, 0
    try:
        for seat in texts:
            taken |= mask_of(set(_named(_typed_hand(texts[seat], lang), check_language(lang))))
        for seat in texts:
            masks[seat] = read_hand(texts[seat], lang, elsewhere=taken)
            taken |= masks[seat]
    except NotationError as error:
        raise NotationError("{seat}: {cause}", seat=SEATS[seat].title(), cause=error) from None
    return tuple(masks)
