"""From a play-out and the chances of the doubles to what a choice is worth."""

from manille.kernels.compiler import Array, kernel


@kernel
def weigh_outcomes(outcomes: Array, doublings: Array, payoffs: Array, prospects: Array) -> None:
    """Fill `prospects[measure, deal]`: `payoffs[outcome, doublings, measure]` averaged over `doublings[:, deal]`."""
    for deal in range(len(outcomes)):
        payoff = payoffs[outcomes[deal]]
        coinched, surcoinched = doublings[1, deal], doublings[2, deal]
        # As steps from the undoubled payoff, so that a sure thing comes out exact.
        for measure in range(len(prospects)):
            quiet = payoff[0, measure]
            prospects[measure, deal] = (
                quiet + coinched * (payoff[1, measure] - quiet) + surcoinched * (payoff[2, measure] - quiet)
            )
