"""Makes the simulated card players: one by his model's name, or those of a whole table."""

import importlib
from collections.abc import Callable
from typing import Any

from manille.engine.play.card_players import CardPlayer, Lineup
from manille.engine.play.fast_players import NOVICE, RANDOM, with_skills
from manille.game.play_models import MAX_LAYOUTS
from manille.game.players import DEFAULT_SEATING, Seating, skill_of
from manille.models.fitted import Models


def _file(name: str) -> Any:
    """The module of a slow player, imported only now since most answers need none."""
    return importlib.import_module(f"manille.engine.players.{name}")


def _expert(models: Models, players: Seating, layouts: int = MAX_LAYOUTS) -> Any:
    return _file("expert").Expert(models.club(), models.styles, models.pack(), layouts, players)


# By the names in `game/play_models.py`. Each is given the models, who sits at the table, and N if he takes one.
_MAKERS: dict[str, Callable[..., CardPlayer]] = {
    "random": lambda models, players: RANDOM,
    "novice": lambda models, players: NOVICE,
    "club": lambda models, players: models.club(),
    "expert": _expert,
    "sampler": lambda models, players, layouts: _file("sampler").Sampler(layouts),
    "open": lambda models, players: _file("open_cards").Open(),
}


def card_player(models: Models, play: str, players: Seating = DEFAULT_SEATING) -> CardPlayer:
    name, *layouts = play.split(":")
    return _MAKERS[name](models, players, *map(int, layouts))


def table_player(models: Models, players: Seating, for_bot: Callable[[Any], CardPlayer] | None = None) -> CardPlayer:
    """One card player who moves for all four seats, each in its own way. Seats that play alike move together."""
    skills = [skill_of(player) for player in players]
    by_skill = with_skills(models.club(), [1 if skill is None else skill for skill in skills])
    plays = [player.play if skill is None else None for player, skill in zip(players, skills, strict=True)]

    def made(play: object) -> CardPlayer:
        if play is None:
            return by_skill
        return for_bot(play) if for_bot and callable(play) else card_player(models, str(play), players)

    each = {first: made(plays[first]) for first in set(map(plays.index, plays))}
    return Lineup.of([each[plays.index(play)] for play in plays])
