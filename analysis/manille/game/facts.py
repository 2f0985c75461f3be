"""What a player knows of the other hands besides the calls: the `--given` facts."""

import functools
import itertools
import re
from collections.abc import Iterable
from dataclasses import dataclass

from manille.game.cards import HAND_SIZE, SEATS, SUIT_SIZE, SUITS, cards_in, listed, mask_of, suit_cards
from manille.game.notation import cards_in_language, in_language, suits_of
from manille.text.errors import IllegalError, NotationError
from manille.text.reading import any_of, as_text
from manille.text.vocabulary import NEIGHBOUR_WORDS, SEAT_WORDS

FactsLike = str | Iterable[str]

MAX_FACTS = 100

# How many seats after the player's own, in the order of play.
_NEIGHBOURS = {"left": 1, "partner": 2, "right": 3}
_SIGNS = {"≥": ">=", "≤": "<=", "==": "="} | {sign: sign for sign in (">=", "<=", "=", ">", "<")}


@dataclass(frozen=True)
class Fact:
    """Something known of the eight cards dealt to a seat: cards that it has or lacks (masks), or a suit's length."""

    seat: int
    has: int = 0
    lacks: int = 0
    suit: int = 0
    lengths: range = range(SUIT_SIZE + 1)

    def __str__(self) -> str:
        seat = SEATS[self.seat]
        if self.has or self.lacks:
            return f"{seat} {'has' if self.has else 'lacks'} {listed(cards_in(self.has | self.lacks))}"
        fewest, most = self.lengths[0], self.lengths[-1]
        bound = f"={most}" if fewest == most else f">={fewest}" if fewest else f"<={most}"
        return f"{seat} {SUITS[self.suit]}{bound}"

    def holds_for(self, hand: int) -> bool:
        length = (hand & suit_cards(self.suit)).bit_count()
        return not self.has & ~hand and not self.lacks & hand and length in self.lengths


def read_seat(word: str, own_seat: int) -> int:
    if word in NEIGHBOUR_WORDS:
        return (own_seat + _NEIGHBOURS[NEIGHBOUR_WORDS[word]]) % len(SEATS)
    if word not in SEAT_WORDS:
        raise NotationError(
            "'{word}' is not a seat. The seats are {seats}, partner, left and right.", word=word, seats=", ".join(SEATS)
        )
    return SEATS.index(SEAT_WORDS[word])


def _read_lengths(sign: str, count: int, text: str) -> range:
    fewest = {">=": count, "=": count, ">": count + 1}.get(sign, 0)
    most = {"<=": count, "=": count, "<": count - 1}.get(sign, HAND_SIZE)
    if not (lengths := range(fewest, min(most, HAND_SIZE) + 1)):
        raise IllegalError("'{text}' is impossible: a hand holds 0 to 8 cards of a suit.", text=text)
    return lengths


def _read_fact(own_seat: int, text: str, lang: str) -> Fact:
    if match := re.fullmatch(r"(\w+)\s+(has|a|heeft|lacks|n['’]a pas|mist)\s+(.+)", text):
        seat = read_seat(match[1], own_seat)
        if cards := mask_of(cards_in_language(match[3], lang)):
            return Fact(seat, has=cards) if match[2] in ("has", "a", "heeft") else Fact(seat, lacks=cards)
    elif match := re.fullmatch(rf"(\w+)\s+([^\s<>=≥≤]+)\s*({any_of(_SIGNS)})\s*([0-9]+)", text):
        seat, suits = read_seat(match[1], own_seat), suits_of(lang)
        if match[2] not in suits:
            raise NotationError("'{word}' in '{text}' is not a suit.", word=match[2], text=text)
        return Fact(seat, suit=suits[match[2]], lengths=_read_lengths(_SIGNS[match[3]], int(match[4]), text))
    raise NotationError(
        "'{text}' is not a fact. Write one like 'north has 10♥ A♥', 'west lacks 10♠' or 'partner spades>=2'.", text=text
    )


def read_facts(given: FactsLike, dealt: int, own_seat: int, lang: str) -> tuple[Fact, ...]:
    """The facts about the other seats, checked against the eight cards that the player himself was dealt."""
    several = isinstance(given, Iterable) and not isinstance(given, str)
    texts = list(itertools.islice(given, MAX_FACTS + 1)) if several else [given]
    if len(texts) > MAX_FACTS:
        raise NotationError("There are more facts than the limit of {limit}.", limit=MAX_FACTS)
    read = functools.partial(_read_fact, own_seat)
    facts = [in_language(read, as_text(text), lang) for text in texts if text != ""]
    for fact in facts:
        if fact.seat == own_seat and not fact.holds_for(dealt):
            raise IllegalError("'{fact}' is not true of your hand, and you sit there.", fact=fact)
        if fact.seat != own_seat and fact.has & dealt:
            card = next(cards_in(fact.has & dealt))
            raise IllegalError("'{fact}' is impossible: {card} is in your own hand.", fact=fact, card=card)
    return tuple(fact for fact in facts if fact.seat != own_seat)
