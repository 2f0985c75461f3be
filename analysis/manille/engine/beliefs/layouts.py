"""The layouts of the hidden cards that are still possible: counted exactly, and drawn without rejection.

Each suit's hidden cards split among the three hidden seats in at most 3⁸ ways. The splits that fit what
is known are grouped by their lengths, and a shape is one group a suit that fills every hand exactly.
"""

import dataclasses
import functools
import itertools
import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from manille.engine.arrays import cards_of, holdings, holdings_in
from manille.engine.beliefs.hand_totals import TotalBounds
from manille.engine.play.dealing import Purpose, filled_up, random_bits, shuffled, stream
from manille.engine.play.pack import Pack, split_numbers
from manille.engine.watch import stop_if_asked
from manille.game.cards import HAND_SIZE, ONE_SUIT, PACK, SEATS, SUIT_SIZE, SUITS, bit, suit_cards
from manille.game.facts import Fact
from manille.game.question import Question
from manille.kernels.arrays import Array
from manille.kernels.play.dealing import LAYOUT_DRAWS, AliasTables, LayoutTables, draw_layouts, fill_alias_tables
from manille.text.errors import IllegalError
from manille.text.language import in_words

_SEATS = range(len(SEATS))
# The share of draws at each power of the bias. The milder ones keep rare explanations of the calls in sight.
_MIXTURE = {1.0: 0.65, 0.5: 0.25, 0.0: 0.1}
_DRAWS_FOR_A_TILT, _DRAWS_TO_REJECT_FROM = 4096, 16_384


# By the cards that a hand has so far: its factor in the number of ways to deal the rest.
_WAYS_TO_FILL = np.array([1 / math.factorial(HAND_SIZE - count) for count in range(HAND_SIZE + 1)] + [0] * SUIT_SIZE)

_NO_BOUNDS = TotalBounds(())

# A function like `Proposal.draw`.
Draw = Callable[[np.random.Generator, int], tuple[Array, Array]]


@dataclass(frozen=True)
class Knowledge:
    """The hard constraints on the four hands as dealt, from one seat's view: who must hold what, and who cannot."""

    held: tuple[int, ...]  # by seat: my own cards, and those that each has played
    barred: tuple[int, ...]  # by seat: cards that he cannot hold besides
    facts: tuple[Fact, ...] = ()

    @classmethod
    def of(cls, question: Question) -> "Knowledge":
        held, barred = [0] * len(SEATS), [0] * len(SEATS)
        held[question.seat] = question.hand
        if history := question.history:
            for seat, card in zip(history.seats, map(bit, history.played), strict=True):
                held[seat] |= card
            for denial in history.denials:
                barred[denial.seat] |= denial.cards
        return cls(tuple(held), tuple(barred), question.facts)

    @property
    def hidden(self) -> int:
        return PACK - sum(self.held)

    @property
    def open_seats(self) -> list[int]:
        """The seats that hold some of the hidden cards."""
        return [seat for seat in _SEATS if self.held[seat].bit_count() < HAND_SIZE]

    @property
    def is_unconstrained(self) -> bool:
        """Whether any hidden card may lie with any of the open seats."""
        seats = self.open_seats
        return bool(seats) and not self.facts and not any(self.barred[seat] & self.hidden for seat in seats)

    def splits(self, suit: int) -> Array:
        """List every way that the suit can have been dealt, the facts aside, as holdings [split, seat]."""

        def part(cards: int) -> int:
            return cards >> suit * SUIT_SIZE & ONE_SUIT

        words = np.array([sum(part(cards) << seat * SUIT_SIZE for seat, cards in enumerate(self.held))], np.uint32)
        hidden, open_seats = part(self.hidden), self.open_seats
        for card in (1 << rank for rank in range(SUIT_SIZE) if hidden >> rank & 1):
            takers = [seat for seat in open_seats if not part(self.barred[seat]) & card]
            gifts = np.array([card << seat * SUIT_SIZE for seat in takers], np.uint32)
            words = (words[:, None] | gifts).ravel()
        return holdings(words)

    def splits_by_case(self) -> list[list[Array]]:
        """List the splits of each suit that fit the facts, for each of their cases. No layout is in two cases.

        The facts about points and manilles are left aside.
        """
        every, facts, found = [self.splits(suit) for suit in range(len(SUITS))], list(dict.fromkeys(self.facts)), []
        for cases in itertools.product(*(fact.cases for fact in facts)):
            splits = every
            for fact, case in zip(facts, cases, strict=True):
                splits = [
                    of_suit[holdings_in(allowed)[cards_of(fact.seats, of_suit.T)]]
                    for of_suit, allowed in zip(splits, case, strict=True)
                ]
            found += [splits] if all(map(len, splits)) else []
        return found


