"""The grades of the deals in the store. Each belongs to a position, is worked out once, and is kept."""

import functools
import json
import sqlite3
import threading
from collections.abc import Iterable, Sequence
from dataclasses import replace

import cattrs

from manille.advice.answers import quick_answer
from manille.advice.insight import Insight
from manille.advice.saved import parse_saved, saved_text
from manille.coach.lesson import Lesson
from manille.deals.table import RecordedDeal
from manille.engine.stats.estimate import Estimate
from manille.game.auction import CALLS, legal_part
from manille.game.cards import Card
from manille.game.deal import DealState
from manille.game.players import DEFAULT_SEATING, Seating
from manille.practice.kinds import kind_of
from manille.reviews.calls import REVIEW_PRECISION
from manille.reviews.grades import GradedChoice, GradedDeal, Par
from manille.reviews.grading import also_at_default_table, grade_move, graded_deal, lesson_for
from manille.search.findings import Cost, Findings
from manille.search.settings import Settings
from manille.web.others import assumed_at
from manille.web.scene import chair_names
from manille.web.store import Store, StoredDeal
from manille.web.workers import JobRunner

GRADING = Settings(precision=REVIEW_PRECISION)
_JSON = cattrs.Converter(detailed_validation=False)
# Deals share this many locks.
_LOCKS = 64


def line_of(moves: Sequence[str]) -> str:
    return " ".join(moves)


def record_of(kept: StoredDeal) -> RecordedDeal:
    """At the table the players are called by their chairs, which they keep while the seats turn."""
    if kept.seat is None:
        return RecordedDeal(kept.deal, kept.players)
    return RecordedDeal(kept.deal, chair_names(kept.seat))


@functools.lru_cache(maxsize=4096)
def _stored_parts(text: str) -> tuple[Cost, Lesson | None, Cost | None]:
    """A choice's cost, its lesson, and its cost at the default table."""
    cost, lesson, usual = json.loads(text)
    return (
        _JSON.structure(cost, Cost),
        lesson and _JSON.structure(lesson, Lesson),
        usual and _JSON.structure(usual, Cost),
    )


