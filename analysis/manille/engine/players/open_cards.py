"""`open`, the one simulated player who sees all four hands."""

from manille.engine.play.card_players import Clairvoyant
from manille.engine.play.solver import best_lines
from manille.engine.play.table import Table
from manille.kernels.arrays import Array


class Open(Clairvoyant):
    """The double-dummy player: he sees all four hands, and plays the solver's line for the most points."""

    deals_a_chunk = 8
    cost = 2_000

    def line(self, table: Table, cards: int) -> Array:
        return best_lines(table, cards)