def _factors(pack: Pack | None, splits: Array) -> Array:
    """How often the pack brings each of the `splits[split, seat]`, against a shuffled one."""
    return pack.factors.take(split_numbers(np.bitwise_count(splits))) if pack else np.ones(len(splits), np.int64)


def weight_of(knowledge: Knowledge, pack: Pack | None = None) -> float:
    """The sum of the odds of all the layouts that fit, which for a shuffled pack is their number."""
    bounds, cases = TotalBounds(knowledge.facts), knowledge.splits_by_case()
    return sum(bounds.weight_within(splits, [_factors(pack, of_suit) for of_suit in splits]) for splits in cases)


def _alias_tables(weights: Array, starts: Array) -> AliasTables:
    """Make an alias table for each run of the `weights`, from one of the `starts` to the next."""
    sizes = np.diff(starts)
    shares = weights / np.repeat(np.add.reduceat(weights, starts[:-1]) / sizes, sizes)
    tables = AliasTables(starts, np.empty((len(weights), 2), np.uint32))
    fill_alias_tables(shares, tables, *np.empty((2, len(weights)), np.uint32))
    return tables


class SplitTables:
    """Every way that each suit can be split among the seats, and the suit lengths that fit together into whole hands.

    From these tables the layouts of the hidden cards are counted, listed or drawn. Only the draws heed the facts about
    points and manilles.
    """

    def __init__(self, knowledge: Knowledge, pack: Pack | None = None) -> None:
        cases = knowledge.splits_by_case() or [[np.empty((0, len(SEATS)), np.uint8)] * len(SUITS)]
        # Each suit's splits lie together, and within those each case's.
        splits, lengths, sizes = zip(
            *(_grouped(case[suit]) for suit in range(len(SUITS)) for case in cases), strict=True
        )
        self.splits = np.concatenate(splits)
        self.suit_starts = np.cumsum(list(map(len, splits)))[len(cases) - 1 : -1 : len(cases)]
        self.starts = np.concatenate([[0], *sizes]).cumsum()
        first_groups = np.cumsum([0, *map(len, lengths[:-1])]).reshape(len(SUITS), len(cases))
        shapes = [_shapes(lengths[case :: len(cases)]) + first_groups[:, case, None] for case in range(len(cases))]
        # Small numbers keep the tables in the processor's cache.
        kind = np.promote_types(np.uint16, np.min_scalar_type(len(_MIXTURE) * len(self.starts)))
        self.shapes = np.concatenate(shapes, axis=1).astype(kind)
        self.count = int(np.diff(self.starts).take(self.shapes).prod(axis=0).sum())
        self._pack, self._bounds = pack, TotalBounds(knowledge.facts)

    def every(self) -> Array:
        """List each layout once, as hands [seat, layout]."""
        shapes, hands = np.arange(self.shapes.shape[1]), np.zeros((self.shapes.shape[1], len(SEATS)), np.uint32)
        for suit, groups in enumerate(self.shapes):
            # Each layout so far goes on with each split of its shape's group.
            firsts, sizes = self.starts[groups[shapes]], np.diff(self.starts)[groups[shapes]]
            splits = np.arange(sizes.sum()) + (firsts - sizes.cumsum() + sizes).repeat(sizes)
            hands = hands.repeat(sizes, axis=0) | self.splits[splits].astype(np.uint32) << suit * SUIT_SIZE
            shapes = shapes.repeat(sizes)
        return np.ascontiguousarray(hands.T)

    @functools.cached_property
    def _tilts(self) -> Array:
        """The exponential tilts that make the facts about points and manilles common."""
        if not self._bounds:
            return np.zeros(0)
        rng = stream(0, Purpose.PILOT)
        return self._bounds.fitted_tilts(lambda tilts: self._tilted(None, tilts).draw(rng, _DRAWS_FOR_A_TILT)[0])

    def proposal(self, biases: Array | None = None) -> "Proposal":
        """Make a proposal that favours a layout by the product of its four splits' `biases`, or that favours none."""
        tilted = self._tilted(biases, self._tilts)
        keep = functools.partial(self._bounds.chances_to_keep, tilts=self._tilts)
        return dataclasses.replace(tilted, chances_to_keep=keep) if self._bounds else tilted

    def _tilted(self, biases: Array | None, tilts: Array) -> "Proposal":
        """Make the proposal for these `biases` and `tilts`, without the rejection that undoes the tilts."""
        priors, total = np.ones(len(self.splits)), float(self.count)
        if self._pack or self._bounds:
            priors = _factors(self._pack, self.splits) * np.exp(self._bounds.in_splits(self.splits) @ tilts)
            total = np.add.reduceat(priors, self.starts[:-1]).take(self.shapes).prod(axis=0).sum()
        mixture = {0.0: 1.0} if biases is None else _MIXTURE
        biases = np.ones(len(self.splits)) if biases is None else biases
        # Each part of the mixture has its own copy of the splits and the shapes.
        split_weights = np.array([priors * biases**power for power in mixture])
        group_weights = np.add.reduceat(split_weights, self.starts[:-1], axis=1)
        shape_weights = functools.reduce(np.multiply, (group_weights.take(groups, axis=1) for groups in self.shapes))
        scales = np.array([*mixture.values()]) / shape_weights.sum(axis=1)
        copies, groups = np.arange(len(mixture)), len(self.starts) - 1
        starts = np.append(np.add.outer(copies * len(biases), self.starts[:-1]), split_weights.size)
        return Proposal(
            biases,
            dict(zip(mixture, scales * total, strict=True)),
            LayoutTables(
                _alias_tables((shape_weights * scales[:, None]).ravel(), np.array([0, shape_weights.size])),
                np.concatenate([self.shapes + copy * groups for copy in range(len(mixture))], axis=1),
                _alias_tables(split_weights.ravel(), starts),
                np.tile(self.splits.view(np.uint32).ravel(), len(mixture)),
                np.tile(biases, len(mixture)),
            ),
        )


