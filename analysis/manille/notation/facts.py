"""Reading seats, and facts about their hands, as players type them."""

import functools
import itertools
import math
import re
from collections.abc import Iterable
from dataclasses import replace

from manille.game.cards import HAND_SIZE, NO_TRUMP, SEATS, SUIT_COUNT, SYMBOLS, Card, cards_in, mask_of
from manille.game.facts import SIDES, TOTALS, Fact, most_of
from manille.notation.cards import each_once
from manille.text.cards import SUITS_IN, named_cards
from manille.text.errors import IllegalError, NotationError
from manille.text.reading import any_of, as_text, in_language
from manille.text.vocabulary import (
    COUNT_WORDS,
    HAS_WORD,
    LACKS_WORD,
    NEIGHBOUR_WORDS,
    OR_WORD,
    SEAT_WORDS,
    SIDE_WORDS,
    SUIT_WORDS,
)

FactsLike = str | Iterable[str]
MAX_FACTS, MAX_ALTERNATIVES = 100, 8
# Counting the layouts takes too long beyond these.
MOST_SEATS_WITH_POINTS, MOST_SEATS_WITH_MANILLES, MAX_CASES = 2, 4, 64
# How many seats after the player's own, in the order of play.
_NEIGHBOURS = {"me": 0, "left": 1, "partner": 2, "right": 3}
_SIGNS = {"≥": ">=", "≤": "<=", "==": "="} | {sign: sign for sign in (">=", "<=", "=", ">", "<")}
_CARDS_HELD = re.compile(rf"(?:({HAS_WORD})|{LACKS_WORD})\s+(.+)")
_COUNT = re.compile(rf"([^\s<>=≥≤]+)\s*({any_of(_SIGNS)})\s*([0-9]+(?:\s*[-–]\s*[0-9]+)*)")
# The Dutch for `or` is also the middle of `ace of spades`.
_OR = re.compile(rf"\s+(?:{OR_WORD}|of(?!\s+(?:{any_of(SUIT_WORDS)})(?:,|\s*$|\s+[^\s<>=≥≤])))\s+")


def read_seat(word: str, own_seat: int) -> int:
    """The seat that a folded word names. `partner`, `left` and `right` are meant from `own_seat`."""
    if word in NEIGHBOUR_WORDS:
        return (own_seat + _NEIGHBOURS[NEIGHBOUR_WORDS[word]]) % len(SEATS)
    if word not in SEAT_WORDS:
        raise NotationError(
            "'{word}' is not a seat. The seats are {seats}, partner, left and right.", word=word, seats=", ".join(SEATS)
        )
    return SEATS.index(SEAT_WORDS[word])


def _whose(word: str, own_seat: int) -> Fact:
    """A fact that says nothing yet, about the seat or the side that a word names."""
    sides = {"us": own_seat % 2, "them": 1 - own_seat % 2} | {side: number for number, side in enumerate(SIDES)}
    if (side := SIDE_WORDS.get(word)) in sides:
        return Fact(sides[side], of_side=True)
    try:
        return Fact(read_seat(word, own_seat))
    except NotationError as error:
        raise NotationError("{cause} A fact may also be about us, them, declarers or defenders.", cause=error) from None


def _read_range(sign: str, numbers: list[int], highest: int, text: str) -> range:
    """The counts from 0 to `highest` that a comparison such as `>=3` or `=4-5` allows."""
    if numbers[2:] or (numbers[1:] and sign != "="):
        raise NotationError("Write a range with an equals sign, as in spades=4-5, not '{text}'.", text=text)
    fewest = {">=": numbers[0], "=": numbers[0], ">": numbers[0] + 1}.get(sign, 0)
    most = {"<=": numbers[0], "=": numbers[-1], "<": numbers[0] - 1}.get(sign, highest)
    if not (allowed := range(fewest, min(most, highest) + 1)):
        raise IllegalError("'{text}' is impossible: a hand holds 0 to {most} of those.", text=text, most=highest)
    return allowed


def _read_shape(whose: Fact, sign: str, numbers: list[int], text: str) -> Fact:
    """Reads the lengths of the longest suits, as in `shape=4-3` or `shape=4310`, or a bound on the longest."""
    if whose.of_side:
        raise NotationError("A shape is that of one hand, so in '{text}' name a seat.", text=text)
    if sign != "=":
        fact = replace(whose, shape=(_read_range(sign, numbers, HAND_SIZE, text),))
    else:
        lengths = sorted(map(int, "".join(map(str, numbers))), reverse=True)
        fact = replace(whose, shape=tuple(range(length, length + 1) for length in lengths))
    if fact.shape[SUIT_COUNT:] or not fact.cases:
        raise IllegalError("'{text}' is impossible: no hand of eight cards has such longest suits.", text=text)
    return fact


def _suit_named(word: str, contract: int | None, text: str, lang: str) -> int:
    if COUNT_WORDS.get(word) == "trumps":
        if contract is None or contract == NO_TRUMP:
            raise IllegalError("No suit is trumps here, so in '{text}' name one, as in spades=5.", text=text)
        return contract
    if word not in SUITS_IN[lang]:
        raise NotationError(
            "'{word}' in '{text}' is not a suit, nor trumps, shape, points or manilles.", word=word, text=text
        )
    return SYMBOLS.index(SUITS_IN[lang][word])


