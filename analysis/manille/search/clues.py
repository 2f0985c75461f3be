"""What the calls, the facts and the cards played reveal about the hidden hands, against chance alone."""

import functools
import math
import operator
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from manille.engine.arrays import EVERY_HOLDING, LENGTHS, holdings_in, points_held
from manille.engine.beliefs.layouts import Knowledge
from manille.engine.beliefs.posterior import Deals
from manille.engine.stats.separating import where_true
from manille.engine.stats.tally import Tally
from manille.game.cards import (
    HAND_SIZE,
    HIGH_CARDS,
    MANILLE,
    PACK,
    SEATS,
    SUIT_COUNT,
    SUIT_SIZE,
    bit,
    card_at,
    cards_in,
    suit_cards,
)
from manille.game.facts import TOTALS, Fact, most_of
from manille.game.question import Question
from manille.kernels.arrays import Array
from manille.search.findings import POINTS_HELD, TRUMPS_HELD, Clue, Tell

_LONG_SUITS, _LENGTHS_ASKED = (4, 5), (2, 3, 4, 5)
_FEW_POINTS, _MANY_POINTS = 10, 20
# A tally's work grows with the square of its rows, and these need no products between them.
_ROWS_A_TALLY = 6
# A fact is worth a sentence if its chance has moved this far, and by so many of its intervals.
_LEAST_SHIFT, _PROOF = 0.1, 2
# A hand's length and its total are counted together, as the digits of one number in this base.
_BASE = 64


def _facts_asked(seat: int, known: Knowledge, is_in_play: bool) -> Iterator[Fact]:
    """The facts that a player wonders about. In the play they are about what is left, not about the whole hand."""
    for suit in range(SUIT_COUNT):
        gone = (known.held[seat] & suit_cards(suit)).bit_count()
        yield Fact(seat, suit=suit, lengths=range(gone + 1))
        yield from (Fact(seat, suit=suit, lengths=range(gone + left, SUIT_SIZE + 1)) for left in _LENGTHS_ASKED)
    yield from (Fact(seat, has=bit(card)) for card in cards_in(known.hidden))
    if not is_in_play:
        yield from (Fact(seat, shape=(range(length, SUIT_SIZE + 1),)) for length in _LONG_SUITS)
        for total, few, many in (("manilles", 0, 2), ("points", _FEW_POINTS, _MANY_POINTS)):
            ends = range(few + 1), range(many, most_of(total) + 1)
            yield from (Fact(seat, total=total, amounts=amounts) for amounts in ends)


@functools.lru_cache(maxsize=1024)
def _by_chance(fact: Fact, held: int, hidden: int) -> float:
    """The exact chance of a fact about a hand that has the cards `held`, and is filled up from the `hidden` ones."""
    missing = HAND_SIZE - held.bit_count()
    if fact.has:
        return missing / hidden.bit_count()
    suits = zip(*(cards.to_bytes(SUIT_COUNT, "little") for cards in (held, hidden)), strict=True)
    possible = [EVERY_HOLDING & ~free == own for own, free in suits]
    keys, wanted = LENGTHS, [HAND_SIZE]
    if fact.total:
        keys, wanted = _BASE * LENGTHS + TOTALS[fact.total], [_BASE * HAND_SIZE + amount for amount in fact.amounts]
    hands = 0.0
    for case in fact.cases:
        counts = (np.bincount(keys, may & holdings_in(allowed)) for may, allowed in zip(possible, case, strict=True))
        hands += functools.reduce(np.convolve, counts)[wanted].sum()
    return hands / math.comb(hidden.bit_count(), missing)