def _grouped(splits: Array) -> tuple[Array, Array, Array]:
    """Sort one suit's splits into groups of the same lengths, and give each group's lengths and its size."""
    # The four seats' lengths as one number, a byte each, so that lengths add up in one go.
    packed = np.bitwise_count(splits).view(np.uint32).ravel().astype(np.int64)
    return splits[np.argsort(packed, kind="stable")], *np.unique(packed, return_counts=True)


def _shapes(lengths: Sequence[Array]) -> Array:
    """List the choices of one group a suit that give every seat eight cards, as the groups' places [suit, shape]."""
    full_hands = int.from_bytes(bytes([HAND_SIZE] * len(SEATS)))
    missing = full_hands - (lengths[0][:, None, None] + lengths[1][:, None] + lengths[2])
    last = np.searchsorted(lengths[3], missing).clip(max=len(lengths[3]) - 1)
    fits = lengths[3][last] == missing
    return np.array([*np.nonzero(fits), last[fits]])


@dataclass(frozen=True)
class Proposal:
    """An importance-sampling proposal over layouts of the hidden cards, which favours some holdings in each suit."""

    biases: Array  # [split]; a layout's bias is the product of its four splits'
    scales: dict[float, float]  # of each power of the bias, in a layout's odds of being drawn
    tables: LayoutTables
    chances_to_keep: Callable[[Array], Array] | None = None  # of hands, where some draws must be rejected

    def draw(self, rng: np.random.Generator, count: int) -> tuple[Array, Array]:
        """Draw hands [seat, deal], with how many times likelier each layout was than the pack makes it."""
        if self.chances_to_keep is None:
            return self._unrejected(rng, count)
        parts: list[tuple[Array, Array]] = []
        while sum(len(odds) for _, odds in parts) < count:
            stop_if_asked()
            hands, odds = self._unrejected(rng, _DRAWS_TO_REJECT_FROM)
            kept = rng.random(len(odds)) < self.chances_to_keep(hands)
            parts.append((hands[:, kept], odds[kept]))
        hands, odds = (np.concatenate(arrays, axis=-1)[..., :count] for arrays in zip(*parts, strict=True))
        return np.ascontiguousarray(hands), odds

    def _unrejected(self, rng: np.random.Generator, count: int) -> tuple[Array, Array]:
        hands, bias = np.empty((len(SEATS), count), np.uint32), np.empty(count)
        draw_layouts(random_bits(rng, count * LAYOUT_DRAWS).reshape(LAYOUT_DRAWS, count), self.tables, hands, bias)
        return hands, functools.reduce(np.add, (scale * bias**power for power, scale in self.scales.items()))


