"""Every play model, by name. A new one is a file in `manille.engine.players`, and a line here."""

from __future__ import annotations

import importlib
import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from manille.text.errors import SettingError
from manille.text.numbers import whole_number
from manille.text.reading import folded
from manille.text.vocabulary import MODEL_WORDS

if TYPE_CHECKING:
    from manille.engine.players.player import CardPlayer

MAX_LAYOUTS = 10_000


@dataclass(frozen=True)
class PlayModel:
    """One entry in the list of simulated card players that a user can name: how to make him, and what he is like."""

    make: Callable[..., CardPlayer]  # from the `Models`, and N if he takes one
    searches: bool = False  # on the N layouts of `name:N`, so slowly that the user must say how many deals to play
    usual_layouts: int | None = None  # if his name spells them out even when the user didn't
    clairvoyant: bool = False


def _file(name: str) -> Any:
    """Imported only when a player is made, since that loads numba."""
    return importlib.import_module(f"manille.engine.players.{name}")


_MODELS = {
    "random": PlayModel(lambda models: _file("fast").RANDOM),
    "novice": PlayModel(lambda models: _file("fast").NOVICE),
    "club": PlayModel(lambda models: models.club()),
    "expert": PlayModel(
        lambda models, count=MAX_LAYOUTS: _file("expert").Expert(models.club(), models.styles, count), searches=True
    ),
    "sampler": PlayModel(lambda models, count: _file("sampler").Sampler(count), searches=True, usual_layouts=30),
    "open": PlayModel(lambda models: _file("open_cards").Open(), clairvoyant=True),
}
DEFAULT_PLAY = "club"
PLAY_MODELS = tuple(f"{name}:N" if model.searches else name for name, model in _MODELS.items())


def check_play(play: object) -> str:
    """A model's name as results and files spell it."""
    written = folded(str(play))
    match = re.fullmatch(r"([^:]*)(?::([0-9]{1,9}))?", written)
    name, count = (MODEL_WORDS.get(match[1], match[1]), match[2]) if match else ("", None)
    if name not in _MODELS or (count and not _MODELS[name].searches):
        raise SettingError(
            "'{play:.40}' is not a play model. The models are {models}.", play=written, models=", ".join(PLAY_MODELS)
        )
    if layouts := count or _MODELS[name].usual_layouts:
        return f"{name}:{whole_number(f'{name}:N', int(layouts), 1, MAX_LAYOUTS)}"
    return name


def play_model(play: str) -> PlayModel:
    return _MODELS[play.partition(":")[0]]


def is_fast(play: str) -> bool:
    """Whether he plays millions of deals in seconds. The solver, which `open` uses, plays thousands in a minute."""
    return not (play_model(play).searches or play_model(play).clairvoyant)


def searches(play: str) -> bool:
    return play_model(play).searches
