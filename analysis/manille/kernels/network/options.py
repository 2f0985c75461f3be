"""The four options that `club` scores in a suit: his highest candidate card, his lowest, and the next from each end.

Scoring these roles instead of the eight ranks halves the work, and what is learned of one rank serves the others.
"""

import itertools

import numpy as np

from manille.game.cards import ONE_SUIT, SUIT_SIZE

HIGHEST, NEXT_HIGHEST, LOWEST, NEXT_LOWEST, OPTIONS = range(5)
_NO_KEY, SIGN, _RANK_BITS = 0xFFFF, 0x8000, SUIT_SIZE - 1
# So many of a score's lowest bits give way to the rank in its key, and decide nothing.
COARSE = _RANK_BITS.bit_length()

# [choices, rank]. Of five or more choices, those in the middle share `NEXT_LOWEST`, and the lowest is played.
OPTION_OF = np.zeros((ONE_SUIT + 1, SUIT_SIZE), np.uint8)
# [mask, choices, option, half of its word]. They turn scores into keys: the better the score the lower its key, which
# ends in the card's rank. An option without a card gets the highest key, and so does every second half.
MASKS = np.zeros((2, ONE_SUIT + 1, OPTIONS, 2), np.uint16)
MASK_ITEMS = MASKS[0, 0].size


def _fill_tables() -> None:
    MASKS[0] = _NO_KEY
    for choices in range(1, ONE_SUIT + 1):
        highest, *others = (rank for rank in reversed(range(SUIT_SIZE)) if choices >> rank & 1)
        options = itertools.chain((HIGHEST, LOWEST, NEXT_HIGHEST), itertools.repeat(NEXT_LOWEST))
        for rank, option in zip([highest, *others[-1:], *others[:-1]], options, strict=False):
            OPTION_OF[choices, rank] = option
            MASKS[:, choices, option, 0] = _RANK_BITS, _NO_KEY ^ SIGN ^ rank


_fill_tables()
