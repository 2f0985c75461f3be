"""Who sits in each seat."""

import functools
from collections.abc import Callable, Mapping
from dataclasses import KW_ONLY, dataclass, field, replace
from typing import Any, NamedTuple

from manille.game.cards import SEATS, SOUTH
from manille.game.play_models import CLAIRVOYANT, DEFAULT_PLAY, check_play, is_fast, searches
from manille.game.styles import OPTIMAL, Style, check_style, style_name
from manille.text.errors import SettingError
from manille.text.language import in_words, marked, say, terms
from manille.text.numbers import number_between

LEANINGS = ("naming", "doubling", "no_trump")
TRAITS = (*LEANINGS, "skill")
MAX_LEANING = 100
# The naming and doubling of the styles that are nothing but leanings.
_LEANINGS_OF_STYLES = {"bold": (3, 4), "timid": (-3, -4)}
_SKILLS_OF_MODELS = {"novice": 0.0, DEFAULT_PLAY: 1.0}

# What is said of each leaning when it is negative, and when it is positive.
_HABITS = {
    "naming": (marked("is slow to name trumps"), marked("is quick to name trumps")),
    "doubling": (marked("doubles timidly"), marked("doubles boldly")),
    "no_trump": (marked("shuns no-trump"), marked("is fond of no-trump")),
}
# Below this skill a player is said to play like a novice.
_NOVICE_SKILL = 0.25
# Four traits are looked at, so one is claimed only when it lies this many intervals from the default.
_CLEARLY = 1.25


@dataclass(frozen=True)
class Record:
    """What is known of where a player's traits come from: his name, how many deals showed them, and how surely."""

    name: str
    deals: int = 0
    errors: Mapping[str, float] = field(default_factory=dict)  # by trait: the half-width of its 95% interval


@dataclass(frozen=True, repr=False)
class Player:
    """Who sits in a seat: how well he plays the cards, and how readily he names, doubles and goes no-trump.

    A leaning is the points by which he overrates that kind of call. With a `skill`, he plays that share of his
    cards as `club` would, and the rest as `novice`. The others read his calls and cards by the same figures.

    >>> print(Player(play="novice", doubling=8))
    This player doubles boldly and plays like a novice.
    """

    play: str | Callable[..., Any] = DEFAULT_PLAY  # a play model's name, or a user's bot
    style: Style | None = None  # None is the fitted bidding
    _: KW_ONLY
    naming: float = 0
    doubling: float = 0
    no_trump: float = 0
    skill: float | None = None
    record: Record | None = field(default=None, compare=False)

    def __post_init__(self) -> None:
        checked: dict[str, object] = {
            name: number_between(name, getattr(self, name), -MAX_LEANING, MAX_LEANING) for name in LEANINGS
        }
        checked["play"] = self.play if callable(self.play) else check_play(self.play)
        checked["style"] = None if self.style is None else check_style(self.style)
        checked["skill"] = None if self.skill is None else number_between("skill", self.skill, 0, 1)
        vars(self).update(checked)
        if self.skill is not None and self.play != DEFAULT_PLAY:
            raise SettingError("A player has a play model or a skill, not both: leave one out.")
        if (callable(self.style) or self.style == "naive") and any(getattr(self, name) for name in LEANINGS):
            raise SettingError("The style {style} takes no leanings.", style=style_name(self.style))

    @property
    def name(self) -> str:
        """The name under which he was learned or filed; empty for any other player."""
        return self.record.name if self.record else ""

    def __repr__(self) -> str:
        return f"Player({', '.join(f'{key}={value!r}' for key, value in settings_of(self).items())})"

    def __str__(self) -> str:
        return say("{name} {habits}.", name=self.name or say("This player"), habits=habits_of(self))


def settings_of(player: Player) -> dict[str, Any]:
    """The arguments that make this player, without those that are the default."""
    usual = vars(Player())
    return {key: value for key, value in vars(player).items() if value != usual[key] and key != "record"}


def words_for(player: Player) -> str:
    """What a user types for this player, such as `novice,bold,doubling=8`; or else his own or his function's name."""
    words = [f"{key}={value:g}" if key in TRAITS else style_name(value) for key, value in settings_of(player).items()]
    return player.name or ",".join(words) or DEFAULT_PLAY


def leanings_of(player: Player) -> tuple[float, float, float]:
    """A player's leanings in naming, doubling and no-trump, with those of his style added."""
    naming, doubling = _LEANINGS_OF_STYLES.get(str(player.style), (0, 0))
    return player.naming + naming, player.doubling + doubling, player.no_trump


