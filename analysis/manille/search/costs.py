"""What one choice costs. That needs only its gap to the best, which takes far fewer deals than every value."""

import itertools
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from manille.engine.stats.estimate import Appraisal, Estimate
from manille.game.question import Question
from manille.search.findings import SAME_CHANCE, Cost, manche_margin
from manille.search.later_cards import LARGE_COST
from manille.search.races import ChoiceRace, run_together
from manille.search.settings import Settings
from manille.search.simulation import Simulation, simulation
from manille.search.stakes import COUNTED, MANCHE, counted, goal, point_worth
from manille.search.totals import appraisal_of, lead_of, merits, model_error_of, value_of
from manille.search.values import until_values_are_precise

# A choice that trails by this many intervals, about three standard errors, is played no further.
_OUT_OF_THE_RUNNING = 1.5
# At a lopsided score a point is worth so little that a cost in points would take millions of deals. So no more deals
# are played than a gap would need whose interval from a single deal were this wide.
_WIDEST_SPREAD = 150
# Where another choice gains these points, it matters whether the manche hangs on the two. So many deals may go to that.
_POINTS_THAT_MATTER, _DEALS_TO_TELL = 0.5, 60_000
# Advice finds the cards to check on other deals, so a cost that falls a little short here may be large there.
_NEARLY_LARGE = 0.8 * LARGE_COST


def cost_of_gaps(best: str, points: Estimate, manche: tuple[Estimate, float] | None, worth: float) -> Cost:
    """Turn a choice's gaps into its cost in points: the chance of the manche lost over `worth`, or else `points`.

    `manche` has the gap in that chance and the chance itself, and `worth` is what one point adds to it.
    The gap in `points` counts where there is no score, or where the chance is level.
    """
    if manche and max(manche[0]) > manche_margin(manche[1]):
        worth = max(worth, SAME_CHANCE)
        return Cost(best, Estimate(max(manche[0].value, 0.0) / worth, manche[0].error / worth), worth)
    return Cost(best, points if points.value >= 0 else Estimate(0.0, points.error), 0)


