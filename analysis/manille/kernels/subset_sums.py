"""A table with an entry for every set of cards: summing it over subsets, and drawing hands by those sums."""

from manille.game.cards import HAND_SIZE
from manille.kernels.arrays import Array
from manille.kernels.compiler import helper, kernel, unsigned

# The first few cards are summed over in loops of a fixed length, which the compiler unrolls.
_FIRST_CARDS = 5
_SMALL = 1 << _FIRST_CARDS


@helper
def _add_to_twin(table: Array, start: int, size: int) -> None:
    """Add a block of entries to the next, whose sets have one more card."""
    for place in range(size):
        table[unsigned(start + size + place)] += table[unsigned(start + place)]


@kernel
def sum_over_subsets(table: Array) -> None:
    """Replace each entry by the sum over all subsets of its index (the zeta transform)."""
    for end in range(_SMALL, len(table) + 1, _SMALL):
        for level in range(_FIRST_CARDS):
            for pair in range(_SMALL >> level + 1):
                _add_to_twin(table, end - _SMALL + (pair << level + 1), 1 << level)
        # Larger blocks are added as soon as both are done, while they are still in the processor's cache.
        size = _SMALL
        while not end & size:
            _add_to_twin(table, end - 2 * size, size)
            size *= 2


@kernel
def draw_subsets(sums: Array, uniforms: Array, sets: Array) -> None:
    """Replace each of the `sets` of two hands' cards by one hand within it, drawn by the weights behind the `sums`.

    The cards go one at a time, each as likely as the hands that do without it. `uniforms` is [card, set].
    """
    for step in range(HAND_SIZE):
        for number in range(len(sets)):
            cards = rest = sets[number]
            # Each hand within the set does without so many of its cards.
            left, card = uniforms[step, number] * sums[unsigned(cards)] * (HAND_SIZE - step), 0
            for _ in range(2 * HAND_SIZE - step):
                without = sums[unsigned(cards ^ (rest & -rest))]
                card = rest & -rest if (left >= 0) & (without > 0) else card
                left, rest = left - without, rest & rest - 1
            sets[number] = cards ^ card
