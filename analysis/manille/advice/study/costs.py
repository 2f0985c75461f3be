"""What one choice costs. That needs only its gap to the best, which takes far fewer deals than every value."""

from collections.abc import Sequence

import numpy as np

from manille.advice.findings import SAME_CHANCE
from manille.advice.insight import Cost
from manille.advice.study.simulation import Simulation
from manille.advice.study.stakes import MANCHE, VALUE, point_worth
from manille.advice.study.totals import DECIMALS
from manille.engine.estimate import Estimate
from manille.engine.tally import Tally
from manille.engine.watch import stop_if_asked

# A choice that trails by this many intervals, about three standard errors, is played no further.
_OUT_OF_THE_RUNNING = 1.5
# At a lopsided score a point is worth so little that a cost in points would take millions of deals.
_WIDEST_SPREAD = 150


def cost_of(simulation: Simulation, choice: str) -> Cost:
    """On the calling thread. With a precision, it plays until every gap that matters is within it."""
    choices, precision = simulation.question.choices, simulation.settings.precision
    worth = point_worth(simulation.payoffs)
    worth = worth if worth >= SAME_CHANCE else 0
    payoff = simulation.payoffs[MANCHE] / worth if worth else simulation.payoffs[VALUE]
    made, running, tally = choices.index(choice), list(range(len(choices))), None
    played, share = 0, 0.0
    while share < 1:
        for chunk in simulation.chunks(played, played := simulation.next_look(played, share)):
            stop_if_asked()
            deals = simulation.dealt(chunk)
            ends = simulation.prospects(deals, [choices[c] for c in running])
            values = ends.values_among(len(choices), np.array(running), payoff)
            part = Tally.of(values, deals.weights, simulation.deals_a_round)
            tally = part if tally is None else tally + part
        assert tally is not None
        best = _first_of(running, made, tally)
        gaps = {other: tally.estimate(best, other) for other in running}
        if not precision or played >= min(simulation.settings.deals, (_WIDEST_SPREAD / precision) ** 2):
            break
        running = [c for c, gap in gaps.items() if c == made or gap.value <= _OUT_OF_THE_RUNNING * gap.error]
        widest = max(gaps[c].error for c in running)
        share = (precision / widest) ** 2 if widest else 1
    if best == made:
        # It may still lose by as much as a rival's interval reaches past it.
        return Cost(choice, Estimate(0.0, max(gap.error - gap.value for gap in gaps.values())), worth)
    return Cost(choices[best], gaps[made], worth)


def _first_of(running: Sequence[int], made: int, tally: Tally) -> int:
    """Of equal choices, the one made, or else the quiet call or the lower card."""
    return max(running, key=lambda choice: (round(tally.mean(choice), DECIMALS), choice == made, choice))
