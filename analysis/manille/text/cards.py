"""Reading cards as players type them, in each language, into the ranks and suits that the product prints."""

import contextlib
import functools
import itertools
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from manille.text.errors import NotationError
from manille.text.language import marked
from manille.text.reading import any_of, as_text, folded, in_language
from manille.text.vocabulary import RANK_WORDS, SUIT_WORDS, TRICK_WORD

# Ranks that name no card. Some players write an x for the 10, and others for a small card.
SMALL, FORGOTTEN, _X = "_", "?", "x"
_RANKS = {word: rank.upper() for word, rank in RANK_WORDS.items()}
_LOW_TO_HIGH = list(dict.fromkeys(_RANKS.values()))
_SMALL_RANKS = _LOW_TO_HIGH[:3]
_RANKS |= {"v": "J", "d": "Q", "r": "K", "1": "A", "t": "10", SMALL: SMALL, FORGOTTEN: FORGOTTEN, _X: _X}
_RANKS_IN = {"en": _RANKS, "fr": _RANKS, "nl": _RANKS | {"b": "J", "v": "Q", "h": "K"}}

_SYMBOLS = {"spades": "♠", "hearts": "♥", "diamonds": "♦", "clubs": "♣"}
_SUIT_NAMES = {word: _SYMBOLS[suit] for word, suit in SUIT_WORDS.items()}
_SUIT_LETTERS = {"en": "shdc", "fr": "pckt", "nl": "shrk"}
SUITS_IN = {
    lang: _SUIT_NAMES | dict(zip(letters, _SYMBOLS.values(), strict=True)) for lang, letters in _SUIT_LETTERS.items()
}

NOT_ALL_NAMED = marked("Here every card must be named: _ and ? cannot stand for one.")
_TRICK_SIZE = 4
_VOIDS = "-–—"
_BETWEEN_CARDS = r"[\s,;/|]"
_BETWEEN_TRICKS = r"[/|\r\n]"
# Among the cards played, a question mark that stands alone is a forgotten card.
_FORGOTTEN_CARD = re.compile(rf"{_BETWEEN_CARDS}*(?<![^\s,;/|])\?(?:{_BETWEEN_CARDS}+|$)")
_SUIT_WORD = re.compile(f"({any_of(_SUIT_NAMES)})")
_RANK_WORD = any_of(RANK_WORDS)
_DOTTED = re.compile(r"(?!\.+$)[^\s.]*(\.[^\s.]*){3}")
# `2.`, `2)`, `2:` or `2 -`; or `trick 2`, which needs no sign after it.
_TRICK_NUMBER = re.compile(rf"(?<![^\s,;/|])(?:{TRICK_WORD}\s*|\(?(?=[1-8](?:\.|\s*[:)–-])))([1-8])\s*[.:)–-]?")
_FULL_STOP = re.compile(rf"(?<![\s.])\. *(?={_BETWEEN_TRICKS}|$)")
# Only small cards come several to a suit. The case counts here, since `Xx` may be the 10 and a small card.
_SEVERAL_X = re.compile("xx+|XX+")
_ELLIPSIS = re.compile(r"\.{2,}$")


class TypedCard(NamedTuple):
    """A card as it was typed: its rank, which may be `_`, `?` or `x`, and its suit's symbol, which a lone `?` lacks."""

    rank: str
    suit: str

    def __str__(self) -> str:
        return self.rank + self.suit


# A suit has only 256 holdings, so a table of hands has the same ones again and again.
@functools.lru_cache(maxsize=1024)
def _read_holding(text: str, suit: str, lang: str) -> tuple[TypedCard, ...]:
    """Reads the ranks that a hand has in one suit."""
    words, ranks = re.findall(rf"{_RANK_WORD}|[^\s,;:/|]", text), _RANKS_IN[lang]
    if len(words) == 1 and words[0] in _VOIDS:
        return ()
    for word in words:
        if word not in ranks:
            raise NotationError(
                "'{word}' in '{text}' is not a rank. The ranks are 10 A K Q J 9 8 7.",
                word=word.upper(),
                text=text.strip().upper(),
            )
    return tuple(TypedCard(ranks[word], suit) for word in words)


