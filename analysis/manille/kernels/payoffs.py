"""What choices are worth, from `outcomes[choice, deal]` and the chances `doublings[choice, doublings, deal]`."""

from manille.kernels.arrays import Array
from manille.kernels.compiler import float_kernel, kernel

WIN, LOSS, COINCHED, RESULTS = range(4)


@kernel
def expect(outcomes: Array, doublings: Array, payoffs: Array, rows: Array, values: Array) -> None:
    """Fill each choice's row of `values` with `payoffs[outcome, doublings]`, averaged over the deal's doublings."""
    for choice in range(len(outcomes)):
        chances, own = doublings[choice], values[rows[choice]]
        for deal in range(outcomes.shape[1]):
            outcome = outcomes[choice, deal]
            quiet = payoffs[outcome, 0]
            # As steps from the undoubled payoff, so that a sure thing comes out exact.
            coinched, surcoinched = payoffs[outcome, 1] - quiet, payoffs[outcome, 2] - quiet
            own[deal] = quiet + chances[1, deal] * coinched + chances[2, deal] * surcoinched


@float_kernel
def count_results(values: Array, doublings: Array, weights: Array, rows: Array, counts: Array) -> None:
    """Fill each choice's row of `counts` with the weight of its wins, its losses and its doubled deals.

    Doubling never changes who scores, so the sign of the score in `values` tells.
    """
    for choice in range(len(doublings)):
        row = rows[choice]
        won = lost = coinched = 0.0
        for deal in range(len(weights)):
            won += weights[deal] * (values[row, deal] > 0)
            lost += weights[deal] * (values[row, deal] < 0)
            coinched += weights[deal] * (doublings[choice, 1, deal] + doublings[choice, 2, deal])
        counts[row, WIN], counts[row, LOSS], counts[row, COINCHED] = won, lost, coinched
