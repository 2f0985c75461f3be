"""Reading seats, and facts about their hands, as players type them."""

import functools
import itertools
import re
from collections.abc import Iterable

from manille.game.cards import HAND_SIZE, NO_TRUMP, SEATS, SYMBOLS, Card, cards_in, mask_of
from manille.game.facts import MOST, TOTALS, Fact
from manille.notation.cards import each_once
from manille.text.cards import SUITS_IN, named_cards
from manille.text.errors import IllegalError, NotationError
from manille.text.reading import any_of, as_text, in_language
from manille.text.vocabulary import COUNT_WORDS, NEIGHBOUR_WORDS, SEAT_WORDS

FactsLike = str | Iterable[str]
MAX_FACTS = 100
# Counting the layouts takes too long beyond this.
MOST_SEATS_WITH_POINTS = 2
# How many seats after the player's own, in the order of play.
_NEIGHBOURS = {"me": 0, "left": 1, "partner": 2, "right": 3}
_SIGNS = {"≥": ">=", "≤": "<=", "==": "="} | {sign: sign for sign in (">=", "<=", "=", ">", "<")}


def read_seat(word: str, own_seat: int) -> int:
    if word in NEIGHBOUR_WORDS:
        return (own_seat + _NEIGHBOURS[NEIGHBOUR_WORDS[word]]) % len(SEATS)
    if word not in SEAT_WORDS:
        raise NotationError(
            "'{word}' is not a seat. The seats are {seats}, partner, left and right.", word=word, seats=", ".join(SEATS)
        )
    return SEATS.index(SEAT_WORDS[word])


def _read_range(sign: str, count: int, up_to: str | None, highest: int, text: str) -> range:
    if up_to and sign != "=":
        raise NotationError("Write a range with an equals sign, as in spades=4-5, not '{text}'.", text=text)
    fewest = {">=": count, "=": count, ">": count + 1}.get(sign, 0)
    most = {"<=": count, "=": int(up_to or count), "<": count - 1}.get(sign, highest)
    if not (allowed := range(fewest, min(most, highest) + 1)):
        raise IllegalError("'{text}' is impossible: a hand holds 0 to {most} of those.", text=text, most=highest)
    return allowed


def _suit_named(word: str, contract: int | None, text: str, lang: str) -> int:
    if COUNT_WORDS.get(word) == "trumps":
        if contract is None or contract == NO_TRUMP:
            raise IllegalError("No suit is trumps here, so in '{text}' name one, as in spades=5.", text=text)
        return contract
    if word not in SUITS_IN[lang]:
        raise NotationError("'{word}' in '{text}' is not a suit, nor trumps, points or manilles.", word=word, text=text)
    return SYMBOLS.index(SUITS_IN[lang][word])


def _read_fact(own_seat: int, contract: int | None, text: str, lang: str) -> Fact:
    if match := re.fullmatch(r"(\w+)\s+(has|have|a|ai|heeft|heb|lacks?|n['’]ai? pas|mist?)\s+(.+)", text):
        seat = read_seat(match[1], own_seat)
        if cards := mask_of(each_once(map(Card, named_cards(match[3], lang)))):
            return Fact(seat, lacks=cards) if match[2].startswith(("lack", "n", "mis")) else Fact(seat, has=cards)
    elif match := re.fullmatch(rf"(\w+)\s+([^\s<>=≥≤]+)\s*({any_of(_SIGNS)})\s*([0-9]+)(?:\s*[-–]\s*([0-9]+))?", text):
        seat, bounds = read_seat(match[1], own_seat), (_SIGNS[match[3]], int(match[4]), match[5])
        if (total := COUNT_WORDS.get(match[2], "")) in TOTALS:
            return Fact(seat, total=total, amounts=_read_range(*bounds, MOST[total], text))
        suit = _suit_named(match[2], contract, text, lang)
        return Fact(seat, suit=suit, lengths=_read_range(*bounds, HAND_SIZE, text))
    raise NotationError(
        "'{text}' is not a fact. Write one like 'north has 10♥ A♥', 'west lacks 10♠' or 'me spades>=5'.", text=text
    )


def facts_of_any_seat(given: FactsLike, own_seat: int, lang: str, contract: int | None) -> tuple[Fact, ...]:
    """Reads facts without checking them against a hand, so they may be about the player's own seat too."""
    several = isinstance(given, Iterable) and not isinstance(given, str)
    texts = list(itertools.islice(given, MAX_FACTS + 1)) if several else [given]
    if len(texts) > MAX_FACTS:
        raise NotationError("There are more facts than the limit of {limit}.", limit=MAX_FACTS)
    read = functools.partial(_read_fact, own_seat, contract)
    facts = tuple(in_language(read, as_text(text), lang) for text in texts if text != "")
    if len({fact.seat for fact in facts if fact.total == "points"}) > MOST_SEATS_WITH_POINTS:
        raise NotationError("Points can be given for {limit} seats at most.", limit=MOST_SEATS_WITH_POINTS)
    return facts


def read_facts(given: FactsLike, dealt: int, own_seat: int, lang: str, contract: int | None = None) -> tuple[Fact, ...]:
    """The facts about the other seats, checked against the eight cards that the player himself was dealt."""
    facts = facts_of_any_seat(given, own_seat, lang, contract)
    for fact in facts:
        if fact.seat == own_seat and not fact.holds_for(dealt):
            raise IllegalError("'{fact}' is not true of your hand, and you sit there.", fact=fact)
        if fact.seat != own_seat and fact.has & dealt:
            card = next(cards_in(fact.has & dealt))
            raise IllegalError("'{fact}' is impossible: {card} is in your own hand.", fact=fact, card=card)
    return tuple(fact for fact in facts if fact.seat != own_seat)