def _read_holdings(holdings: Sequence[str], lang: str) -> list[TypedCard]:
    """Reads four holdings as spades, hearts, diamonds and clubs, unless each starts with its own suit's letter."""
    if sorted(holding.strip()[:1] for holding in holdings) == sorted(_SUIT_LETTERS[lang]):
        return _read_letter_first([holding.strip() for holding in holdings], lang)
    pairs = zip(holdings, _SYMBOLS.values(), strict=True)
    return [card for holding, suit in pairs for card in _read_holding(holding, suit, lang)]


def _read_letter_first(holdings: Sequence[str], lang: str) -> list[TypedCard]:
    """Reads words that start with a suit's letter, as in `SA SQ H10` or `SAQ H10`."""
    return [card for holding in holdings for card in _read_holding(holding[1:], SUITS_IN[lang][holding[0]], lang)]


def _read_dotted(text: str, lang: str) -> list[TypedCard]:
    if len(holdings := text.split(".")) != len(_SYMBOLS):
        raise NotationError(
            "A dotted hand has four suits, spades.hearts.diamonds.clubs, but '{text}' has {count}.",
            text=text.upper(),
            count=len(holdings),
        )
    return _read_holdings(holdings, lang)


def _read_suit_by_suit(text: str, lang: str) -> list[TypedCard]:
    _, *parts = _SUIT_WORD.split(text)
    pairs = zip(parts[::2], parts[1::2], strict=True)
    return [card for suit, holding in pairs for card in _read_holding(holding, _SUIT_NAMES[suit], lang)]


@functools.cache
def _card_pattern(lang: str) -> re.Pattern[str]:
    """The pattern of one card, rank first: `10♠`, `10S` or `dix de pique`."""
    name, letters = any_of(_SUIT_NAMES), any_of(word for word in _RANKS_IN[lang] if len(word) == 1)
    of = r"\s*(?:(?:of|de|van)\s+)?"
    # A suit's letter must touch a rank's letter, since some letters stand for both, and `as` is also the A♠.
    rank, suit = f"(?:{_RANK_WORD})(?={of}(?:{name}))|10|{letters}", f"{name}|[{_SUIT_LETTERS[lang]}]"
    return re.compile(rf"{_BETWEEN_CARDS}*({rank})(?:{of}(?={name}))?({suit}){_BETWEEN_CARDS}*")


def _read_card_by_card(text: str, lang: str, is_hand: bool) -> list[TypedCard]:
    cards, at = [], 0
    while at < len(text):
        if not is_hand and (match := _FORGOTTEN_CARD.match(text, at)):
            cards.append(TypedCard(FORGOTTEN, ""))
        elif match := _card_pattern(lang).match(text, at):
            cards.append(TypedCard(_RANKS_IN[lang][match[1]], SUITS_IN[lang][match[2]]))
        else:
            raise NotationError(
                "'{word}' is not a card. Write cards as 10♠ or 10{letter}, or a hand as 10AK7.108.Q.9.",
                word=text[at:].split()[0].upper(),
                letter=_SUIT_LETTERS[lang][0].upper(),
            )
        at = match.end()
    return cards


def _read_any_form(text: str, lang: str, is_hand: bool = False) -> list[TypedCard]:
    """Reads cards that are dotted, suit by suit or rank first; failing that, as four holdings or letter first."""
    if ("." in text and is_hand) or _DOTTED.fullmatch(text):
        # In a CSV file, an apostrophe keeps some hands from being taken for a formula or a number.
        return _read_dotted(text.removeprefix("'"), lang)
    if _SUIT_WORD.match(text):
        return _read_suit_by_suit(text, lang)
    try:
        return _read_card_by_card(text, lang, is_hand)
    except NotationError:
        words = re.findall(r"[^\s,;/|]+", text)
        with contextlib.suppress(NotationError):
            if is_hand and len(words) == len(_SYMBOLS):
                return _read_holdings(words, lang)
        with contextlib.suppress(NotationError):
            if words and all(word[0] in _SUIT_LETTERS[lang] and word[1:] for word in words):
                return _read_letter_first(words, lang)
        raise


