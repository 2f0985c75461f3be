"""How the choices of a question turn out, deal by deal."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

import numpy as np

from manille.engine.players.player import CardPlayer
from manille.engine.posterior import Deals
from manille.game.history import History
from manille.kernels.arrays import Array
from manille.kernels.payoffs import expect


class Ends(NamedTuple):
    """How the deals end after each of some choices."""

    outcomes: Array  # [choice, deal]
    doublings: Array  # [choice, doublings, deal]: their chances

    def values(self, payoffs: Array) -> Array:
        """[choice, deal], by `payoffs[outcome, doublings]`."""
        return self.values_among(len(self.outcomes), np.arange(len(self.outcomes)), payoffs)

    def values_among(self, choices: int, rows: Array, payoffs: Array) -> Array:
        """The same, as these rows of so many. The others are zero."""
        expect(self.outcomes, self.doublings, payoffs, rows, values := np.zeros((choices, self.outcomes.shape[1])))
        return values


class Prospects(Protocol):
    @property
    def player(self) -> CardPlayer: ...

    def __call__(self, deals: Deals, choices: Sequence[str]) -> Ends: ...

    def start_of_play(self, choice: str, deal: Deals) -> History:
        """Where one deal stands once the choice is made and the auction is over."""
