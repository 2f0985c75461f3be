"""How the choices of a question turn out, deal by deal."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

import numpy as np

from manille.engine.players.player import Player
from manille.engine.posterior import Deals
from manille.game.history import History
from manille.kernels.arrays import Array
from manille.kernels.bidding.doubles import count_ends, expect


class Ends(NamedTuple):
    """How the deals end after one choice."""

    outcomes: Array  # [deal]
    doublings: Array  # [doublings, deal]: their chances

    def values(self, payoffs: Array) -> Array:
        """[deal], by `payoffs[outcome, doublings]`."""
        expect(self.outcomes, self.doublings, payoffs, values := np.empty(len(self.outcomes)))
        return values

    def add_to(self, counts: Array, weights: Array) -> None:
        """Add the deals' weights to `counts[outcome, doublings]`."""
        count_ends(self.outcomes, self.doublings, weights, counts)


class Prospects(Protocol):
    @property
    def player(self) -> Player: ...

    def __call__(self, deals: Deals, choices: Sequence[str]) -> list[Ends]: ...

    def start_of_play(self, choice: str, deal: Deals) -> History:
        """Where one deal stands once the choice is made and the auction is over."""
