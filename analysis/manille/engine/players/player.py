"""What a simulated card player is. `manille.engine.referee` runs the table for him."""

from manille.engine.table import Table, Views
from manille.kernels.arrays import Array

DEALS_A_CHUNK = 30_720


class _AnyPlayer:
    # How many deals make a piece of work short enough to wait for after an interrupt.
    deals_a_chunk = DEALS_A_CHUNK
    # Roughly what a play-out costs, in `club`'s.
    cost = 1
    # Whether it matters to him who named the contract.
    heeds_namer = False
    # Whether he makes use of a table's `occasions`.
    heeds_occasion = False


class HonestPlayer(_AnyPlayer):
    """Is handed his own seat's views, and nothing else."""

    def choose(self, views: Views) -> Array:
        """The card to play in each deal."""
        raise NotImplementedError


class Clairvoyant(_AnyPlayer):
    """The one kind of player who is handed the table."""

    def line(self, table: Table, cards: int) -> Array:
        """[deal, step]: the next `cards` cards, with himself in all four seats."""
        raise NotImplementedError


Player = HonestPlayer | Clairvoyant
