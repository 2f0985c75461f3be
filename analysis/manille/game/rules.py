"""The rules of one table, as a value."""

from dataclasses import dataclass
from typing import Literal

from manille.game.cards import PACK_POINTS, SOUTH, WEST
from manille.text.errors import RulesError
from manille.text.language import say

TRICKS = 8

_YES_OR_NO = (True, False)
SWITCHES: dict[str, tuple[object, ...] | range] = {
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
        for key, allowed in SWITCHES.items():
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
    return PACK_POINTS + TRICKS * rules.trick_points


def first_leader(rules: Rules) -> int:
    return SOUTH if rules.leader == "dealer" else WEST


def differences(rules: Rules, other: Rules) -> dict[str, object]:
    """The switches of `rules` that `other` sets otherwise."""
    return {key: getattr(rules, key) for key in SWITCHES if getattr(rules, key) != getattr(other, key)}


def nearest_preset(rules: Rules) -> str:
    return min(PRESETS, key=lambda name: len(differences(rules, PRESETS[name])))


def rules_name(rules: Rules) -> str:
    """The nearest preset's name, and what differs from it."""
    preset = nearest_preset(rules)
    changes = [f"{key} = {as_toml(value)}" for key, value in differences(rules, PRESETS[preset]).items()]
    return say("{preset} with {changes}", preset=preset, changes=", ".join(changes)) if changes else preset


def preset_named(name: object) -> Rules | None:
    return PRESETS.get(name.strip().lower().replace("é", "e")) if isinstance(name, str) else None
