"""Who sits in each seat."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from manille.game.cards import SEATS, SOUTH
from manille.game.styles import Style


class CardNoise(NamedTuple):
    """How far a player's cards are supposed to stray from `club`'s, when others infer his hand from them."""

    inverse_temperature: float  # multiplies `club`'s log-odds: the higher, the surer he is to play `club`'s card
    epsilon: float  # the share of his cards that are any legal card at random


# Real people play far less predictably than `club`.
_NOISE_OF_PEOPLE = CardNoise(inverse_temperature=0.7, epsilon=0.1)


@dataclass(frozen=True)
class Player:
    """Who sits in a seat: how he plays the cards, how he bids, and how the others read the cards that he plays."""

    play: str | Callable[..., Any]  # a play model's name, or a user's bot
    style: Style | None = None  # None is the fitted bidding
    noise: CardNoise = _NOISE_OF_PEOPLE


class Seating(NamedTuple):
    """The four players at a table, by seat."""

    south: Player
    west: Player
    north: Player
    east: Player

    @classmethod
    def of(cls, play: str | Callable[..., Any], styles: Sequence[Style | None] = (None,) * len(SEATS)) -> "Seating":
        """Four players who play the cards alike, and bid in these styles."""
        return cls(*(Player(play, style) for style in styles))

    @classmethod
    def by_sides(cls, ours: Player, theirs: Player, own_seat: int = SOUTH) -> "Seating":
        return cls(*(theirs if (seat - own_seat) % 2 else ours for seat in range(len(SEATS))))

    @property
    def styles(self) -> tuple[Style | None, ...]:
        return tuple(player.style for player in self)


# The one beginner of the browser, both as an opponent and as the author of a problem's tempting mistake.
BEGINNER = Player("novice", "naive")
