"""What a simulated card player is. `manille.engine.play.referee` runs the table for him."""

import math
from collections.abc import Sequence

from manille.engine.play.table import Table, Views
from manille.kernels.arrays import Array

DEALS_A_CHUNK = 30_720


class _AnyCardPlayer:
    """What the engine must know of any simulated card player to plan his work: his speed, and what he looks at."""

    # How many deals make a piece of work short enough to wait for after an interrupt.
    deals_a_chunk = DEALS_A_CHUNK
    # Roughly what a play-out costs, in `club`'s.
    cost = 1
    # Whether it matters to him who named the contract, and who doubled it.
    hears_auction = False
    # Whether his cards depend on which member of `club`'s ensemble plays the deal.
    uses_members = False
    # Whether he makes use of a table's `contexts`.
    uses_context = False


class HonestPlayer(_AnyCardPlayer):
    """A simulated card player who sees only his own hand and the public record."""

    def choose(self, views: Views) -> Array:
        """The card to play in each deal."""
        raise NotImplementedError


class Clairvoyant(_AnyCardPlayer):
    """A simulated card player who sees all four hands. Only `open` is one."""

    def line(self, table: Table, cards: int) -> Array:
        """The next so many cards [deal, step], with himself in all four seats."""
        raise NotImplementedError


class Lineup(_AnyCardPlayer):
    """Different simulated card players at one table. The referee asks each for the deals in which he is on turn."""

    def __init__(self, by_seat: Sequence["CardPlayer"]) -> None:
        self.by_seat = by_seat
        self.deals_a_chunk = math.gcd(*(player.deals_a_chunk for player in by_seat))
        self.cost = max(player.cost for player in by_seat)
        self.hears_auction = any(player.hears_auction for player in by_seat)
        self.uses_members = any(player.uses_members for player in by_seat)
        self.uses_context = any(player.uses_context for player in by_seat)

    @classmethod
    def of(cls, by_seat: Sequence["CardPlayer"]) -> "CardPlayer":
        """The mover for these four players: a lineup, or the player himself if he is in all the seats."""
        return by_seat[0] if len(set(by_seat)) == 1 else cls(by_seat)


CardPlayer = HonestPlayer | Clairvoyant | Lineup
