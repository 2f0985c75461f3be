"""One deal, from the first call to the last trick, as an AEC environment."""

import random
from collections.abc import Collection, Mapping
from typing import Any, ClassVar

import numpy as np
from gymnasium import spaces
from pettingzoo import AECEnv

from manille.deals.deal import Deal
from manille.deals.view import View
from manille.engine.play.pack import hands_after
from manille.game.cards import SEATS, side_sign
from manille.game.deal import DealState, dealt, shuffled_pack
from manille.game.players import Seating
from manille.game.rules import SHUFFLED, Rules, rules_name
from manille.kernels.arrays import Array
from manille.rl.observations import MOVES, SIZE, STATE_SIZE, observation, whole_state
from manille.search.moves import simulated_move
from manille.text.errors import IllegalError, SettingError
from manille.text.numbers import check_seed, whole_number


def _deal_to_start_from(options: object, rules: Rules) -> DealState | None:
    """The deal that the options of `reset` ask for, or None if they leave it to chance."""
    # PettingZoo's own check of an environment passes a key "options", which means nothing.
    if not isinstance(options, Mapping) or options.keys() - {"deal", "options"}:
        raise SettingError(
            "The only option is a deal to start from, as {{'deal': deal}}; not {value!r}.", value=options
        )
    if (deal := options.get("deal")) is None:
        return None
    state = (deal if isinstance(deal, Deal) else Deal(deal, rules=rules)).state
    if state.rules != rules or not all(state.hands) or state.turn is None:
        raise IllegalError(
            "A deal to start from is unfinished, has four known hands, and is under the environment's rules, {rules}.",
            rules=rules_name(rules),
        )
    return state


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
        self.state_space = spaces.Box(0, 1, (STATE_SIZE,), np.int8)

    def observation_space(self, agent: str) -> Any:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Any:
        return self.action_spaces[agent]

    def observe(self, agent: str) -> dict[str, Array]:
        return observation(View.of(self._deal, SEATS.index(agent)))

    def state(self) -> Array:
        return whole_state(self._deal)

    def reset(self, seed: int | None = None, options: object = None) -> None:
        """Starts `options["deal"]`, or else a new deal: a seed's `Deal.shuffled`, or the next of an unshuffled pack."""
        last, rules = self._deal, self._deal.rules
        given = None if options is None else _deal_to_start_from(options, rules)
        if seed is not None:
            self._rng.seed(check_seed(seed))
        is_carried = seed is None and last.turn is None and rules.dealing != SHUFFLED
        self._deal = given or dealt(hands_after(last, self._rng) if is_carried else shuffled_pack(self._rng), rules)
        self.agents = self.possible_agents[:]
        self.rewards, self._cumulative_rewards = (dict.fromkeys(self.agents, 0) for _ in range(2))
        self.terminations, self.truncations = (dict.fromkeys(self.agents, False) for _ in range(2))
        self.infos: dict[str, dict[str, object]] = {agent: {} for agent in self.agents}
        self._go_on()

    def step(self, action: int | None) -> None:
        if self.truncations[self.agent_selection]:
            # The deal cannot go on without him.
            self.truncations.update(dict.fromkeys(self.agents, True))
        if self.terminations[self.agent_selection] or self.truncations[self.agent_selection]:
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
        """Moves for the simulated seats until an agent is on turn, and hands out the rewards if the deal ends."""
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
        """Does nothing, since the environment holds no resources."""
