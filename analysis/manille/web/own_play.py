"""The user's own choices in a deal: those that stood, those that he took back, and those that he made after a hint."""

from typing import NamedTuple

from manille.reviews.grades import GradedChoice
from manille.web.grades import Grader, line_of
from manille.web.store import Store, StoredDeal


class OwnPlay(NamedTuple):
    """The graded choices of one seat in a stored deal, from where the user took over."""

    stood: list[GradedChoice]  # made without a hint
    hinted: list[GradedChoice]  # these stood too
    taken_back: list[GradedChoice]
    kinds: dict[int, str]  # the kind of each decision that stood, by its step

    @property
    def mistakes(self) -> list[GradedChoice]:
        """His wrong choices, costliest first, including those that he took back."""
        wrong = [each for each in (*self.stood, *self.hinted, *self.taken_back) if each.is_wrong]
        return sorted(wrong, key=lambda each: -each.cost.points.value)

    @property
    def is_mostly_hinted(self) -> bool:
        return len(self.hinted) > len(self.stood)


def own_play(store: Store, grader: Grader, kept: StoredDeal, seat: int) -> OwnPlay:
    """Sorts one seat's choices in a deal, as far as they have been graded."""
    hints = {row["line"] for row in store.all("SELECT line FROM hints WHERE deal = ?", kept.id)}
    play, moves = OwnPlay([], [], [], {}), kept.deal.moves
    for line, row in grader.rows(kept.id).items():
        if row["seat"] != seat or (graded := grader.choice_in(row)).step < kept.first_step:
            continue
        if line == line_of(moves[: graded.step + 1]):
            (play.hinted if line_of(moves[: graded.step]) in hints else play.stood).append(graded)
            play.kinds[graded.step] = row["kind"]
        elif row["tried"]:
            play.taken_back.append(graded)
    return play
