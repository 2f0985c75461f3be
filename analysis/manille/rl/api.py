"""The function that makes an environment. PettingZoo is needed only once it is called."""

import importlib.util
from typing import Any

from manille.display.caller import public
from manille.game.cards import SEATS, SOUTH
from manille.game.play_models import DEFAULT_PLAY, refuse_clairvoyant
from manille.game.rules import DEFAULT_PRESET
from manille.notation.seating import PlayersLike, pairs_in, read_seats, seating_to_analyse
from manille.storage.rules_file import RulesLike, read_rules
from manille.text.errors import SettingError


@public
def env(rules: RulesLike = DEFAULT_PRESET, *, players: PlayersLike = None, render_mode: str | None = None) -> Any:
    """A PettingZoo AEC environment of one whole deal. Seats that are given `players` move by themselves."""
    pairs = pairs_in(players)
    seating = seating_to_analyse(DEFAULT_PLAY, pairs)
    simulated = {seat for word, _ in pairs for seat in read_seats(word, SOUTH)}
    if len(simulated) == len(SEATS):
        raise SettingError("Leave at least one seat to an agent.")
    for player in seating:
        refuse_clairvoyant(str(player.play))
    if render_mode not in (None, "ansi"):
        raise SettingError("render_mode is None or 'ansi', not {value!r}.", value=render_mode)
    if not importlib.util.find_spec("pettingzoo"):
        raise SettingError("The environment needs PettingZoo. In manille's folder, run: pip install '.[rl]'")
    from pettingzoo.utils.wrappers import OrderEnforcingWrapper

    from manille.rl.environment import DealEnvironment

    return OrderEnforcingWrapper(DealEnvironment(read_rules(rules), seating, simulated, render_mode))
