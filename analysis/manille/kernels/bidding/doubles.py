"""From play-outs and the chances of the doubles to what a choice is worth."""

import numpy as np

from manille.kernels.arrays import Array
from manille.kernels.compiler import kernel

_SURE = np.float32(1)


@kernel
def end_doubles(chances: Array, doublings: Array) -> None:
    """Fill `doublings[undoubled, coinched or surcoinched, deal]`.

    `chances` has a row for each double: West's, East's, and the namer's and his partner's after each of those.
    """
    for deal in range(chances.shape[1]):
        west, east = chances[0, deal], (_SURE - chances[0, deal]) * chances[1, deal]
        left_on_west = west * (_SURE - chances[2, deal]) * (_SURE - chances[3, deal])
        left_on_east = east * (_SURE - chances[4, deal]) * (_SURE - chances[5, deal])
        doublings[0, deal] = _SURE - west - east
        doublings[1, deal] = left_on_west + left_on_east
        doublings[2, deal] = west - left_on_west + (east - left_on_east)


@kernel
def expect(outcomes: Array, doublings: Array, payoffs: Array, values: Array) -> None:
    """Fill `values[deal]` with `payoffs[outcome, doublings]`, averaged over the deal's doublings."""
    for deal in range(len(outcomes)):
        outcome = outcomes[deal]
        quiet = payoffs[outcome, 0]
        # As steps from the undoubled payoff, so that a sure thing comes out exact.
        coinched, surcoinched = payoffs[outcome, 1] - quiet, payoffs[outcome, 2] - quiet
        values[deal] = quiet + doublings[1, deal] * coinched + doublings[2, deal] * surcoinched


@kernel
def count_ends(outcomes: Array, doublings: Array, weights: Array, counts: Array) -> None:
    """Add the deals' weights to `counts[outcome, doublings]`."""
    for deal in range(len(outcomes)):
        outcome, weight = outcomes[deal], weights[deal]
        counts[outcome, 0] += weight * doublings[0, deal]
        counts[outcome, 1] += weight * doublings[1, deal]
        counts[outcome, 2] += weight * doublings[2, deal]
