"""Problems to practise on: found in self-play, or kept from the user's own mistakes."""

import random
from collections.abc import Iterator

from manille.advice import running
from manille.advice.moves import simulated_move
from manille.advice.settings import Settings
from manille.arena.dealing import SelfPlay
from manille.deals.table import RecordedDeal
from manille.engine.dealing import Purpose
from manille.engine.watch import stop_if_asked
from manille.game.deal import DealState
from manille.game.players import BEGINNER, Player
from manille.game.question import Question
from manille.game.rules import Rules
from manille.models.registry import DEFAULT_PLAY
from manille.text.language import marked
from manille.web.store import Store

KINDS = {
    "naming": marked("Naming"),
    "doubling": marked("Doubling"),
    "lead": marked("The lead"),
    "cards": marked("Later cards"),
}
# In points: how far the best choice must lead every other, and what the tempting one must lose.
_CLEARLY_BEST, _TEMPTING_COSTS = 1.0, 1.5
_QUICK_LOOK = Settings(deals=3840)
_DEALS_A_SEARCH = 64
# A problem that was missed comes back after so many others.
_BETWEEN_TRIES = 3


def kind_of(deal: DealState) -> str:
    if deal.history:
        return "cards" if deal.played else "lead"
    return "naming" if deal.auction.contract is None else "doubling"


def add_problem(store: Store, deal: DealState, *, own: bool) -> int:
    """Within a transaction."""
    return store.insert("problems", id=store.add_deal(None, RecordedDeal(deal)), kind=kind_of(deal), own=own)


def _teaches(question: Question, rng: random.Random) -> bool:
    """One choice is clearly best, and what a beginner would do is wrong."""
    tempting, usual = (simulated_move(question, player, rng) for player in (BEGINNER, Player(DEFAULT_PLAY)))
    if tempting == usual:
        return False
    findings = running.analyse_quietly(question, _QUICK_LOOK)
    second, tempted = findings.options[1], findings.option(tempting)
    return second.gap - second.gap_error >= _CLEARLY_BEST and tempted.gap - tempted.gap_error >= _TEMPTING_COSTS


def _self_played(rules: Rules, seed: int) -> Iterator[DealState]:
    return SelfPlay(rules, Settings(seed=seed), Purpose.SELF_PLAY).deals(range(_DEALS_A_SEARCH))


def find_problem(kind: str, rules: Rules, rng: random.Random) -> DealState:
    while True:
        for deal in _self_played(rules, rng.getrandbits(64)):
            stop_if_asked()
            faced = [state for state, _ in deal.steps() if kind_of(state) == kind and state.has_choice]
            if faced and _teaches((state := rng.choice(faced)).question(), rng):
                return state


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
    deal = find_problem(kind or rng.choice(list(KINDS)), rules, rng)
    with store.transaction():
        return add_problem(store, deal, own=False)