def skill_of(player: Player) -> float | None:
    """The share of his cards that are `club`'s, the rest being `novice`'s; None if he plays in some other way."""
    return _SKILLS_OF_MODELS.get(str(player.play)) if player.skill is None else player.skill


def bidding_of(player: Player) -> Player:
    """The player with his bidding alone, and the default card play. Two who bid alike then compare equal."""
    return replace(player, play=DEFAULT_PLAY, skill=None, style=None if player.style == OPTIMAL else player.style)


def bids_as_fitted(player: Player) -> bool:
    return player.style in (None, OPTIMAL) and not any(leanings_of(player))


def habits_of(player: Player) -> str:
    """A player's habits in words, to follow his name. If he was learned from deals, only those they clearly show."""
    record = player.record or Record("")

    def is_clear(trait: str, difference: float) -> bool:
        return abs(difference) > _CLEARLY * record.errors.get(trait, 0)

    leanings = zip(LEANINGS, leanings_of(player), strict=True)
    habits = [say(_HABITS[trait][leaning > 0]) for trait, leaning in leanings if is_clear(trait, leaning)]
    if player.style and player.style not in (OPTIMAL, *_LEANINGS_OF_STYLES):
        habits.append(say("bids in the style {style}", style=terms(style_name(player.style))))
    if (skill := skill_of(player)) is None:
        message = marked("sees all four hands" if player.play == CLAIRVOYANT else "plays like {play}")
        habits.append(say(message, play=terms(getattr(player.play, "__name__", player.play))))
    elif is_clear("skill", 1 - skill):
        habits.append(say("plays like a novice" if skill < _NOVICE_SKILL else "lets some cards slip"))
    if habits:
        return in_words(habits)
    return say("shows no clear habit so far" if record.deals else "bids and plays like the default player")


@functools.cache
def _slowness(play: str) -> tuple[bool, ...]:
    """A key that sorts play models from the quickest to the slowest."""
    return searches(play), not is_fast(play), play == DEFAULT_PLAY


class Seating(NamedTuple):
    """The four players at a table, by seat."""

    south: Player
    west: Player
    north: Player
    east: Player

    @classmethod
    def of(cls, player: Player) -> "Seating":
        """The same player in all four seats."""
        return cls.by_sides(player, player)

    @classmethod
    def by_sides(cls, ours: Player, theirs: Player, own_seat: int = SOUTH) -> "Seating":
        return cls(*(theirs if (seat - own_seat) % 2 else ours for seat in range(len(SEATS))))

    @property
    def has_bidding_function(self) -> bool:
        """Whether anyone bids by a function that the user wrote."""
        return any(callable(player.style) for player in self)

    @property
    def slowest_play(self) -> str:
        """The play model that decides how long a deal takes."""
        return max([player.play for player in self if isinstance(player.play, str)], key=_slowness)

    @property
    def is_plain(self) -> bool:
        """Whether the name of one play model says all about the table."""
        return self == Seating.of(Player(self.south.play))

    def with_fast_play(self) -> "Seating":
        """The same table, with `club` standing in for each slow play model."""
        return Seating(*(each if is_fast(str(each.play)) else replace(each, play=DEFAULT_PLAY) for each in self))

    def turned_to(self, seat: int) -> "Seating":
        """The same people in the same order, with this seat's player first."""
        return Seating(*self[seat:], *self[:seat])

    def with_player(self, seat: int, player: Player) -> "Seating":
        return self._replace(**{SEATS[seat]: player})


def seating_words(seating: Seating, seen_from: int | None = None) -> str:
    """The players as a user types them: `novice` if all four are alike, or else as in `west=bold east=bold`.

    `seen_from` a seat, the others go by how they sit from there, as in `them=bold partner=timid`.
    """
    # Two people may share a name, so each is described by his traits.
    players = [replace(player, record=None) for player in seating.turned_to(seen_from or 0)]
    if all(player == players[0] for player in players):
        return words_for(players[0])
    seated = dict(zip(SEATS if seen_from is None else ("me", "left", "partner", "right"), players, strict=True))
    for side, (one, other) in {"us": ("me", "partner"), "them": ("left", "right")}.items():
        if seen_from is not None and seated[one] == seated[other]:
            seated[side], _ = seated.pop(one), seated.pop(other)
    return " ".join(f"{seat}={words_for(player)}" for seat, player in seated.items() if player != DEFAULT_PLAYER)


DEFAULT_PLAYER = Player()
DEFAULT_SEATING = Seating.of(DEFAULT_PLAYER)
# The one beginner of the browser, both as an opponent and as the author of a problem's tempting mistake.
BEGINNER = Player("novice", "naive")
