"""The problems in the store: the user's own mistakes, and those that were found for him."""

from manille.deals.table import RecordedDeal
from manille.game.deal import DealState
from manille.practice.kinds import kind_of
from manille.reviews.grades import SCALE, GradedChoice
from manille.web.store import Store, deal_text


def is_real_mistake(graded: GradedChoice) -> bool:
    """Whether a choice costs enough for the tutor to speak of it, and for it to come back as a problem."""
    return graded.cost.is_at_least(SCALE["mistake"])


def add_problem(store: Store, position: DealState, theme: str | None, judge: str | None, *, own: bool) -> int:
    """Stores a position as a problem of this judge's, unless it is one already, and returns its id."""
    with store.transaction():
        if same := store.all("SELECT id FROM deals WHERE collection IS NULL AND deal = ?", deal_text(position)):
            # The judge who withdrew it may see a real mistake in another choice.
            change = "UPDATE problems SET theme = coalesce(theme, ?), withdrawn = withdrawn AND judge IS NOT ?"
            store.all(f"{change} WHERE id = ?", theme, judge, same[0]["id"])
            return int(same[0]["id"])
        number, kind = store.add_deal(None, RecordedDeal(position)), kind_of(position.question())
        return store.insert("problems", id=number, kind=kind, theme=theme, own=own, judge=judge)


def keep_as_problem(store: Store, deal: DealState, graded: GradedChoice, judge: str | None) -> None:
    """Makes a problem of the user's choice, if it is a real mistake both at his table and at the default one."""
    if is_real_mistake(graded) and is_real_mistake(graded._replace(cost=graded.at_default_table or graded.cost)):
        add_problem(store, deal.at(graded.step), graded.lesson.theme if graded.lesson else None, judge, own=True)