@dataclass(frozen=True)
class ClueSums:
    """The running sums of all that is measured of the hidden hands, a few rows to a tally."""

    tallies: tuple[Tally, ...]

    @property
    def deals(self) -> int:
        return self.tallies[0].deals

    def __add__(self, other: "ClueSums") -> "ClueSums":
        return ClueSums(tuple(map(operator.add, self.tallies, other.tallies)))

    def row(self, number: int) -> tuple[Tally, int]:
        """The tally that holds a row, and its place there."""
        return self.tallies[number // _ROWS_A_TALLY], number % _ROWS_A_TALLY


class HiddenHands:
    """Measures the hidden hands over sampled deals: how often each fact holds, and their average trumps and points.

    Chance alone would deal the unseen cards at random, whatever was called and whoever failed to follow suit.
    """

    def __init__(self, question: Question) -> None:
        known, contract = Knowledge.of(question), question.auction.contract
        self._hidden, seats = known.hidden, known.open_seats
        asked = (fact for seat in seats for fact in _facts_asked(seat, known, bool(question.played)))
        chances = {fact: _by_chance(fact, known.held[fact.seat], known.hidden) for fact in asked if fact.lengths}
        self._by_chance = {fact: chance for fact, chance in chances.items() if 0 < chance < 1}
        trumps = 0 if contract is None else suit_cards(contract)
        manilles = (card_at(suit, MANILLE) for suit in range(SUIT_COUNT))
        shown = known.hidden & (PACK if question.history else trumps)
        self._subjects = ({TRUMPS_HELD: trumps} if trumps else {}) | {POINTS_HELD: PACK}
        self._subjects |= {str(card): bit(card) for card in manilles if bit(card) & shown}
        others = [seat for seat in range(len(SEATS)) if seat != question.seat or not question.hand]
        self._shares = {
            seat: (HAND_SIZE - known.held[seat].bit_count()) / max(known.hidden.bit_count(), 1) for seat in others
        }

    def _amounts(self, subject: str, hands: Array) -> Array:
        cards = hands & np.uint32(self._hidden & self._subjects[subject])
        return points_held(cards) if subject == POINTS_HELD else np.bitwise_count(cards)

    def sums(self, deals: Deals, deals_a_round: int) -> ClueSums:
        rows = [where_true(fact, deals.hands[fact.seat]) for fact in self._by_chance]
        rows += [self._amounts(subject, deals.hands[seat]) for seat in self._shares for subject in self._subjects]
        groups = (rows[first : first + _ROWS_A_TALLY] for first in range(0, len(rows), _ROWS_A_TALLY))
        return ClueSums(tuple(Tally.of(group, deals.weights, deals_a_round) for group in groups))

    def tells(self, sums: ClueSums) -> list[Tell]:
        """Each fact with its chance, the most telling first."""
        facts = enumerate(self._by_chance.items())
        found = (Tell(fact, Tally.share(*sums.row(number)), usual) for number, (fact, usual) in facts)
        return sorted(found, key=lambda tell: -round(_divergence(tell), 9))

    def averages(self, sums: ClueSums) -> tuple[Clue, ...]:
        """A clue for each hidden seat and subject."""
        clues: list[Clue] = []
        for seat, share in self._shares.items():
            for subject in self._subjects:
                average = Tally.estimate(*sums.row(len(self._by_chance) + len(clues)))
                clues.append(
                    Clue(seat, subject, average, share * int(self._amounts(subject, np.array([PACK], np.uint32))[0]))
                )
        return tuple(clues)


def _divergence(tell: Tell) -> float:
    """How far a fact's chance has moved, as the Kullback–Leibler divergence from chance alone."""
    sides = (tell.chance.value, tell.by_chance), (1 - tell.chance.value, 1 - tell.by_chance)
    return sum(chance * math.log(chance / usual) for chance, usual in sides if chance > 0)


def _topics(fact: Fact) -> set[object]:
    """What a fact is about. Two that share a topic say much the same."""
    if fact.has:
        return {fact.has, (fact.seat, "card", fact.named_suit)}
    if fact.total:
        return {(fact.seat, "strength")}
    return {(fact.seat, suit) for suit in (range(SUIT_COUNT) if fact.shape else [fact.suit])}


def worth_saying(tells: Iterable[Tell], question: Question) -> list[Tell]:
    """The facts that have clearly moved, but for small cards, those that were given, and those that repeat another."""
    picked, said = [], set[object]()
    # To one who has seen no card the side suits are all alike, so no sentence should single one out.
    sees_none = not (question.hand or question.played or question.facts)
    for tell in tells:
        fact, (chance, error) = tell.fact, tell.chance
        has_moved = abs(chance - tell.by_chance) > max(_LEAST_SHIFT, _PROOF * error)
        is_arbitrary = sees_none and fact.named_suit not in (None, question.auction.contract)
        if has_moved and not (fact.has & ~HIGH_CARDS or is_arbitrary) and said.isdisjoint(_topics(fact)):
            said |= _topics(fact)
            picked += [] if fact in question.facts else [tell]
    return picked