class CostSearch:
    """Finds what the choice that a player made loses against the best one, on the calling thread.

    With a precision, it plays until every gap that matters is within it. Without a choice made, it finds the best.
    """

    def __init__(self, simulation: Simulation, made: str | None) -> None:
        self.simulation, self._choices = simulation, simulation.question.choices
        self._made = None if made is None else self._choices.index(made)
        self._worth = point_worth(simulation.payoffs)
        self._race = ChoiceRace(simulation)

    def _update_costs(self) -> None:
        """Find the best choice so far, and each one's cost.

        Of equals, the best is the one made, or else the quiet call or the lower card.
        """
        race, question = self._race, self.simulation.question
        merit, tallies, running = merits(race, race.running, question), race.total.tallies, race.running
        self._best = best = max(merit, key=lambda choice: (merit[choice], choice == self._made, choice))
        manches: Iterable[tuple[Estimate, float] | None] = itertools.repeat(None)
        if goal(question) == MANCHE:
            manches = zip(tallies[MANCHE].leads(best, running), map(tallies[MANCHE].mean, running), strict=True)
        leads = race.total.widened(tallies[counted(question)].leads(best, running), best, running, counted(question))
        self._costs = {
            choice: cost_of_gaps(self._choices[best], points, manche, self._worth)
            for choice, points, manche in zip(running, leads, manches, strict=False)
        }

    def _gaps(self) -> dict[int, Estimate]:
        return {choice: self._costs[choice].points for choice in self._race.running}

    def _may_hang_on_points(self) -> bool:
        """Whether a rival scores more than the choice made, while noise hides if they are level for the manche."""
        race, made = self._race, self._made
        if made is None or goal(self.simulation.question) != MANCHE:
            return False
        margin = manche_margin(value_of(race, made, MANCHE).value)
        leads = ((lead_of(race, rival, made, COUNTED), lead_of(race, rival, made, MANCHE)) for rival in race.running)
        return any(
            points.value >= _POINTS_THAT_MATTER and abs(value) - error <= margin < abs(value) + error
            for points, (value, error) in leads
        )

    def _share_done(self, choice: int, gap: Estimate, precision: float) -> float:
        """The deals played, as a share of those that this gap needs.

        A rival to the choice made matters only as far as its interval reaches past the best.
        """
        allowed = precision if self._made in (None, choice) else precision + gap.value
        return (allowed / gap.error) ** 2 if gap.error else 1

    def _until_gaps_are_precise(self) -> int:
        """The stopping rule of a cost: how many deals to have played before the next look, or 0 to stop."""
        race, precision = self._race, self.simulation.settings.precision
        if race.deals:
            self._update_costs()
        if not (precision and race.deals):
            return self.simulation.next_look(0)
        race.drop_trailing(gaps := self._gaps(), _OUT_OF_THE_RUNNING, spared=self._made)
        share = min(self._share_done(choice, gaps[choice], precision) for choice in race.running)
        if share >= 1 and race.deals < _DEALS_TO_TELL and self._may_hang_on_points():
            return self.simulation.next_look(race.deals, 1 / 3)
        if share >= 1 or race.deals >= (_WIDEST_SPREAD / precision) ** 2:
            return 0
        return self.simulation.next_look(race.deals, share)

    def cost(self) -> Cost:
        """Run the search, and return the best choice with what the one made loses against it."""
        return self.costs([self])[0]

    @staticmethod
    def costs(searches: Sequence["CostSearch"]) -> list[Cost]:
        """Run several searches together, which is quicker, and return what `cost` would for each."""
        run_together({search._race: search._until_gaps_are_precise for search in searches})
        return [search._cost_found() for search in searches]

    def _cost_found(self) -> Cost:
        best = self._best
        if self._made is not None and self._made != best:
            cost = self._costs[self._made]
            measure = MANCHE if cost.point_worth else counted(self.simulation.question)
            return replace(
                cost, model_error=model_error_of(self._race, best, self._made, measure) / (cost.point_worth or 1)
            )
        # It may still lose by as much as a rival's interval reaches past it.
        return Cost(self._choices[best], Estimate(0.0, max(gap.error - gap.value for gap in self._gaps().values())), 0)

    @staticmethod
    def best_values(searches: Sequence["CostSearch"]) -> list[Appraisal]:
        """Play each search's best choice on, once its cost is found, until its value is precise, and return those."""
        for search in searches:
            search._race.keep([search._best])
        run_together({search._race: partial(until_values_are_precise, search._race) for search in searches})
        return [appraisal_of(search._race, search._best) for search in searches]


class MadeChoice(NamedTuple):
    """A call or a card that was chosen, with what its player knew, and the table to judge it at."""

    question: Question
    settings: Settings
    choice: str


def checked_costs(made: Sequence[MadeChoice]) -> list[tuple[Cost, bool]]:
    """Find what each choice costs, and whether that was checked. They are all searched together, which is quicker.

    A card's large cost is checked by a second search on the same deals, in which the seat's next card is planned.
    """
    firsts = [CostSearch(simulation(question, settings, suspects=()), choice) for question, settings, choice in made]
    costs, checks = dict(zip(firsts, CostSearch.costs(firsts), strict=True)), {}
    for first, (question, _, choice) in zip(firsts, made, strict=True):
        is_suspect = question.history and costs[first].points.value >= _NEARLY_LARGE and not first.simulation.has_a_plan
        if is_suspect and (planned := first.simulation.with_plan([choice])).has_a_plan:
            checks[first] = CostSearch(planned, choice)
    costs.update(zip(checks, CostSearch.costs(list(checks.values())), strict=True))
    return [(cost, first in checks) for first, cost in costs.items()]
