"""Where the match stands before a deal."""

from dataclasses import dataclass

Pair = tuple[int, int]


@dataclass(frozen=True)
class Standing:
    """The match's score before a deal, the declarers' first. Without a score, a deal is played for its points."""

    score: Pair | None = None
    manches: Pair | None = None
    carried: bool = False  # the last deal was a tie, which doubles this one


NO_SCORE = Standing()


def for_seat(pair: Pair, seat: int) -> Pair:
    """Turns declarers–defenders into us–them for a seat, and back."""
    return (pair[1], pair[0]) if seat % 2 else pair
