"""Problems to practise on: found in self-play, or kept from the user's own mistakes."""

import random

from manille.deals.table import RecordedDeal
from manille.game.deal import DealState
from manille.game.rules import Rules
from manille.practice.finding import find_problem, wanted_problems
from manille.practice.kinds import KINDS, kind_of
from manille.web.store import Store

# A problem that was missed comes back after so many others.
_BETWEEN_TRIES = 3


def add_problem(store: Store, deal: DealState, *, own: bool) -> int:
    """Within a transaction."""
    return store.insert("problems", id=store.add_deal(None, RecordedDeal(deal)), kind=kind_of(deal.question()), own=own)


_DUE = """
SELECT id FROM problems WHERE kind LIKE ?
    AND NOT EXISTS (SELECT 1 FROM attempts WHERE problem = problems.id AND correct)
    AND id NOT IN (SELECT problem FROM attempts ORDER BY id DESC LIMIT ?)
ORDER BY own DESC, (SELECT max(id) FROM attempts WHERE problem = problems.id), id LIMIT 1
"""


def next_problem(store: Store, kind: str | None, rules: Rules, rng: random.Random) -> int:
    """One that he has still to get right, his own mistakes first; or else a new one."""
    if due := store.all(_DUE, kind or "%", _BETWEEN_TRIES):
        return int(due[0]["id"])
    deal = find_problem(wanted_problems(1, None, [kind] if kind else list(KINDS), rng)[0], rules).deal
    with store.transaction():
        return add_problem(store, deal, own=False)
