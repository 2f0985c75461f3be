"""Reading the score of a match as players type it."""

import re
from collections.abc import Sequence

from manille.game.rules import Rules
from manille.game.standing import Pair, Standing, for_seat
from manille.text.errors import IllegalError, NotationError, SettingError
from manille.text.language import say
from manille.text.numbers import as_python, whole_number
from manille.text.reading import folded

PairLike = str | Sequence[int] | None


def two_numbers(pair: object) -> tuple[object, object] | None:
    """The two numbers of a text such as `62-91`, or the two items of a sequence; None for anything else."""
    if isinstance(pair := as_python(pair), str):
        match = re.fullmatch(r"([0-9]+)\s*(?:[-–—−:/, ]|to|a|tegen)\s*([0-9]+)", folded(pair))
        return (int(match[1]), int(match[2])) if match else None
    return (pair[0], pair[1]) if isinstance(pair, Sequence) and len(pair) == 2 else None


def _read_pair(name: str, pair: PairLike, goal: int, seat: int) -> Pair | None:
    if pair is None:
        return None
    if (counts := two_numbers(pair)) is None:
        raise NotationError("{name} is two numbers, ours then theirs, such as 1-0; not {pair!r}.", name=name, pair=pair)
    subject = say("Before a side reaches {goal}, {name}", goal=goal, name=name)
    us, them = (whole_number(subject, count, 0, goal - 1) for count in counts)
    return for_seat((us, them), seat)


def read_standing(score: PairLike, manches: PairLike, carried: bool, seat: int, rules: Rules) -> Standing:
    """Reads where the match stands, from pairs that give the side of `seat` first."""
    if as_python(carried) not in (True, False, None):
        raise SettingError("carried takes True or False, not {value!r}.", value=carried)
    if carried and not rules.tie_doubles_next:
        raise IllegalError("Under these rules a tie doesn't double the next deal: that takes tie_doubles_next = true.")
    won = _read_pair("manches", manches, rules.manches, seat)
    points = _read_pair("score", score, rules.target, seat)
    return Standing((0, 0) if won and not points else points, won, bool(carried))
