"""One deal, from the first call to the last trick, as an AEC environment."""

import random
from collections.abc import Collection
from typing import Any, ClassVar

import numpy as np
from gymnasium import spaces
from pettingzoo import AECEnv

from manille.deals.deal import Deal
from manille.deals.view import View
from manille.engine.play.pack import hands_after
from manille.game.cards import SEATS, side_sign
from manille.game.deal import dealt, shuffled_pack
from manille.game.players import Seating
from manille.game.rules import SHUFFLED, Rules
from manille.kernels.arrays import Array
from manille.rl.observations import MOVES, SIZE, observation
from manille.search.moves import simulated_move
from manille.text.errors import IllegalError
from manille.text.numbers import check_seed, whole_number


class DealEnvironment(AECEnv):  # type: ignore[misc]
    """The agents are seats. When the last card is played, each gets his side's score for the deal as his reward."""

    metadata: ClassVar = {"name": "manille_v0", "render_modes": ["ansi"], "is_parallelizable": False}

    def __init__(self, rules: Rules, players: Seating, simulated: Collection[int], render_mode: str | None) -> None:
        super().__init__()
        self._players, self._simulated, self.render_mode = players, simulated, render_mode
        self._rng = random.Random()
        self._deal = dealt(shuffled_pack(self._rng), rules)
        self.possible_agents = [name for seat, name in enumerate(SEATS) if seat not in simulated]
        sizes = {"observation": SIZE, "action_mask": len(MOVES)}
        self.observation_spaces = {
            agent: spaces.Dict({name: spaces.Box(0, 1, (size,), np.int8) for name, size in sizes.items()})
            for agent in self.possible_agents
        }
        self.action_spaces = {agent: spaces.Discrete(len(MOVES)) for agent in self.possible_agents}

    def observation_space(self, agent: str) -> Any:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Any:
        return self.action_spaces[agent]

    def observe(self, agent: str) -> dict[str, Array]:
        return observation(View.of(self._deal, SEATS.index(agent)))

    def reset(self, seed: int | None = None, options: object = None) -> None:
        """A seed gives the hands of `Deal.shuffled`. Without one, an unshuffled pack is carried on."""
        last = self._deal
        if seed is not None:
            self._rng.seed(check_seed(seed))
        is_carried = seed is None and last.turn is None and last.rules.dealing != SHUFFLED
        self._deal = dealt(hands_after(last, self._rng) if is_carried else shuffled_pack(self._rng), last.rules)
        self.agents = self.possible_agents[:]
        self.rewards, self._cumulative_rewards = (dict.fromkeys(self.agents, 0) for _ in range(2))
        self.terminations, self.truncations = (dict.fromkeys(self.agents, False) for _ in range(2))
        self.infos: dict[str, dict[str, object]] = {agent: {} for agent in self.agents}
        self._go_on()

    def step(self, action: int | None) -> None:
        if self.terminations[self.agent_selection]:
            self._was_dead_step(action)
            return
        if (move := MOVES[whole_number("action", action, 0, len(MOVES) - 1)]) not in self._deal.choices:
            choices = ", ".join(self._deal.choices)
            raise IllegalError(
                "'{choice:.40}' is not possible here. The choices are {choices}.", choice=move, choices=choices
            )
        self._deal = self._deal.then(move)
        self._go_on()

    def _go_on(self) -> None:
        """Up to an agent's turn, or to the end."""
        while (seat := self._deal.turn) is not None and seat in self._simulated:
            move = simulated_move(self._deal.question(), self._players[seat], self._rng, self._players)
            self._deal = self._deal.then(move)
        self.agent_selection = self.agents[0] if seat is None else SEATS[seat]
        if (result := self._deal.result) is not None:
            self.rewards = {agent: side_sign(SEATS.index(agent)) * result for agent in self.agents}
            self.terminations = dict.fromkeys(self.agents, True)
            self._accumulate_rewards()

    def render(self) -> str | None:
        """The whole deal as `Deal` reads it, all four hands included."""
        return str(Deal.of(self._deal)) if self.render_mode else None

    def close(self) -> None:
        """It holds nothing that needs releasing."""
