"""The rules of one table, as a value."""

import dataclasses
import difflib
import os
import tomllib
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from manille.game.cards import SOUTH, WEST
from manille.storage.files import cause_of, read_at_most
from manille.text.errors import RulesError
from manille.text.language import say

FILE_FORMAT = 1
MAX_FILE_BYTES = 64 * 1024
CARD_POINTS = 60
TRICKS = 8

_YES_OR_NO = (True, False)
_ALLOWED: dict[str, tuple[object, ...] | range] = {
    "trick_points": (0, 1),
    "may_pass": _YES_OR_NO,
    "leader": ("dealer", "next"),
    "no_trump": ("slam", "doubled", "off"),
    "beat_partner": _YES_OR_NO,
    "under_ruff": _YES_OR_NO,
    "capot_doubles": _YES_OR_NO,
    "tie_doubles_next": _YES_OR_NO,
    "max_multiplier": range(1, 65),
    "target": range(1, 501),
    "manches": range(1, 10),
}


def as_toml(value: object) -> str:
    """A switch's value as a rules file spells it."""
    return f'"{value}"' if isinstance(value, str) else str(value).lower()


@dataclass(frozen=True, kw_only=True)
class Rules:
    """Every switch of the game. The defaults are the preset `coinchee`."""

    trick_points: int = 1
    may_pass: bool = True
    leader: Literal["dealer", "next"] = "dealer"
    no_trump: Literal["slam", "doubled", "off"] = "slam"
    beat_partner: bool = False
    under_ruff: bool = True
    capot_doubles: bool = False
    tie_doubles_next: bool = False
    max_multiplier: int = 8
    target: int = 100
    manches: int = 2

    def __post_init__(self) -> None:
        for key, allowed in _ALLOWED.items():
            value = getattr(self, key)
            # Types are compared too, because True == 1.
            if type(value) is type(allowed[0]) and value in allowed:
                continue
            if isinstance(allowed, range):
                raise RulesError(
                    "{key} takes a whole number from {low} to {high}, not {value:.40}.",
                    key=key,
                    low=allowed[0],
                    high=allowed[-1],
                    value=as_toml(value),
                )
            takes = ", ".join(map(as_toml, allowed))
            raise RulesError("{key} takes one of {takes}, not {value:.40}.", key=key, takes=takes, value=as_toml(value))


RulesLike = str | os.PathLike[str] | Rules

DEFAULT_PRESET = "coinchee"
PRESETS = {
    DEFAULT_PRESET: Rules(),
    "tournoi": Rules(leader="next", no_trump="doubled"),
    "manillen": Rules(
        trick_points=0,
        may_pass=False,
        leader="next",
        no_trump="doubled",
        under_ruff=False,
        capot_doubles=True,
        tie_doubles_next=True,
        target=101,
        manches=1,
    ),
}


def total_points(rules: Rules) -> int:
    return CARD_POINTS + TRICKS * rules.trick_points


def first_leader(rules: Rules) -> int:
    return SOUTH if rules.leader == "dealer" else WEST


def differences(rules: Rules, other: Rules) -> dict[str, object]:
    """The switches of `rules` that `other` sets otherwise."""
    return {key: getattr(rules, key) for key in _ALLOWED if getattr(rules, key) != getattr(other, key)}


def nearest_preset(rules: Rules) -> str:
    return min(PRESETS, key=lambda name: len(differences(rules, PRESETS[name])))


def rules_name(rules: Rules) -> str:
    """The nearest preset's name, and what differs from it."""
    preset = nearest_preset(rules)
    changes = [f"{key} = {as_toml(value)}" for key, value in differences(rules, PRESETS[preset]).items()]
    return say("{preset} with {changes}", preset=preset, changes=", ".join(changes)) if changes else preset


def read_rules(source: RulesLike) -> Rules:
    """The rules that a preset's name, a TOML file or a `Rules` stands for."""
    if isinstance(source, Rules):
        return source
    if not isinstance(source, str | os.PathLike):
        raise RulesError("Rules are a preset's name, a file or a Rules, not {source!r}.", source=source)
    return _preset(source) or _read_file(Path(source))


def _preset(name: object) -> Rules | None:
    return PRESETS.get(name.strip().lower().replace("é", "e")) if isinstance(name, str) else None


def _read_file(path: Path) -> Rules:
    try:
        text = read_at_most(path, MAX_FILE_BYTES).decode("utf-8-sig")
        return _from_settings(tomllib.loads("\n".join(text.splitlines())))
    except FileNotFoundError:
        raise RulesError(
            "'{path}' is neither a preset ({presets}) nor a file.", path=path, presets=", ".join(PRESETS)
        ) from None
    except UnicodeDecodeError:
        raise RulesError("The rules file {path} is not UTF-8 text: save it as UTF-8.", path=path) from None
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise RulesError(
            'The rules file {path} is not TOML, with lines such as leader = "next": {cause}.', path=path, cause=error
        ) from None
    except (OSError, ValueError) as error:
        raise RulesError("The rules file {path}: {cause}", path=path, cause=cause_of(error)) from None


def _from_settings(written: dict[str, object]) -> Rules:
    if not written:
        raise RulesError('it sets nothing. For the default rules, write preset = "coinchee".')
    settings: dict[str, object] = {}
    for spelt, value in written.items():
        key = spelt.strip().lower().replace("-", "_")
        if key in settings:
            raise RulesError("{key} is set twice.", key=key)
        settings[key] = value.strip().lower() if isinstance(value, str) else value
    if (version := settings.pop("format", FILE_FORMAT)) != FILE_FORMAT:
        raise RulesError("it has format {found}; this release reads {known}.", found=version, known=FILE_FORMAT)
    name = settings.pop("preset", DEFAULT_PRESET)
    if (preset := _preset(name)) is None:
        raise RulesError("preset takes one of {takes}, not {value:.40}.", takes=", ".join(PRESETS), value=as_toml(name))
    for key in settings:
        if key not in _ALLOWED:
            keys = ["preset", *_ALLOWED]
            if close := difflib.get_close_matches(key, keys, n=1):
                raise RulesError("'{key:.40}' is not a key. Did you mean {close}?", key=key, close=close[0])
            raise RulesError("'{key:.40}' is not a key. The keys are {keys}.", key=key, keys=", ".join(keys))
    return dataclasses.replace(preset, **settings)  # type: ignore[arg-type]
