"""A deal that the user played on the site, where he may have had hints and have taken choices back."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from manille.coach.sentences import Points
from manille.reviews.grades import GradedChoice, GradedDeal, total_cost
from manille.text.language import marked, say


@dataclass(frozen=True, kw_only=True)
class PlayedDeal(GradedDeal):
    """A graded deal with the user's seat in it, and the help that he had."""

    seat: int
    first_step: int  # the moves that were made before he took over
    hinted: frozenset[int]  # the steps at which he asked for a hint
    taken_back: tuple[GradedDeal, ...]  # each ends with a wrong choice of his, which is its one decision

    @property
    def own_choices(self) -> list[GradedChoice]:
        """His choices that stood."""
        return [each for each in self.decisions if each.seat == self.seat and each.step >= self.first_step]

    @property
    def unaided(self) -> list[GradedChoice]:
        """His choices that stood, and that he made without a hint."""
        return [each for each in self.own_choices if each.step not in self.hinted]

    @property
    def is_mostly_hinted(self) -> bool:
        return 2 * len(self.unaided) < len(self.own_choices)

    @property
    def mistakes_taken_back(self) -> list[GradedChoice]:
        return [each for line in self.taken_back for each in line.decisions]


def played_here(deals: Iterable[GradedDeal]) -> list[PlayedDeal]:
    """Those of the deals that the user played on the site."""
    return [deal for deal in deals if isinstance(deal, PlayedDeal)]


def hint_lines(deals: Sequence[PlayedDeal]) -> list[str]:
    """A line on how many of his choices were hinted, if any was."""
    choices = sum(len(deal.own_choices) for deal in deals)
    hinted = choices - sum(len(deal.unaided) for deal in deals)
    return [say("You had a hint for {count} of your {all} choices.", count=hinted, all=choices)] if hinted else []


def take_back_lines(mistakes: Sequence[GradedChoice]) -> list[str]:
    """A line on the mistakes that he took back, if there are any."""
    message = marked(
        "Mistakes that you took back: {count}, worth {points}. They count for the ideas, but not as points lost."
    )
    return [say(message, count=len(mistakes), points=Points(*total_cost(mistakes)))] if mistakes else []
