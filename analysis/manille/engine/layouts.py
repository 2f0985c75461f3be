"""The layouts of the hidden cards that are still possible: counted exactly, and drawn without rejection.

Each suit's hidden cards split among the three hidden seats in at most 3⁸ ways. The splits that fit what
is known are grouped by their lengths, and a shape is one group a suit that fills every hand exactly.
"""

import dataclasses
import functools
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from manille.engine.dealing import random_bits
from manille.game.cards import HAND_SIZE, ONE_SUIT, PACK, SEATS, SUIT_SIZE, SUITS
from manille.game.facts import Fact
from manille.game.question import Question
from manille.kernels.arrays import Array
from manille.kernels.play.dealing import LAYOUT_DRAWS, AliasTables, Pack, draw_layouts, fill_alias_tables
from manille.text.errors import IllegalError

_SEATS = range(len(SEATS))
# The share of draws at each power of the tilt. The milder ones keep rare explanations of the calls in sight.
_MIXTURE = {1.0: 0.65, 0.5: 0.25, 0.0: 0.1}


@dataclass(frozen=True)
class Knowledge:
    """What is certain of the four hands as dealt."""

    held: tuple[int, ...]  # by seat: my own cards, and those that each has played
    barred: tuple[int, ...]  # by seat: cards that he cannot hold besides
    facts: tuple[Fact, ...] = ()

    @classmethod
    def of(cls, question: Question) -> "Knowledge":
        history = question.history
        held = [history.played_by(seat) if history else 0 for seat in _SEATS]
        held[question.seat] |= question.hand
        return cls(tuple(held), tuple(history.denied(seat) if history else 0 for seat in _SEATS), question.facts)

    def splits(self, suit: int) -> Array:
        """[split, seat]: every way that the suit can have been dealt."""

        def part(cards: int) -> int:
            return cards >> suit * SUIT_SIZE & ONE_SUIT

        splits = np.array([[part(cards) for cards in self.held]], np.uint8)
        hidden = part(PACK - sum(self.held))
        open_seats = [seat for seat in _SEATS if self.held[seat].bit_count() < HAND_SIZE]
        for card in (1 << rank for rank in range(SUIT_SIZE) if hidden >> rank & 1):
            takers = [seat for seat in open_seats if not part(self.barred[seat]) & card]
            gifts = np.eye(len(SEATS), dtype=np.uint8)[takers] * np.uint8(card)
            splits = (splits[:, None] | gifts).reshape(-1, len(SEATS))
        for fact in self.facts:
            cards = splits[:, fact.seat]
            fits = (cards & part(fact.has) == part(fact.has)) & (cards & part(fact.lacks) == 0)
            if fact.suit == suit:
                fits &= np.isin(np.bitwise_count(cards), fact.lengths)
            splits = splits[fits]
        return splits


def _alias_tables(weights: Array, starts: Array) -> AliasTables:
    sizes = np.diff(starts)
    shares = weights / np.repeat(np.add.reduceat(weights, starts[:-1]) / sizes, sizes)
    tables = AliasTables(starts, np.empty((len(weights), 2), np.uint32))
    fill_alias_tables(shares, tables, *np.empty((2, len(weights)), np.uint32))
    return tables


