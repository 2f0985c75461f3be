"""The rules of one table, as a value."""

import difflib
import re
from dataclasses import dataclass
from typing import Final, Literal

from manille.game.cards import HAND_SIZE, PACK_POINTS, SOUTH, WEST
from manille.text.errors import RulesError
from manille.text.language import marked, say
from manille.text.numbers import as_python

TRICKS = 8
SHUFFLED: Final = "shuffled"
# The usual ways to deal, which menus offer. Any packets that make eight will do.
DEALINGS = SHUFFLED, "4-4", "3-2-3", "2-2-2-2"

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
    "dealing": DEALINGS,
}


MEANINGS = {
    "trick_points": marked("points for a trick: 1, or 0 for a 60-point game"),
    "may_pass": marked("the dealer may pass to his partner"),
    "leader": marked('who leads the first trick: "dealer" or "next"'),
    "no_trump": marked('"slam" (all eight tricks), "doubled" or "off"'),
    "beat_partner": marked("the duty to beat or ruff holds over partner too"),
    "under_ruff": marked("a void player may play under the winning trump"),
    "capot_doubles": marked("all eight tricks double the score again"),
    "tie_doubles_next": marked("an even split doubles the next deal"),
    "max_multiplier": marked("cap on no-trump x coinche x surcoinche"),
    "target": marked("points for a manche"),
    "manches": marked("manches needed for the match"),
    "dealing": marked('"shuffled", or packets that make eight, such as "4-4"'),
}


def as_toml(value: object) -> str:
    """A switch's value as a rules file spells it."""
    return f'"{value}"' if isinstance(value, str) else str(value).lower()


def _unknown_key(key: str) -> RulesError:
    keys = ["preset", *SWITCHES]
    if not (close := difflib.get_close_matches(key, keys, n=1)):
        return RulesError("'{key:.40}' is not a key. The keys are {keys}.", key=key, keys=", ".join(keys))
    meaning = RulesError(MEANINGS.get(close[0], marked("the rules to start from")))
    return RulesError(
        "'{key:.40}' is not a key. Did you mean {close} ({meaning})?", key=key, close=close[0], meaning=meaning
    )


def _checked_dealing(dealing: str) -> str:
    are_packets = re.fullmatch("[1-8](-[1-8])*", dealing) and sum(map(int, dealing.split("-"))) == HAND_SIZE
    if dealing == SHUFFLED or are_packets:
        return dealing
    raise RulesError(
        'dealing takes "shuffled", or packets that make eight, such as "4-4" or "3-3-2"; not {value:.40}.',
        value=as_toml(dealing),
    )


def _checked_switch(key: str, value: object) -> object:
    if key not in SWITCHES:
        raise _unknown_key(key)
    if key == "dealing":
        return _checked_dealing(str(value))
    allowed = SWITCHES[key]
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    # Types are compared too, because True == 1.
    if type(value) is type(allowed[0]) and value in allowed:
        return value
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


@dataclass(frozen=True, init=False)
class Rules:
    """The house rules of the game, as switches. Those not given are the `preset`'s, as in a rules file.

    >>> Rules(preset="tournoi", target=150).leader
    'next'
    """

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
    dealing: str = SHUFFLED

    def __init__(self, /, *, preset: str | None = None, **switches: object) -> None:
        start = type(self) if preset is None else preset_named(preset)
        if start is None:
            takes = ", ".join(PRESETS)
            raise RulesError("preset takes one of {takes}, not {value:.40}.", takes=takes, value=as_toml(preset))
        for key, value in ({key: getattr(start, key) for key in SWITCHES} | switches).items():
            object.__setattr__(self, key, _checked_switch(key, as_python(value)))


# The target that the browser offers to those who have less time.
SHORT_TARGET = 50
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


def preset_and_changes(rules: Rules) -> tuple[str, dict[str, object]]:
    """The nearest preset, and the switches of `rules` that differ from it."""
    return (preset := nearest_preset(rules)), differences(rules, PRESETS[preset])


def rules_name(rules: Rules) -> str:
    """The rules in words: the nearest preset's name, and what differs from it."""
    preset, switches = preset_and_changes(rules)
    changes = [f"{key} = {as_toml(value)}" for key, value in switches.items()]
    return say("{preset} with {changes}", preset=preset, changes=", ".join(changes)) if changes else preset


def preset_named(name: object) -> Rules | None:
    return PRESETS.get(name.strip().lower().replace("é", "e")) if isinstance(name, str) else None
