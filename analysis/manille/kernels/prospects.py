"""From a play-out and the chances of the doubles to what a choice is worth."""

import numpy as np

from manille.game.score import DOUBLINGS
from manille.kernels.compiler import Array, kernel


@kernel
def weigh_outcomes(outcomes: Array, doublings: Array, payoffs: Array, prospects: Array) -> None:
    """Fill `prospects[measure, deal]`: `payoffs[outcome, doublings, measure]` averaged over `doublings[:, deal]`."""
    for deal in range(len(outcomes)):
        # Chances in single precision add up to 1 only nearly, and a sure thing should come out exact.
        total = 0.0
        for count in range(DOUBLINGS):
            total += doublings[count, deal]
        for measure in range(len(prospects)):
            expected = 0.0
            for count in range(DOUBLINGS):
                expected += np.float64(doublings[count, deal]) * payoffs[outcomes[deal], count, measure]
            prospects[measure, deal] = expected * (1 / total)
