"""The problems in the store: the user's own mistakes, and those that were found for him."""

import random

from manille.deals.table import RecordedDeal
from manille.game.deal import DealState
from manille.game.rules import Rules
from manille.practice.finding import find_problem, wanted_problems
from manille.practice.kinds import kind_of, read_theme_and_kinds
from manille.reviews.grades import SCALE, GradedChoice
from manille.web.store import Store, deal_text

# A problem that was missed comes back after so many others.
_BETWEEN_TRIES = 3
_DUE = """
SELECT id FROM problems WHERE kind LIKE ? AND coalesce(theme, '') LIKE ?
    AND NOT EXISTS (SELECT 1 FROM attempts WHERE problem = problems.id AND correct)
    AND id NOT IN (SELECT problem FROM attempts ORDER BY id DESC LIMIT ?)
ORDER BY own DESC, (SELECT max(id) FROM attempts WHERE problem = problems.id), id LIMIT 1
"""


def is_real_mistake(graded: GradedChoice) -> bool:
    """Whether a choice costs enough for the tutor to speak of it, and for it to come back as a problem."""
    return graded.cost.is_at_least(SCALE["mistake"])


def _add_problem(store: Store, position: DealState, theme: str | None, *, own: bool) -> int:
    """Stores a position as a problem, unless it is one already, and returns its id."""
    with store.transaction():
        if same := store.all("SELECT id FROM deals WHERE collection IS NULL AND deal = ?", deal_text(position)):
            store.all("UPDATE problems SET theme = coalesce(theme, ?) WHERE id = ?", theme, same[0]["id"])
            return int(same[0]["id"])
        number = store.add_deal(None, RecordedDeal(position))
        return store.insert("problems", id=number, kind=kind_of(position.question()), theme=theme, own=own)


def keep_as_problem(store: Store, deal: DealState, graded: GradedChoice) -> None:
    """Makes a problem of the user's choice if it was a real mistake, also at the default table."""
    if is_real_mistake(graded) and is_real_mistake(graded._replace(cost=graded.at_default_table or graded.cost)):
        _add_problem(store, deal.at(graded.step), graded.lesson.theme if graded.lesson else None, own=True)


def next_problem(store: Store, kind: str | None, theme: str | None, rules: Rules, rng: random.Random) -> int:
    """The id of the problem to set: one that he has still to get right, his own mistakes first; or else a new one."""
    if due := store.all(_DUE, kind or "%", theme or "%", _BETWEEN_TRIES):
        return int(due[0]["id"])
    deal, lesson = find_problem(wanted_problems(1, *read_theme_and_kinds(theme, kind, rules), rng)[0], rules)
    return _add_problem(store, deal, lesson.theme, own=False)
