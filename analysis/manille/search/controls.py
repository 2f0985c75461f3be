"""Control variates for the dealer's first call: measures of the hidden hands whose true means are known.

Rotating the hidden hands cancels the luck of who holds each card. It leaves the luck of which cards lie together: a bad
split, or two manilles in one hand. Each control measures some of that, as the product of a hand's counts of two sets
of cards, summed over the hidden hands. The values are then corrected for how far the controls have strayed from their
means. Slopes that were fitted on the very deals that they correct would bias them, so the rounds are cut into folds,
and each is corrected by the slopes of the others (cross-fitting).
"""

import functools
from dataclasses import dataclass

import numpy as np

from manille.engine.stats.tally import Tally
from manille.game.cards import HAND_SIZE, HIGH_CARDS, PACK, SUIT_COUNT, WEST, cards_in, mask_of, suit_cards
from manille.kernels.arrays import Array
from manille.kernels.controls import cross_fit, tally_folds, write_controls

_MANILLES = mask_of(card for card in cards_in(PACK) if card.rank == "10")
_SUITS = [suit_cards(suit) for suit in range(SUIT_COUNT)]
# Further pairs were tried, and each group of them saved under 2% of the deals.
_PAIRS = np.array(
    [(_MANILLES, _MANILLES), *((suit, other) for suit in _SUITS for other in (suit, suit & HIGH_CARDS, _MANILLES))],
    np.uint32,
)
# On fewer deals, a regression fits mostly noise.
_FEWEST_DEALS = 60 * len(_PAIRS)
_FOLDS = 4


@dataclass(frozen=True)
class Folds:
    """The running sums of some values and of the controls, over deals of equal weight, kept apart in a few folds."""

    deals: int
    deals_a_round: int
    products: Array  # [fold, row, row]: as in a `Tally`, with the controls after the values

    def __add__(self, other: "Folds") -> "Folds":
        return Folds(self.deals + other.deals, self.deals_a_round, self.products + other.products)

    def _tally(self, products: Array) -> Tally:
        return Tally(self.deals, self.deals, products[-1] / self.deals_a_round, products)

    @functools.cached_property
    def plain(self) -> Tally:
        """The tally of the values as they came."""
        kept = [*range(self.products.shape[1] - len(_PAIRS) - 1), -1]
        return self._tally(self.products.sum(axis=0)[np.ix_(kept, kept)])

    def corrected(self) -> Tally:
        """The tally of the values, without the luck that the controls show."""
        if self.deals < _FEWEST_DEALS:
            return self.plain
        rows = self.products.shape[1]
        cross_fit(
            self.products, np.empty((rows, rows)), np.empty((rows, rows)), net := np.zeros((rows - len(_PAIRS),) * 2)
        )
        return self._tally(net)


class Controls:
    """The controls for one hand of the dealer's, given that all layouts of the other cards are equally likely."""

    def __init__(self, hand: int) -> None:
        hidden = PACK & ~hand
        first, second = (_PAIRS & np.uint32(hidden)).T
        shared, pairs = np.bitwise_count(first & second), np.bitwise_count(first) * np.bitwise_count(second)
        # One hand holds each hidden card, and the same hand holds a second with this chance.
        together = (HAND_SIZE - 1) / (hidden.bit_count() - 1)
        self._means = shared + (pairs - shared) * together

    def __call__(self, hands: Array, deals_a_round: int) -> Array:
        """Measure the controls [control, round], less their means. A round's deals have the same hidden hands."""
        hidden = np.ascontiguousarray(hands[WEST:, ::deals_a_round])
        write_controls(hidden, _PAIRS, self._means, rows := np.empty((len(_PAIRS), hidden.shape[1])))
        return rows

    def folds(self, values: Array, hands: Array, deals_a_round: int) -> Folds:
        """Add up the `values` [choice, deal] of whole rounds, with the controls of their `hands`."""
        rows = len(values) + len(_PAIRS) + 1
        rounds, products = np.empty((rows, hands.shape[1] // deals_a_round)), np.empty((_FOLDS, rows, rows))
        rounds[len(values) : -1], rounds[-1] = self(hands, deals_a_round), deals_a_round
        tally_folds(values, deals_a_round, rounds, products)
        return Folds(hands.shape[1], deals_a_round, products)
