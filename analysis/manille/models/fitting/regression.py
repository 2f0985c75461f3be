"""Fitting one table of hand values to noisy targets: least squares under a Gaussian prior.

The prior shares what it learns between holdings that are alike, so rare holdings and rare calls get sane
values from few deals.
"""

import functools

import numpy as np

from manille.engine.arrays import PATTERN_OF, PATTERNS, RANKS_HELD
from manille.game.cards import BLANK_RANKS
from manille.kernels.arrays import Array
from manille.kernels.bidding.hand_values import Observations, add_observations

# Rows of a table that are too rare to fit apart share a class.
_BY_TRUMPS_HELD: tuple[int, ...] = (0, 0, 1, 2, 3, 4, 4, 4, 4)
_BY_SIDE_WINNERS = (0, 1, 2, 3, 4, 4, 4, 4, 4)
_BY_WINNERS = (0, 1, 2, 3, 4, 5, 6, 6, 6)
# For a slam only hands with many winners matter: without a long suit, and with one.
_FOR_A_SLAM = (0, 0, 0, 1, 2, 3, 4, 5, 5), (0, 0, 0, 1, 1, 2, 3, 4, 4)
_ALL_ALIKE = (0,) * len(_BY_WINNERS)
# How far values may stray, in points: by a card's own worth, by length with the top cards, and otherwise.
_CARD_SPREAD, _TOP_SPREAD, _PATTERN_SPREAD = 5.0, 1.0, 0.4
_TOP_CARDS = 3
# The same for the change from one class to the next, as a share of the above.
_CLASS_SHARE = 0.35
# Without trumps the stake is double, and a slam makes values steeper still.
_NO_TRUMP_SPREAD = 3.0
_NOISE = 18.0
# A deal this much lighter than the heaviest changes nothing but the running time.
_NEGLIGIBLE = 1e-4


def _have_same_label(labels: Array) -> Array:
    return (labels[:, None] == labels).astype(float)  # type: ignore[no-any-return]


@functools.cache
def _prior_precision(side_classes: int, trump_classes: int) -> Array:
    ranks = RANKS_HELD[np.unique(PATTERN_OF, return_index=True)[1]]
    length, honours = ranks.sum(axis=1), ranks[:, BLANK_RANKS:]
    top = ranks[:, -_TOP_CARDS:] @ (1 << np.arange(_TOP_CARDS))
    of_patterns = (
        _CARD_SPREAD**2 * (1 + honours @ honours.T + np.minimum.outer(length, length))
        + _TOP_SPREAD**2
        * (
            _have_same_label(top) * (1 + np.minimum.outer(length, length))
            + honours @ honours.T * _have_same_label(length)
        )
        + _PATTERN_SPREAD**2 * np.eye(PATTERNS)
    )
    classes = np.arange(side_classes + trump_classes)
    is_trump = classes >= side_classes
    steps = classes - side_classes * is_trump
    of_classes = _have_same_label(is_trump) * (1 + _CLASS_SHARE**2 * np.minimum.outer(steps, steps))
    of_classes += _CLASS_SHARE**2 / 4 * np.eye(len(classes))
    return np.kron(np.linalg.inv(of_classes), np.linalg.inv(of_patterns))


class TableRegression:
    """A Bayesian linear regression for one call's table of hand values, which takes its data a part at a time.

    The prior is centred on the table `start`, and `spread` scales its standard deviations.
    """

    def __init__(self, has_trumps: bool, naming: bool, slam: bool, start: Array, spread: float) -> None:
        if naming and not has_trumps and not slam:
            self._precision, classes = _prior_precision(max(_BY_WINNERS) + 1, 0), np.tile(_BY_WINNERS, 2)
        else:
            of_suits = _BY_TRUMPS_HELD, _BY_SIDE_WINNERS if naming else _ALL_ALIKE
            first, second = of_suits if has_trumps else _FOR_A_SLAM if naming else (_ALL_ALIKE, _ALL_ALIKE)
            self._precision = _prior_precision(max(first) + 1, max(second) + 1)
            classes = np.concatenate([first, np.add(second, max(first) + 1)])
        self._precision = self._precision / (spread * (1 if has_trumps else _NO_TRUMP_SPREAD)) ** 2
        self._start = start
        self._naming, self._unknowns = naming, (classes[:, None] * PATTERNS + PATTERN_OF).astype(np.uint32)
        self._gram, self._moments = np.zeros_like(self._precision), np.zeros(len(self._precision))
        self._weight = self._squared_weight = 0.0

    def add(self, seen: Observations) -> None:
        kept = np.flatnonzero(seen.weights > _NEGLIGIBLE * seen.weights.max(initial=0))
        weights = seen.weights[kept].astype(float)
        seen = Observations(seen.hands[kept], seen.contract, seen.targets[kept].astype(float), weights)
        add_observations(seen, self._naming, self._start.ravel(), self._unknowns.ravel(), self._gram, self._moments)
        self._weight += weights.sum()
        self._squared_weight += np.square(weights).sum()

    def fade(self, share: float) -> None:
        """Discount the data so far, which came from older bidding, to this share of its weight."""
        self._gram *= share
        self._moments *= share
        self._weight *= share
        self._squared_weight *= share**2

    def table(self) -> Array:
        """The table of hand values that fits the data so far."""
        # The weights are scaled to add up to the effective number of deals.
        scale = self._weight / self._squared_weight / _NOISE**2 if self._squared_weight else 0
        changes = np.linalg.solve(scale * self._gram + self._precision, scale * self._moments)
        return self._start + changes[self._unknowns]  # type: ignore[no-any-return]
