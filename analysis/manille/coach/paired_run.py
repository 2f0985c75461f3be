"""Two choices played out on the same layouts. Lessons, reasons, ledgers and example deals all come from such a run."""

from collections.abc import Sequence
from typing import NamedTuple

from manille.coach.ledger import PlayedTricks
from manille.engine.beliefs.posterior import Deals
from manille.engine.stats.tally import Tally
from manille.engine.watch import stop_if_asked
from manille.game.cards import Card
from manille.game.deal import DealState
from manille.kernels.arrays import Array
from manille.search.play_outs import CardPlayOuts, Outcomes
from manille.search.simulation import Simulation


class PairedRun(NamedTuple):
    """How each of some deals ended after the best choice, and after another. Each pair has the best choice first."""

    simulation: Simulation
    choices: tuple[str, str]
    deals: Deals
    outcomes: Outcomes
    tricks: list[PlayedTricks]  # for cards, where they were recorded

    @classmethod
    def of(cls, simulation: Simulation, best: str, choice: str, *, number: int = 0, record: bool = True) -> "PairedRun":
        """Play both choices on the simulation's deals. Runs with another `number` have other deals."""
        count, play_outs = simulation.settings.deals, simulation.play_outs
        deals = simulation.posterior.deals(number * count, (number + 1) * count)
        stop_if_asked()
        if not (record and isinstance(play_outs, CardPlayOuts)):
            return cls(simulation, (best, choice), deals, play_outs(deals, [best, choice]), [])
        outcomes, gone = play_outs.recorded(deals, [Card(best), Card(choice)])
        tricks = [PlayedTricks.of(after_card, play_outs.history) for after_card in gone]
        return cls(simulation, (best, choice), deals, outcomes, tricks)

    def values(self, measure: int) -> Array:
        """What each deal is worth after each choice [choice, deal]."""
        return self.outcomes.values(self.simulation.payoffs[measure])

    def tally(self, rows: Sequence[Array] | Array, among: Array | bool = True) -> Tally:
        """Add up some figures [row, deal] by the deals' weights, over all the deals or only `among` some."""
        return Tally.of(rows, self.deals.weights * among, self.simulation.deals_a_round)

    def our_tricks(self) -> list[Array]:
        """For each card, whether the player's side took each [trick, deal]."""
        return [tricks.winners % 2 == self.simulation.question.seat % 2 for tricks in self.tricks]

    def line(self, choice: str, number: int) -> DealState:
        """The deal with this number, played to its end after a choice."""
        deal = self.deals.part(slice(number, number + 1))
        history = self.simulation.play_outs.line(choice, deal)
        return DealState(tuple(deal.hands[:, 0].tolist()), history.auction, history, self.simulation.question.standing)
