"""Control variates for the dealer's first call: measures of the hidden hands whose true means are known.

Rotating the hidden hands cancels the luck of who holds each card. It leaves the luck of which cards lie together: a bad
split, or two manilles in one hand. Each control measures some of that, as the product of a hand's counts of two sets
of cards, summed over the hidden hands. A tally then corrects its values for how far the controls
have strayed from their means.
"""

import numpy as np

from manille.game.cards import HAND_SIZE, PACK, SUIT_COUNT, WEST, cards_in, mask_of, suit_cards
from manille.kernels.arrays import Array
from manille.kernels.controls import write_controls

_MANILLES, _HIGH_CARDS = (
    mask_of(card for card in cards_in(PACK) if card.rank in ranks) for ranks in (["10"], ["10", "A", "K"])
)
_SUITS = [suit_cards(suit) for suit in range(SUIT_COUNT)]
# Further pairs were tried, and each group of them saved under 2% of the deals.
_PAIRS = np.array(
    [(_MANILLES, _MANILLES), *((suit, other) for suit in _SUITS for other in (suit, suit & _HIGH_CARDS, _MANILLES))],
    np.uint32,
)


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
        """[control, round], less their means. The deals of a round have the same hidden hands in other seats."""
        hidden = np.ascontiguousarray(hands[WEST:, ::deals_a_round])
        write_controls(hidden, _PAIRS, self._means, rows := np.empty((len(_PAIRS), hidden.shape[1])))
        return rows