class Grader:
    """Grades the store's deals. A request that is dropped still finishes and keeps what it had begun."""

    def __init__(self, store: Store, workers: JobRunner) -> None:
        self._store, self._workers = store, workers
        # A second tab waits for the first one's grades, instead of working them out again.
        self._locks = [threading.RLock() for _ in range(_LOCKS)]

    def lock(self, deal_id: int) -> threading.RLock:
        return self._locks[deal_id % _LOCKS]

    def choice_in(self, row: sqlite3.Row) -> GradedChoice:
        """From a row of `grades`."""
        *before, move = row["line"].split()
        cost, lesson, usual = self._store.decoded(_stored_parts, row["grade"])
        return GradedChoice(len(before), row["seat"], move if move in CALLS else Card(move), cost, None, lesson, usual)

    def rows(self, deal_id: int) -> dict[str, sqlite3.Row]:
        """By line."""
        return {row["line"]: row for row in self._store.all("SELECT * FROM grades WHERE deal = ?", deal_id)}

    def choices(self, deal_id: int, deal: DealState, positions: Iterable[DealState]) -> list[GradedChoice]:
        """The grades of the deal's moves from these positions, each with its lesson if it was wrong."""
        self._workers.prepare(deal)
        with self.lock(deal_id), self._workers.to_the_end():
            lines = {line_of(deal.moves[: len(before.moves) + 1]): before for before in positions}
            known = self.rows(deal_id)
            return [
                self.choice_in(known[line]) if line in known else self._graded_now(deal_id, deal, before, line)
                for line, before in lines.items()
            ]

    def _assumed(self, deal_id: int) -> Seating | None:
        return assumed_at(self._store, self._store.deal(deal_id))

    def _graded_now(self, deal_id: int, deal: DealState, before: DealState, line: str) -> GradedChoice:
        assumed = self._assumed(deal_id)
        graded = grade_move(deal, among := replace(GRADING, players=assumed or GRADING.players), before)
        if assumed:
            graded = also_at_default_table(deal, among, graded)
        if graded.is_wrong:
            graded = graded.explained(lesson_for(deal, graded, GRADING, assumed))
        text = json.dumps(_JSON.unstructure([graded.cost, graded.lesson, graded.at_default_table]), ensure_ascii=False)
        cells = deal_id, line, graded.seat, kind_of(before.question()), text
        self._store.all("INSERT OR IGNORE INTO grades (deal, line, seat, kind, grade) VALUES (?, ?, ?, ?, ?)", *cells)
        return graded

    def last_move(self, deal_id: int, deal: DealState) -> GradedChoice:
        return self.choices(deal_id, deal, [deal.at(len(deal.moves) - 1)])[0]

    def stored_review(self, kept: StoredDeal, number: int = 1) -> GradedDeal | None:
        """None until the whole deal has been graded."""
        with self._store.reading():
            if not (reviews := self._store.all("SELECT * FROM reviews WHERE deal = ?", kept.id)):
                return None
            rows, moves = self.rows(kept.id), kept.deal.moves
        par, hindsight = (self._store.decoded(json.loads, reviews[0][name]) for name in ("par", "hindsight"))
        lines = [line_of(moves[: step + 1]) for step in range(len(moves))]
        graded = (self.choice_in(rows[line]) for line in lines if line in rows)
        decisions = tuple(each._replace(hindsight=hindsight.get(str(each.step))) for each in graded)
        par = par and Par(Estimate(*par[0]), legal_part(par[1], kept.deal.rules), par[2])
        return GradedDeal(number, record_of(kept), decisions, par, assumed_at(self._store, kept))

    def review(self, deal_id: int, number: int = 1) -> GradedDeal:
        with self.lock(deal_id):
            # It is read under the lock, since it may just have been edited.
            if stored := self.stored_review(kept := self._store.deal(deal_id), number):
                return stored
            choices = self.choices(deal_id, kept.deal, kept.deal.choices_faced())
            with self._workers.to_the_end():
                graded = graded_deal(number, record_of(kept), choices, GRADING.seed)
            par = graded.par and [graded.par.score, graded.par.auction.calls, graded.par.chance]
            hindsight = {each.step: each.hindsight for each in graded.decisions}
            self._store.all(
                "INSERT OR IGNORE INTO reviews VALUES (?, ?, ?)", deal_id, *map(json.dumps, (par, hindsight))
            )
            return replace(graded, assumed=assumed_at(self._store, kept))

    def forget(self, deal_id: int) -> None:
        """For a deal that is edited, within its lock and a transaction."""
        for table in ("grades", "reviews", "answers"):
            self._store.all(f"DELETE FROM {table} WHERE deal = ?", deal_id)

    def stored_answer(self, deal_id: int, before: DealState, move: str) -> tuple[Findings, Insight] | None:
        rows = self._store.all(
            "SELECT saved FROM answers WHERE deal = ? AND line = ?", deal_id, line_of([*before.moves, move])
        )
        return self._store.decoded(parse_saved, rows[0]["saved"]) if rows else None

    def answer(self, deal_id: int, before: DealState, move: str) -> tuple[Findings, Insight]:
        """What every choice in a position is worth, with the lesson on the move that was made."""
        self._workers.prepare(before)
        with self.lock(deal_id), self._workers.to_the_end():
            if stored := self.stored_answer(deal_id, before, move):
                return stored
            answer = quick_answer(before.question(), made=str(move), players=self._assumed(deal_id) or DEFAULT_SEATING)
            cells = deal_id, line_of([*before.moves, move]), saved_text(*answer)
            self._store.all("INSERT OR IGNORE INTO answers VALUES (?, ?, ?)", *cells)
            return answer