@dataclass(frozen=True, eq=False)
class TrumpTilt:
    """For importance sampling: how much to favour each seat's possible trump holdings, given the calls."""

    suit: int
    factors: Array  # [seat, holding]


@functools.lru_cache(maxsize=128)
def _tilted_splits(tilt: TrumpTilt, held: tuple[int, ...], sizes: tuple[int, ...]) -> tuple[Array, Array, Array]:
    """List each way to deal the trumps [seat, split], the odds by which it is favoured, and its chance of being drawn.

    The seats are known to have so many cards, with these trumps among them. Most hands share that with many others.
    """
    full = tuple(PACK if size == HAND_SIZE else 0 for size in sizes)
    splits = Knowledge(held, full).splits(tilt.suit).T
    others = np.subtract(sizes, [cards.bit_count() for cards in held])[:, None]
    ways = _WAYS_TO_FILL.take(others + np.bitwise_count(splits)).prod(axis=0)
    odds = np.take_along_axis(tilt.factors, splits, axis=1).prod(axis=0)
    odds /= (ways * odds).sum() / ways.sum()
    possible = np.flatnonzero(ways)
    chances = (ways * odds)[possible]
    return splits[:, possible].astype(np.uint32) << tilt.suit * SUIT_SIZE, odds[possible], chances / chances.sum()


