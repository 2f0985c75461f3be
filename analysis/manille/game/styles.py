"""Which seat bids in which style."""

import math
import numbers
from collections.abc import Callable, Iterable, Mapping
from typing import Any

from manille.game.auction import Auction, read_calls
from manille.game.cards import EAST, NORTH, SEATS, SOUTH, WEST, partner
from manille.game.facts import read_seat
from manille.game.standing import Pair
from manille.text.errors import IllegalError, ManilleError, NotationError, SettingError
from manille.text.reading import folded
from manille.text.vocabulary import SIDE_WORDS, STYLE_WORDS

# f(hand, after, score): a dotted hand, the calls so far, and (us, them) or None.
BiddingFunction = Callable[[str, str, Pair | None], Mapping[str, float]]
Style = str | BiddingFunction
StylesLike = Mapping[str, Style] | Iterable[tuple[str, Style]] | None

OPTIMAL = "optimal"
STYLES = (OPTIMAL, "points", "timid", "bold", "naive")
_SUM_TOLERANCE = 0.011


def check_style(style: object) -> Style:
    if callable(style):
        return style
    name = folded(str(style))
    if name not in STYLE_WORDS:
        raise SettingError("'{name:.40}' is not a style. The styles are {styles}.", name=name, styles=", ".join(STYLES))
    return STYLE_WORDS[name]


def style_name(style: Style) -> str:
    return style if isinstance(style, str) else getattr(style, "__name__", "a function")


def read_seats(word: object, own_seat: int) -> tuple[int, ...]:
    """A seat, a side, or all the others."""
    ours = own_seat, partner(own_seat)
    theirs = tuple(seat for seat in range(len(SEATS)) if seat not in ours)
    sides = {"us": ours, "them": theirs, "others": (*theirs, partner(own_seat))}
    sides |= {"declarers": (SOUTH, NORTH), "defenders": (WEST, EAST)}
    name = folded(str(word))
    try:
        return sides[SIDE_WORDS[name]] if name in SIDE_WORDS else (read_seat(name, own_seat),)
    except NotationError as error:
        raise NotationError("{cause} The sides are us, them, declarers, defenders and others.", cause=error) from None


def seat_pairs(by_seat: object) -> list[tuple[str, Any]] | None:
    """The pairs of a mapping or of a sequence of pairs, and none for None; or None, for anything else."""
    if isinstance(by_seat, str) or not isinstance(by_seat, Iterable | None):
        return None
    pairs = list(by_seat.items() if isinstance(by_seat, Mapping) else () if by_seat is None else by_seat)
    return pairs if all(isinstance(pair, tuple | list) and len(pair) == 2 for pair in pairs) else None


def read_styles(styles: StylesLike, own_seat: int) -> tuple[Style | None, ...]:
    """By seat; None where no style was set."""
    if (pairs := seat_pairs(styles)) is None:
        raise SettingError("Styles are given by seat, such as {{'west': 'bold'}}; not {styles!r}.", styles=styles)
    by_seat: list[Style | None] = [None] * len(SEATS)
    for word, written in pairs:
        style = check_style(written)
        for seat in read_seats(word, own_seat):
            if by_seat[seat] not in (None, style):
                raise SettingError("{seat} is given two styles.", seat=SEATS[seat].title())
            by_seat[seat] = style
    return tuple(by_seat)


def chances_from(function: BiddingFunction, hand: str, auction: Auction, score: Pair | None) -> list[float]:
    """Ask a user's function, and check its answer. The chances are in the order of `auction.choices`."""
    answer = function(hand, str(auction), score)
    try:
        return _checked(answer, auction.choices)
    except ManilleError as error:
        raise IllegalError(
            "{function}('{hand}', '{after}', {score}) returned {answer!r}. {cause}",
            function=style_name(function),
            hand=hand,
            after=auction,
            score=score,
            answer=answer,
            cause=error,
        ) from None


def _checked(answer: object, choices: tuple[str, ...]) -> list[float]:
    if not isinstance(answer, Mapping):
        raise IllegalError("It must return {{choice: probability}}.")
    chances = dict.fromkeys(choices, 0.0)
    for word, chance in answer.items():
        if not isinstance(chance, numbers.Real) or not 0 <= float(chance) < math.inf:
            raise IllegalError("A probability is a number from 0 to 1.")
        call = word if word in chances else " ".join(read_calls(word))
        if call in chances:
            chances[call] += float(chance)
        elif chance:
            raise IllegalError("The possible calls are {choices}.", choices=", ".join(choices))
    total = sum(chances.values())
    if abs(total - 1) > _SUM_TOLERANCE:
        raise IllegalError("The probabilities must add up to 1.")
    return [chance / total for chance in chances.values()]
