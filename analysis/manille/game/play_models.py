"""The simulated card players that a user can name. `manille.models.registry` makes them."""

import functools
import re
from dataclasses import dataclass

from manille.text.errors import SettingError
from manille.text.numbers import whole_number
from manille.text.reading import folded
from manille.text.vocabulary import MODEL_WORDS

MAX_LAYOUTS = 10_000


@dataclass(frozen=True)
class PlayModel:
    """What one of the simulated card players that a user can name is like: whether he searches, and what he sees."""

    searches: bool = False  # on the N layouts of `name:N`, so slowly that the user must say how many deals to play
    usual_layouts: int | None = None  # if his name spells them out even when the user didn't
    clairvoyant: bool = False


_MODELS = {
    "random": PlayModel(),
    "novice": PlayModel(),
    "club": PlayModel(),
    "expert": PlayModel(searches=True),
    "sampler": PlayModel(searches=True, usual_layouts=30),
    "open": PlayModel(clairvoyant=True),
}
DEFAULT_PLAY = "club"
PLAY_MODELS = tuple(f"{name}:N" if model.searches else name for name, model in _MODELS.items())


def is_model_name(word: str) -> bool:
    return MODEL_WORDS.get(name := word.partition(":")[0], name) in _MODELS


def check_play(play: object) -> str:
    """The play model's name as results and files spell it; anything that names no model is refused."""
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


@functools.cache
def is_fast(play: str) -> bool:
    """Whether he plays millions of deals in seconds. The solver, which `open` uses, plays thousands in a minute."""
    return not (play_model(play).searches or play_model(play).clairvoyant)


def searches(play: str) -> bool:
    return play_model(play).searches


def refuse_clairvoyant(play: str) -> None:
    if play_model(play).clairvoyant:
        raise SettingError("open sees all four hands, so it cannot choose from one. Use solve.")
