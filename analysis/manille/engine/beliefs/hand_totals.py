"""Facts about a hand's points or manilles, which tie its four suits together.

Layouts that fit them are counted by joining the first two suits to the last two. They are drawn by exponential
tilting, which factors by suit and makes such hands common however rare they are. Rejection then undoes the tilt.
"""

import itertools
from collections.abc import Callable, Iterable, Sequence

import numpy as np

from manille.engine.arrays import cards_of, holdings
from manille.game.cards import HAND_SIZE, SEATS
from manille.game.facts import TOTALS, Fact, most_of
from manille.kernels.arrays import Array

# Each seat's length, and each total, is a field of so many bits in one key.
_BITS = 6
_PAIRS_AT_ONCE = 1 << 20
# Tilts are improved until this share of the draws is kept, or for so many rounds.
_KEPT_ENOUGH, _MOST_ROUNDS = 0.03, 25
# These keep a Newton step finite where the draws hardly vary.
_RIDGE, _LONGEST_STEP = 0.02, 1.5

# Distinct keys in order, and the weight of each.
_Counts = tuple[Array, Array]


def _added_up(keys: Array, weights: Array) -> _Counts:
    """Add up the weights of equal keys."""
    order = np.argsort(keys)
    distinct, starts = np.unique(keys[order], return_index=True)
    return distinct, np.add.reduceat(weights[order], starts)


def _fields(keys: Array, count: int) -> Array:
    """Unpack the lowest `count` fields of each key, as [field, key]."""
    return keys >> _BITS * np.arange(count)[:, None] & (1 << _BITS) - 1


def _two_suits(one: _Counts, other: _Counts) -> _Counts:
    """Combine two suits' counts into those of both together: keys add, and weights multiply."""
    rows = max(_PAIRS_AT_ONCE // len(other[0]), 1)
    parts = [
        _added_up(
            np.add.outer(one[0][at : at + rows], other[0]).ravel(), np.outer(one[1][at : at + rows], other[1]).ravel()
        )
        for at in range(0, len(one[0]), rows)
    ]
    return _added_up(*map(np.concatenate, zip(*parts, strict=True)))


class TotalBounds:
    """The least and the most that some seats' or sides' points or manilles may be. There may be no such bounds."""

    def __init__(self, facts: Iterable[Fact]) -> None:
        limits: dict[tuple[tuple[int, ...], str], tuple[int, int]] = {}
        for fact in (fact for fact in facts if fact.total):
            low, high = limits.get((fact.seats, fact.total), (0, most_of(fact.total, len(fact.seats))))
            limits[fact.seats, fact.total] = max(low, fact.amounts[0]), min(high, fact.amounts[-1])
        self._tables = [(seats, np.array(TOTALS[total])) for seats, total in limits]
        self._lows, self._highs = np.array([*limits.values()], int).reshape(-1, 2).T

    def __len__(self) -> int:
        return len(self._tables)

    def in_splits(self, splits: Array) -> Array:
        """Look up what each of one suit's `splits[split, seat]` adds to each total, as [split, bound]."""
        totals = [table[cards_of(seats, splits.T)] for seats, table in self._tables]
        return np.array(totals, int).reshape(-1, len(splits)).T

    def _in_hands(self, hands: Array) -> Array:
        """Add up each bounded total in each layout, as [deal, bound]."""
        return np.transpose([table[holdings(cards_of(seats, hands))].sum(axis=1) for seats, table in self._tables])

    def _are_met(self, totals: Array) -> Array:
        return ((self._lows <= totals) & (totals <= self._highs)).all(axis=-1)  # type: ignore[no-any-return]

    def fit(self, hands: Array) -> Array:
        """Whether each layout of `hands` [seat, deal] is within the bounds."""
        return self._are_met(self._in_hands(hands))

    def weight_within(self, splits: Sequence[Array], weights: Sequence[Array]) -> float:
        """Sum the product of the four splits' weights over all layouts within the bounds. Integers stay exact."""
        places, lengths_at = 1 << _BITS * np.arange(len(self) + len(SEATS)), _BITS * len(self)
        suits = [
            _added_up(np.hstack([self.in_splits(of_suit), np.bitwise_count(of_suit)]) @ places, its_weights)
            for of_suit, its_weights in zip(splits, weights, strict=True)
        ]
        (keys, ways), (other_keys, other_ways) = itertools.starmap(_two_suits, (suits[:2], suits[2:]))
        lengths, other_lengths = keys >> lengths_at, other_keys >> lengths_at
        full_hands, total = HAND_SIZE * int(places[: len(SEATS)].sum()), 0
        for so_far in np.unique(lengths).tolist():
            some = slice(*np.searchsorted(lengths, (so_far, so_far + 1)))
            rest = slice(*np.searchsorted(other_lengths, (full_hands - so_far, full_hands - so_far + 1)))
            totals = _fields(keys[some], len(self)).T[:, None] + _fields(other_keys[rest], len(self)).T
            total += (ways[some] @ self._are_met(totals) @ other_ways[rest]).item()
        return total

    def _nearest_ends(self, tilts: Array) -> Array:
        """The end of each range that its tilt pushes the total towards from outside."""
        return np.asarray(np.where(tilts > 0, self._lows, self._highs))

    def chances_to_keep(self, hands: Array, tilts: Array) -> Array:
        """Give each layout the chance of being kept that undoes a tilt of `exp(totals @ tilts)`; 0 if out of bounds."""
        totals = self._in_hands(hands)
        return self._are_met(totals) * np.exp(np.minimum((self._nearest_ends(tilts) - totals) @ tilts, 0))  # type: ignore[no-any-return]

    def fitted_tilts(self, draw: Callable[[Array], Array]) -> Array:
        """Find the tilts that bring each total's mean into its range, by Newton's method. `draw` deals with some."""
        tilts = np.zeros(len(self))
        for _ in range(_MOST_ROUNDS):
            if self.chances_to_keep(hands := draw(tilts), tilts).mean() >= _KEPT_ENOUGH:
                break
            totals = self._in_hands(hands)
            means = totals.mean(axis=0)
            aims = np.where(tilts == 0, means.clip(self._lows, self._highs), self._nearest_ends(tilts))
            if not (active := aims != means).any():
                break
            spread = np.atleast_2d(np.cov(totals[:, active].T)) + _RIDGE * np.eye(active.sum())
            step = np.linalg.solve(spread, (aims - means)[active])
            moved = tilts[active] + step / max(np.abs(step).max() / _LONGEST_STEP, 1)
            # A tilt that changes sign belongs to a range that the others already keep to.
            tilts[active] = np.where(moved * tilts[active] < 0, 0, moved)
        return tilts
