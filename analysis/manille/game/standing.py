"""Where the match stands before a deal."""

from dataclasses import dataclass

Pair = tuple[int, int]


@dataclass(frozen=True)
class Standing:
    """The match's score before a deal, the declarers' first. Without a score, a deal is played for its points."""

    score: Pair | None = None
    manches: Pair | None = None
    carried: bool = False  # the last deal was a tie, which doubles this one

    def score_for(self, seat: int) -> Pair | None:
        """The score with this seat's side first, or None if the deal is not played at a score."""
        return self.score and for_seat(self.score, seat)

    def manches_for(self, seat: int) -> Pair | None:
        """The manches won with this seat's side first, or None if they are not known."""
        return self.manches and for_seat(self.manches, seat)


NO_SCORE = Standing()


def for_seat(pair: Pair, seat: int) -> Pair:
    """Turns declarers–defenders into us–them for a seat, and back."""
    return (pair[1], pair[0]) if seat % 2 else pair