def _read_predicate(whose: Fact, words: str, contract: int | None, text: str, lang: str) -> Fact:
    """Reads the `words` that say one thing about a seat or a side. `text` is the whole fact, for messages."""
    if match := _COUNT.fullmatch(words):
        sign, numbers = _SIGNS[match[2]], list(map(int, re.findall("[0-9]+", match[3])))
        if (counted := COUNT_WORDS.get(match[1], "")) == "shape":
            return _read_shape(whose, sign, numbers, text)
        if counted in TOTALS:
            amounts = _read_range(sign, numbers, most_of(counted, len(whose.seats)), text)
            return replace(whose, total=counted, amounts=amounts)
        suit = _suit_named(match[1], contract, text, lang)
        return replace(whose, suit=suit, lengths=_read_range(sign, numbers, HAND_SIZE, text))
    if (match := _CARDS_HELD.fullmatch(words)) and (cards := each_once(map(Card, named_cards(match[2], lang)))):
        return replace(whose, has=mask_of(cards)) if match[1] else replace(whose, lacks=mask_of(cards))
    raise _not_a_fact(text)


def _not_a_fact(text: str) -> NotationError:
    return NotationError(
        "'{text}' is not a fact. Write one like 'north has 10♥ A♥', 'west lacks 10♠' or 'me spades>=5'.", text=text
    )


def _says_something(words: str) -> bool:
    return bool(_COUNT.fullmatch(words) or _CARDS_HELD.fullmatch(words))


def _in_full(words: str, before: Fact, own_seat: int, text: str) -> str:
    """The words after an `or`, without a seat that is repeated, and with a `has` that was left unsaid."""
    first, _, rest = words.partition(" ")
    if first in SEAT_WORDS | NEIGHBOUR_WORDS | SIDE_WORDS:
        if _whose(first, own_seat).seats != before.seats:
            raise NotationError("'or' joins facts about one seat or one side, but '{text}' names two.", text=text)
        return rest
    if before.lacks and not _says_something(words):
        raise NotationError(
            "'{text}' can be read in two ways. For neither card, write 'lacks 10♠ K♠'. "
            "For not both, write 'lacks 10♠ or lacks K♠'.",
            text=text,
        )
    return f"has {words}" if before.has and not _says_something(words) else words


def _read_fact(own_seat: int, contract: int | None, text: str, lang: str) -> Fact:
    who, _, said = " ".join(text.split()).partition(" ")
    first, *others = _OR.split(said)
    if not _says_something(first):
        raise _not_a_fact(text)
    facts = [_read_predicate(whose := _whose(who, own_seat), first, contract, text, lang)]
    if len(others) >= MAX_ALTERNATIVES:
        raise NotationError("'or' can join {limit} facts at most.", limit=MAX_ALTERNATIVES)
    for words in others:
        facts.append(_read_predicate(whose, _in_full(words, facts[-1], own_seat, text), contract, text, lang))
    if others and any(fact.total for fact in facts):
        raise NotationError(
            "'or' joins cards, lengths and shapes, but not the points or manilles in '{text}'.", text=text
        )
    return replace(whose, any_of=tuple(facts)) if others else facts[0]


def facts_of_any_seat(given: FactsLike, own_seat: int, lang: str, contract: int | None) -> tuple[Fact, ...]:
    """Reads facts without checking them against a hand, so they may be about the player's own seat too."""
    several = isinstance(given, Iterable) and not isinstance(given, str)
    texts = list(itertools.islice(given, MAX_FACTS + 1)) if several else [given]
    if len(texts) > MAX_FACTS:
        raise NotationError("There are more facts than the limit of {limit}.", limit=MAX_FACTS)
    read = functools.partial(_read_fact, own_seat, contract)
    facts = tuple(in_language(read, as_text(text), lang) for text in texts if text != "")
    if len({fact.seats for fact in facts if fact.total == "points"}) > MOST_SEATS_WITH_POINTS:
        raise NotationError("Points can be given for {limit} seats at most.", limit=MOST_SEATS_WITH_POINTS)
    if len({fact.seats for fact in facts if fact.total == "manilles"}) > MOST_SEATS_WITH_MANILLES:
        raise NotationError("Manilles can be given for {limit} seats or sides at most.", limit=MOST_SEATS_WITH_MANILLES)
    if (cases := math.prod(len(fact.cases) for fact in set(facts))) > MAX_CASES:
        raise NotationError(
            "The shapes and the 'or' in these facts make {cases:,} cases, and the limit is {limit}. "
            "Name a suit in place of a shape.",
            cases=cases,
            limit=MAX_CASES,
        )
    return facts


def read_facts(given: FactsLike, dealt: int, own_seat: int, lang: str, contract: int | None = None) -> tuple[Fact, ...]:
    """The facts about the other seats, checked against the eight cards that the player himself was dealt."""
    facts = facts_of_any_seat(given, own_seat, lang, contract)
    for fact in facts:
        if fact.seats == (own_seat,) and not fact.holds_for(dealt):
            raise IllegalError("'{fact}' is not true of your hand, and you sit there.", fact=fact)
        if own_seat not in fact.seats and fact.has & dealt:
            card = next(cards_in(fact.has & dealt))
            raise IllegalError("'{fact}' is impossible: {card} is in your own hand.", fact=fact, card=card)
    return tuple(fact for fact in facts if fact.seats != (own_seat,))