def _between_marks(text: str) -> Iterator[tuple[int | None, str]]:
    """Each run of words between two trick marks, with the trick's number if that was written before it."""
    parts = _TRICK_NUMBER.split(_ELLIPSIS.sub("", text))
    numbers = list(map(int, parts[1::2]))
    for due, written in enumerate(numbers, 1):
        _check_trick_number(written, due)
    for number, part in zip([None, *numbers], parts[::2], strict=True):
        for run in re.split(_BETWEEN_TRICKS, _FULL_STOP.sub("", part)):
            if words := " ".join(run.split()).strip(f" ,;{_VOIDS}"):
                yield number, words
                number = None


def _check_trick_number(number: int | None, due: int) -> None:
    if number not in (None, due):
        raise NotationError("Trick {number} stands where trick {due} should be.", number=number, due=due)


def _read_tricks(text: str, lang: str) -> list[TypedCard]:
    cards, runs = list[TypedCard](), list(_between_marks(text))
    for place, (number, words) in enumerate(runs, 1):
        _check_trick_number(number, due := len(cards) // _TRICK_SIZE + 1)
        try:
            run = _read_any_form(words, lang)
        except NotationError as error:
            if words == text:
                raise
            raise NotationError("Trick {number}: {cause}", number=due, cause=error) from None
        may_be_open = place == len(runs) and (place == 1 or len(run) < _TRICK_SIZE)
        if len(run) % _TRICK_SIZE and not may_be_open:
            raise NotationError(
                "A trick has 4 cards, but trick {number} has {count}: {cards}.",
                number=due,
                count=len(run),
                cards=" ".join(map(str, run)),
            )
        cards += run
    return cards


def typed_play(played: object, lang: str) -> list[TypedCard]:
    """The cards played, in order. Wherever the text marks the end of a trick, a trick must end."""
    return in_language(_read_tricks, as_text(played), lang)


def _with_leading_tens(hand: Sequence[TypedCard]) -> list[TypedCard]:
    """Reads an x as the 10 where it comes first in its suit and before a named card, as in `xAK`.

    That is done only in a hand whose named cards all run from high to low.
    """
    holdings = {suit: [card.rank for card in hand if card.suit == suit] for suit in _SYMBOLS.values()}
    named = [[_LOW_TO_HIGH.index(rank) for rank in ranks if rank in _LOW_TO_HIGH] for ranks in holdings.values()]
    if {first > second for ranks in named for first, second in itertools.pairwise(ranks)} == {True}:
        for ranks in holdings.values():
            if ranks[1:] and ranks[0] == _X and ranks[1] in _LOW_TO_HIGH:
                ranks[0] = "10"
    return [TypedCard(rank, suit) for suit, ranks in holdings.items() for rank in ranks]


def typed_hand(hand: object, lang: str) -> list[TypedCard]:
    """The cards of a hand, in which a `?` is a small card too."""
    text = _SEVERAL_X.sub(lambda run: SMALL * len(run[0]), as_text(hand))
    cards = in_language(functools.partial(_read_any_form, is_hand=True), folded(text).replace(FORGOTTEN, SMALL), lang)
    return _with_leading_tens(cards) if _X in text.lower() else cards


def without_x(cards: Sequence[TypedCard], others: Sequence[TypedCard] = ()) -> list[TypedCard]:
    """Reads each x as the 10 or as a small card, whichever these cards and the `others` still leave possible.

    An x that could be either is refused.
    """

    def only_reading(suit: str) -> TypedCard:
        ranks = [card.rank for card in (*cards, *others) if card.suit == suit]
        if "10" in ranks:
            return TypedCard(SMALL, suit)
        if sum(rank in (*_SMALL_RANKS, SMALL) for rank in ranks) >= len(_SMALL_RANKS):
            return TypedCard("10", suit)
        raise NotationError(
            "x{suit} could be the 10{suit} or a small card. Write 10 for the manille, and 7, 8, 9 or _ otherwise.",
            suit=suit,
        )

    return [only_reading(card.suit) if card.rank == _X else card for card in cards]


def named_cards(text: str, lang: str) -> list[str]:
    """The printed form of each card in a folded text. All must be named, and marks between tricks are ignored."""
    words = text if _DOTTED.fullmatch(text) else " ".join(words for _, words in _between_marks(text))
    cards = without_x(_read_any_form(words, lang))
    if any(card.rank not in _LOW_TO_HIGH for card in cards):
        raise NotationError(NOT_ALL_NAMED)
    return list(map(str, cards))
