"""A match: the score, the rotating deal, carried ties and the manches."""

from dataclasses import dataclass

from manille.game.cards import SEATS
from manille.game.deal import DealState
from manille.game.rules import Rules, total_points
from manille.game.standing import Pair, Standing, for_seat


@dataclass(frozen=True)
class Match:
    """The state of a match between deals: who deals next, the score, and the manches won.

    Players keep their chairs, 0 to 3, while the seats turn with the deal. Pairs give the side of chair 0 first.
    """

    rules: Rules
    dealer: int = 0
    score: Pair = (0, 0)
    manches: Pair = (0, 0)
    carried: bool = False

    @property
    def winner(self) -> int | None:
        """The side that has won the match, 0 for that of chair 0; None until one has."""
        return self.manches.index(self.rules.manches) if self.rules.manches in self.manches else None

    @property
    def is_belle(self) -> bool:
        """Whether this is the deciding manche, because each side needs just one more."""
        return self.rules.manches > 1 and set(self.manches) == {self.rules.manches - 1}

    @property
    def standing(self) -> Standing:
        """The score and manches with which the next deal starts, its declarers' first."""
        return Standing(for_seat(self.score, self.dealer), for_seat(self.manches, self.dealer), self.carried)

    def seat_of(self, chair: int) -> int:
        """The seat that a chair has in the next deal."""
        return (chair - self.dealer) % len(SEATS)

    def score_after(self, deal: DealState) -> Pair:
        """The score with this finished deal added, before a won manche wipes it."""
        assert deal.result is not None
        first, second = for_seat((max(deal.result, 0), max(-deal.result, 0)), self.dealer)
        return self.score[0] + first, self.score[1] + second

    def after(self, deal: DealState) -> "Match":
        """The match after this finished deal."""
        score = self.score_after(deal)
        first, second = (won + (points >= self.rules.target) for won, points in zip(self.manches, score, strict=True))
        return Match(
            self.rules,
            (self.dealer + 1) % len(SEATS),
            score if (first, second) == self.manches else (0, 0),
            (first, second),
            self.rules.tie_doubles_next and 2 * deal.points == total_points(self.rules),
        )
