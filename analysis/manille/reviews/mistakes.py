"""The mistakes that a review shows, and each one's note with its position in cards."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from manille.display.drawings import Note, marks_for, position_of
from manille.reviews import wording
from manille.reviews.at_the_table import PlayedDeal
from manille.reviews.grades import GradedChoice, GradedDeal
from manille.text.language import capitalised, marked, say, translated

# The address of a mistake on the page or the site.
Link = Callable[[GradedDeal, GradedChoice], str]
TAKEN_BACK = marked("taken back")


class Mistake(NamedTuple):
    """A wrong choice with the deal that leads up to it, and whether it was taken back or followed a hint."""

    deal: GradedDeal
    decision: GradedChoice
    circumstance: str = ""
    is_reached: bool = True  # whether the deal, as it was played in the end, passes through its position

    @property
    def player(self) -> str:
        return self.deal.player(self.decision.seat)

    @property
    def marks(self) -> dict[str, str]:
        return marks_for(self.decision.choice, self.decision.cost.best.split())


def _mistakes_of(deal: GradedDeal) -> list[Mistake]:
    wrong = [each for each in deal.decisions if each.is_wrong]
    if not isinstance(deal, PlayedDeal):
        return [Mistake(deal, each) for each in wrong]
    stood = (each for each in wrong if each.step >= deal.first_step)
    return [
        *(Mistake(deal, each, marked("after a hint") if each.step in deal.hinted else "") for each in stood),
        *(
            Mistake(line, each, TAKEN_BACK, line.deal.moves[: each.step] == deal.deal.moves[: each.step])
            for line in deal.taken_back
            for each in line.decisions
        ),
    ]


def mistakes_in(deals: Iterable[GradedDeal]) -> list[Mistake]:
    """The deals' wrong choices, costliest first. At the table they count from where the user took over."""
    found = (mistake for deal in deals for mistake in _mistakes_of(deal))
    return sorted(found, key=lambda mistake: -mistake.decision.cost.points.value)


def note_on(mistake: Mistake, *leading: str) -> Note:
    """A mistake's title and sentences, for a page whose table shows it. The `leading` words start the title."""
    deal, decision, circumstance, _ = mistake
    did = wording.what_he_did(wording.name_at(deal, decision.seat), decision.choice)
    verdict = say("{did}, but {better}.", did=did, better=wording.what_was_better(decision.cost))
    title = " · ".join(filter(None, [*leading, translated(circumstance), wording.choice_and_grade(decision)]))
    return Note(decision.grade, capitalised(title), [verdict, *wording.why_it_was_wrong(deal, decision)])


def drawn(mistake: Mistake, link: Link | None = None, *, with_deal: bool = False) -> Note:
    """A mistake's note with its moment, its player and its position in cards."""
    deal, decision, *_ = mistake
    names = wording.names_at(deal)
    name = "" if names[decision.seat] == say("You") else names[decision.seat]
    return note_on(mistake, wording.moment_of(deal, decision, with_deal), name)._replace(
        position=position_of(deal.deal, decision.step, names, mistake.marks, wording.what_he_saw(deal, decision)),
        link=link(deal, decision) if link and mistake.is_reached else "",
    )