class Layouts:
    """The set of all ways that the hidden cards can still lie: it counts them exactly, and draws from them.

    All are equally likely, unless they were dealt from an unshuffled `pack`.
    """

    def __init__(self, knowledge: Knowledge, pack: Pack | None = None) -> None:
        self.knowledge, self.pack = knowledge, pack
        self._bounds = TotalBounds(knowledge.facts) if knowledge.facts else _NO_BOUNDS

    @functools.cached_property
    def _can_be_shuffled(self) -> bool:
        return self.knowledge.is_unconstrained and self.pack is None

    @functools.cached_property
    def count_to_list(self) -> int:
        """The number of layouts if the facts about points and manilles are ignored, which listing goes through."""
        if not self.knowledge.is_unconstrained:
            return self.splits.count
        sizes = [HAND_SIZE - cards.bit_count() for cards in self.knowledge.held]
        return math.factorial(sum(sizes)) // math.prod(map(math.factorial, sizes))

    @functools.cached_property
    def count(self) -> int:
        return int(weight_of(self.knowledge)) if self._bounds else self.count_to_list

    @functools.cached_property
    def splits(self) -> SplitTables:
        return SplitTables(self.knowledge, self.pack)

    @functools.cached_property
    def proposal(self) -> Proposal:
        """The proposal that favours no layout."""
        return self.splits.proposal()

    def every(self) -> tuple[Array, Array]:
        """List each layout once [seat, layout], with how likely the pack makes it."""
        hands = self.splits.every()
        hands = hands.compress(self._bounds.fit(hands), axis=1) if self._bounds else hands
        return hands, self.pack.odds(hands) if self.pack else np.ones(hands.shape[1])

    def draw(self, rng: np.random.Generator, count: int) -> Array:
        """Draw hands as dealt [seat, deal], each layout as often as the pack brings it."""
        if not self._can_be_shuffled:
            return self.proposal.draw(rng, count)[0]
        # A shuffle does as well here as the tables, which take longer to make.
        hands = np.array(self.knowledge.held, np.uint32)[:, None].repeat(count, axis=1)
        return filled_up(rng, hands, self.knowledge.hidden, self.knowledge.open_seats)

    def quick_proposal(self, bias: TrumpTilt | None) -> Draw:
        """Make a proposal without pilots. It applies the bias only if the other suits can simply be shuffled."""
        known = self.knowledge
        if bias is None or not self._can_be_shuffled:
            return lambda rng, count: (self.draw(rng, count), np.ones(count))
        trumps, sizes = suit_cards(bias.suit), tuple(cards.bit_count() for cards in known.held)
        splits, odds, chances = _tilted_splits(bias, tuple(cards & trumps for cards in known.held), sizes)
        starts = np.array(known.held, np.uint32)[:, None] | splits

        def draw(rng: np.random.Generator, count: int) -> tuple[Array, Array]:
            rng.shuffle(picks := np.arange(len(odds)).repeat(rng.multinomial(count, chances)))
            hands = filled_up(rng, starts.take(picks, axis=1), known.hidden & ~trumps, known.open_seats)
            return hands, odds.take(picks)

        return draw


def of_whole_deals(facts: tuple[Fact, ...] = ()) -> Knowledge:
    """What is known of a deal of which no card has been seen: these facts alone."""
    return Knowledge((0,) * len(SEATS), (0,) * len(SEATS), facts)


@functools.lru_cache(maxsize=2)
def _whole_deals(pack: Pack | None, facts: tuple[Fact, ...]) -> Layouts:
    return Layouts(of_whole_deals(facts), pack)


def random_deals(rng: np.random.Generator, count: int, pack: Pack | None, facts: tuple[Fact, ...] = ()) -> Array:
    """Draw the hands [seat, deal] of independent deals that fit the facts, from a shuffled pack or another's model."""
    return _whole_deals(pack, facts).draw(rng, count) if pack or facts else shuffled(rng, count)


def fewest_that_clash(knowledge: Knowledge) -> str:
    """Name, of facts that no layout fits, some that still clash and of which none can be left out."""
    clash = list(dict.fromkeys(knowledge.facts))
    for fact in list(clash):
        others = [other for other in clash if other != fact]
        if not weight_of(dataclasses.replace(knowledge, facts=tuple(others))):
            clash = others
    return in_words([f"'{fact}'" for fact in clash])


def possible_layouts(question: Question) -> Layouts:
    """Find the layouts of a question, or refuse it and name the facts that clash."""
    layouts = Layouts(Knowledge.of(question))
    if not question.facts or layouts.count:
        return layouts
    raise IllegalError(
        "No deal fits {facts} together with your hand and the cards played."
        if question.history
        else "No deal fits {facts} together with your hand: there are not the cards for it.",
        facts=fewest_that_clash(layouts.knowledge),
    )
