"""Two choices played out on the same layouts. Lessons, reasons, ledgers and example deals all come from such a run."""

from collections.abc import Sequence
from typing import NamedTuple

from manille.coach.ledger import PlayedTricks
from manille.engine.beliefs.posterior import Deals
from manille.engine.play.referee import play_card_by_card, played_on
from manille.engine.play.table import table_at
from manille.engine.stats.tally import Tally
from manille.engine.watch import stop_if_asked
from manille.game.cards import Card
from manille.game.deal import DealState
from manille.game.history import replay
from manille.kernels.arrays import Array
from manille.search.play_outs import Outcomes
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
        count, history, play_outs = simulation.settings.deals, simulation.question.history, simulation.play_outs
        deals = simulation.posterior.deals(number * count, (number + 1) * count)
        stop_if_asked()
        if not (history and record):
            return cls(simulation, (best, choice), deals, play_outs(deals, [best, choice]), [])
        cards = Card(best), Card(choice)
        ends, gone = played_on(play_outs.player, history, cards, deals.hands, deals.tie_breaks, record=True)
        tricks = [PlayedTricks.of(after_card, history) for after_card in gone]
        return cls(simulation, (best, choice), deals, Outcomes.of_cards(ends, history.auction.doublings), tricks)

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
        deal, play_outs = self.deals.part(slice(number, number + 1)), self.simulation.play_outs
        history = play_outs.start_of_play(choice, deal)
        play_card_by_card(play_outs.player, table := table_at(history, deal.hands, deal.tie_breaks))
        history = replay(history.auction, table.cards_played(0))
        return DealState(tuple(deal.hands[:, 0].tolist()), history.auction, history, self.simulation.question.standing)
