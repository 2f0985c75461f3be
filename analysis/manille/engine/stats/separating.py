"""The simple facts about a hand, and how well each separates high figures from low ones."""

from collections.abc import Iterator

import numpy as np

from manille.engine.arrays import holdings, holdings_in
from manille.game.cards import HAND_SIZE, PACK, SUIT_COUNT, bit, cards_in, suit_cards
from manille.game.facts import TOTALS, Fact, most_of
from manille.kernels.arrays import Array


def simple_facts(seat: int) -> Iterator[Fact]:
    """List the facts about a seat: each bound on a length, the points or the manilles, and each card held or lacked."""
    for suit in range(SUIT_COUNT):
        for count in range(1, HAND_SIZE + 1):
            yield from (Fact(seat, suit=suit, lengths=each) for each in (range(count, HAND_SIZE + 1), range(count)))
    for card in cards_in(PACK):
        yield from (Fact(seat, has=bit(card)), Fact(seat, lacks=bit(card)))
    for total in reversed(TOTALS):
        for count in range(1, end := most_of(total) + 1):
            yield from (Fact(seat, total=total, amounts=each) for each in (range(count, end), range(count)))


def where_true(fact: Fact, hands: Array) -> Array:
    """For each of the hands, whether the fact holds for it. For a fact about a side, a hand is both their cards."""
    if fact.shape or fact.any_of:
        by_suit = holdings(hands).T
        fits = (
            [holdings_in(allowed)[held] for allowed, held in zip(case, by_suit, strict=True)] for case in fact.cases
        )
        return np.any([np.all(of_case, axis=0) for of_case in fits], axis=0)  # type: ignore[no-any-return]
    if fact.has or fact.lacks:
        return hands & (fact.has | fact.lacks) == fact.has  # type: ignore[no-any-return]
    if fact.total:
        counts, allowed = np.array(TOTALS[fact.total])[holdings(hands)].sum(axis=1), fact.amounts
    else:
        counts, allowed = np.bitwise_count(hands & suit_cards(fact.suit)), fact.lengths
    return (allowed.start <= counts) & (counts < allowed.stop)  # type: ignore[no-any-return]


def separation(holds: Array, figures: Array, shares: Array) -> float:
    """How strongly a fact goes with high figures: their covariance over its deviation. The `shares` add up to 1."""
    chance = (shares * holds).sum()
    return float((shares * (holds - chance) * figures).sum() / np.sqrt(chance * (1 - chance)))
