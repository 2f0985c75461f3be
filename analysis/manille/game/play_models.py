"""The simulated card players that a user can name. `manille.models.registry` makes them."""

import functools
import re

from manille.text.errors import SettingError
from manille.text.numbers import whole_number
from manille.text.reading import folded
from manille.text.vocabulary import MODEL_WORDS

MAX_LAYOUTS = 10_000
DEFAULT_PLAY, CLAIRVOYANT = "club", "open"
_MODELS = "random", "novice", DEFAULT_PLAY, "expert", "sampler", CLAIRVOYANT
# Those who search on the N layouts of `name:N`, each with the N that his name gets if the user gives none.
_SEARCHERS = {"expert": None, "sampler": 30}
PLAY_MODELS = tuple(f"{name}:N" if name in _SEARCHERS else name for name in _MODELS)


def is_model_name(word: str) -> bool:
    return MODEL_WORDS.get(name := word.partition(":")[0], name) in _MODELS


def check_play(play: object) -> str:
    """The play model's name as results and files spell it; anything that names no model is refused."""
    written = folded(str(play))
    match = re.fullmatch(r"([^:]*)(?::([0-9]{1,9}))?", written)
    name, count = (MODEL_WORDS.get(match[1], match[1]), match[2]) if match else ("", None)
    if name not in _MODELS or (count and name not in _SEARCHERS):
        raise SettingError(
            "'{play:.40}' is not a play model. The models are {models}.", play=written, models=", ".join(PLAY_MODELS)
        )
    if layouts := count or _SEARCHERS.get(name):
        return f"{name}:{whole_number(f'{name}:N', int(layouts), 1, MAX_LAYOUTS)}"
    return name


def searches(play: str) -> bool:
    """Whether he searches over layouts, which is so slow that the user must say how many deals to play."""
    return play.partition(":")[0] in _SEARCHERS


@functools.cache
def is_fast(play: str) -> bool:
    """Whether he plays millions of deals in seconds. The solver, which `open` uses, plays thousands in a minute."""
    return not searches(play) and play != CLAIRVOYANT


def refuse_clairvoyant(play: str) -> None:
    if play == CLAIRVOYANT:
        raise SettingError("open sees all four hands, so it cannot choose from one. Use solve.")