class Layouts:
    def __init__(self, knowledge: Knowledge) -> None:
        splits, lengths, sizes = [], [], []
        for suit in range(len(SUITS)):
            of_suit = knowledge.splits(suit)
            # The four seats' lengths as one number, a byte each, so that lengths add up in one go.
            packed = np.bitwise_count(of_suit).view(np.uint32).ravel().astype(np.int64)
            splits.append(of_suit[np.argsort(packed, kind="stable")])
            group_lengths, group_sizes = np.unique(packed, return_counts=True)
            lengths.append(group_lengths)
            sizes.append(group_sizes)
        self.splits = np.concatenate(splits)
        self.suit_starts = np.cumsum([len(of_suit) for of_suit in splits[:-1]])
        self.starts = np.concatenate([[0], *sizes]).cumsum()
        self.shapes = _shapes(lengths) if all(map(len, lengths)) else np.empty((len(SUITS), 0), np.uint16)
        self.count = int(np.diff(self.starts).take(self.shapes).prod(axis=0).sum())

    def every(self) -> Array:
        """[seat, layout]: each layout once."""
        found = []
        for groups in self.shapes.T:
            hands: Array = np.zeros((1, len(SEATS)), np.uint32)
            for suit, group in enumerate(groups):
                splits = self.splits[self.starts[group] : self.starts[group + 1]].astype(np.uint32)
                hands = (hands[:, None] | splits << suit * SUIT_SIZE).reshape(-1, len(SEATS))
            found.append(hands)
        return np.ascontiguousarray(np.concatenate(found).T)

    def dealer(self, tilts: Array | None = None) -> "Dealer":
        """Favours a layout by the product of its four splits' `tilts`; without any, it draws uniformly."""
        mixture = {0.0: 1.0} if tilts is None else _MIXTURE
        tilts = np.ones(len(self.splits)) if tilts is None else tilts
        # Each part of the mixture has its own copy of the splits and the shapes.
        split_weights = np.array([tilts**power for power in mixture])
        group_weights = np.add.reduceat(split_weights, self.starts[:-1], axis=1)
        shape_weights = functools.reduce(np.multiply, (group_weights.take(groups, axis=1) for groups in self.shapes))
        scales = np.array([*mixture.values()]) / shape_weights.sum(axis=1)
        copies, groups = np.arange(len(mixture)), len(self.starts) - 1
        starts = np.append(np.add.outer(copies * len(tilts), self.starts[:-1]), split_weights.size)
        return Dealer(
            self,
            tilts,
            dict(zip(mixture, scales * self.count, strict=True)),
            Pack(
                _alias_tables((shape_weights * scales[:, None]).ravel(), np.array([0, shape_weights.size])),
                np.concatenate([self.shapes + copy * groups for copy in range(len(mixture))], axis=1),
                _alias_tables(split_weights.ravel(), starts),
                np.tile(self.splits.view(np.uint32).ravel(), len(mixture)),
                np.tile(tilts, len(mixture)),
            ),
        )


def _shapes(lengths: Sequence[Array]) -> Array:
    """[suit, shape]: the groups, numbered through all suits, that give every seat eight cards."""
    full_hands = int.from_bytes(bytes([HAND_SIZE] * len(SEATS)))
    missing = full_hands - (lengths[0][:, None, None] + lengths[1][:, None] + lengths[2])
    last = np.searchsorted(lengths[3], missing).clip(max=len(lengths[3]) - 1)
    fits = lengths[3][last] == missing
    first_groups = np.cumsum([0, *map(len, lengths[:-1])])
    return (np.array([*np.nonzero(fits), last[fits]]) + first_groups[:, None]).astype(np.uint16)  # type: ignore[no-any-return]


@dataclass(frozen=True)
class Dealer:
    layouts: Layouts
    tilts: Array
    scales: dict[float, float]  # of each power of the tilt, in a layout's odds of being drawn
    pack: Pack

    def draw(self, rng: np.random.Generator, count: int) -> tuple[Array, Array]:
        """Hands as dealt [seat, deal], and how many times likelier each layout was than in a uniform draw."""
        hands, tilt = np.empty((len(SEATS), count), np.uint32), np.empty(count)
        draw_layouts(random_bits(rng, count * LAYOUT_DRAWS).reshape(LAYOUT_DRAWS, count), self.pack, hands, tilt)
        return hands, functools.reduce(np.add, (scale * tilt**power for power, scale in self.scales.items()))


def possible_layouts(question: Question) -> Layouts:
    """The layouts of a question, or a refusal that names the fewest facts that clash."""
    knowledge = Knowledge.of(question)
    layouts = Layouts(knowledge)
    if layouts.count:
        return layouts
    clash = list(dict.fromkeys(knowledge.facts))
    for fact in list(clash):
        others = [other for other in clash if other != fact]
        if not Layouts(dataclasses.replace(knowledge, facts=tuple(others))).count:
            clash = others
    raise IllegalError(
        "No deal fits {facts} together with your hand and the cards played."
        if question.history
        else "No deal fits {facts} together with your hand: there are not the cards for it.",
        facts=" and ".join(f"'{fact}'" for fact in clash),
    )
