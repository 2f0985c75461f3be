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
from manille.game.players import DEFAULT_SEATING
from manille.practice.kinds import kind_of
from manille.reviews.calls import REVIEW_PRECISION
from manille.reviews.grades import GradedChoice, GradedDeal, Par
from manille.reviews.grading import also_at_default_table, grade_move, graded_deal, lesson_for, with_calls_checked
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
# A review keeps this beside each step's hindsight. Release 16a3dc3 didn't, and compared at most so many completions.
_STRANGE_CALLS, _COMPLETIONS_ONCE_COMPARED = "strange calls", 12


def line_of(moves: Sequence[str]) -> str:
    """The key of a position in the store: all the moves that lead to it."""
    return " ".join(moves)


def record_of(kept: StoredDeal) -> RecordedDeal:
    """A stored deal with its players' names. At the table those are the chairs', which stay while the seats turn."""
    if kept.seat is None:
        return RecordedDeal(kept.deal, kept.players)
    return RecordedDeal(kept.deal, chair_names(kept.seat))


@functools.lru_cache(maxsize=4096)
def _stored_parts(text: str) -> tuple[Cost, Lesson | None, Cost | None]:
    """Read a stored grade: the choice's cost, its lesson, and its cost at the default table."""
    cost, lesson, usual = json.loads(text)
    return (
        _JSON.structure(cost, Cost),
        lesson and _JSON.structure(lesson, Lesson),
        usual and _JSON.structure(usual, Cost),
    )


def choice_in(store: Store, row: sqlite3.Row) -> GradedChoice:
    """Read the graded choice in a row of `grades`."""
    *before, move = row["line"].split()
    cost, lesson, usual = store.decoded(_stored_parts, row["grade"])
    return GradedChoice(len(before), row["seat"], move if move in CALLS else Card(move), cost, None, lesson, usual)


def grade_rows(store: Store, deal_id: int) -> dict[str, sqlite3.Row]:
    """A deal's rows of `grades`, by their line."""
    return {row["line"]: row for row in store.all("SELECT * FROM grades WHERE deal = ?", deal_id)}


def _was_graded_in_part(deal: DealState) -> bool:
    """Whether an older release left some of this deal's completions out, or stopped at another card."""
    written = deal.as_written.played
    first_gap = next((place for place, card in enumerate(written) if card.startswith("?")), len(written))
    return len(deal.completions) > _COMPLETIONS_ONCE_COMPARED or first_gap != len(deal.played)


class Grader:
    """Grades the store's deals. A request that is dropped still finishes and keeps what it had begun."""

    def __init__(self, store: Store, workers: JobRunner) -> None:
        self._store, self._workers = store, workers
        # A second tab waits for the first one's grades, instead of working them out again.
        self._locks = [threading.RLock() for _ in range(_LOCKS)]

    def lock(self, deal_id: int) -> threading.RLock:
        """The lock to hold while a deal is graded or edited."""
        return self._locks[deal_id % _LOCKS]

    def choices(self, deal_id: int, deal: DealState, positions: Iterable[DealState]) -> list[GradedChoice]:
        """The grades of the deal's moves from these positions, each with its lesson if it was wrong."""
        self._workers.prepare(deal)
        with self.lock(deal_id), self._workers.to_the_end():
            lines = {line_of(deal.moves[: len(before.moves) + 1]): before for before in positions}
            known = grade_rows(self._store, deal_id)
            return [
                choice_in(self._store, known[line]) if line in known else self._graded_now(deal_id, deal, before, line)
                for line, before in lines.items()
            ]

    def _graded_now(self, deal_id: int, deal: DealState, before: DealState, line: str) -> GradedChoice:
        """Grade the deal's next move from a position, and store that."""
        assumed = assumed_at(self._store, deal_id)
        graded = grade_move(deal, among := replace(GRADING, players=assumed or GRADING.players), before)
        if assumed:
            graded = also_at_default_table(deal, among, graded)
        if graded.is_wrong and not graded.lesson:
            graded = graded.explained(lesson_for(deal, graded, GRADING, assumed))
        text = json.dumps(_JSON.unstructure([graded.cost, graded.lesson, graded.at_default_table]), ensure_ascii=False)
        cells = deal_id, line, graded.seat, kind_of(before.question()), text
        self._store.all("INSERT OR IGNORE INTO grades (deal, line, seat, kind, grade) VALUES (?, ?, ?, ?, ?)", *cells)
        return graded

    def last_move(self, deal_id: int, deal: DealState) -> GradedChoice:
        """The grade of the move that was made last."""
        return self.choices(deal_id, deal, [deal.at(len(deal.moves) - 1)])[0]

    def stored_review(self, kept: StoredDeal, number: int = 1) -> GradedDeal | None:
        """A deal's review as it was stored, or None until the whole deal has been graded."""
        with self._store.reading():
            if not (reviews := self._store.all("SELECT * FROM reviews WHERE deal = ?", kept.id)):
                return None
            rows, deal = grade_rows(self._store, kept.id), kept.deal
        par, hindsight = (self._store.decoded(json.loads, reviews[0][name]) for name in ("par", "hindsight"))
        lines = [line_of(deal.moves[: step + 1]) for step in range(len(deal.moves))]
        graded = (choice_in(self._store, rows[line]).as_shown_in(deal) for line in lines if line in rows)
        decisions = tuple(each._replace(hindsight=hindsight.get(str(each.step))) for each in graded)
        record, assumed = record_of(kept), assumed_at(self._store, kept.id)
        par = par and Par(Estimate(*par[0]), legal_part(par[1], deal.rules), par[2])
        stored = GradedDeal(number, record, decisions, par, assumed, hindsight.get(_STRANGE_CALLS))
        if stored.has_strange_calls is None:
            if _was_graded_in_part(deal):
                return None
            self._workers.prepare(deal)
            stored = graded_deal(number, record, decisions, GRADING, assumed) if deal.guessed else stored
        return with_calls_checked(stored)

    def review(self, deal_id: int, number: int = 1) -> GradedDeal:
        """A deal's review, which is worked out and stored if it isn't there yet."""
        with self.lock(deal_id):
            # It is read under the lock, since it may just have been edited.
            if stored := self.stored_review(kept := self._store.deal(deal_id), number):
                return stored
            if kept.deal.recollection:
                # Any grades that it has may be an older release's.
                self.forget(deal_id)
            choices = self.choices(deal_id, kept.deal, kept.deal.choices_faced())
            with self._workers.to_the_end():
                graded = graded_deal(number, record_of(kept), choices, GRADING, assumed_at(self._store, kept.id))
                graded = with_calls_checked(graded)
            par = graded.par and [graded.par.score, graded.par.auction.calls, graded.par.chance]
            hindsight = {str(each.step): each.hindsight for each in graded.decisions}
            cells = json.dumps(par), json.dumps(hindsight | {_STRANGE_CALLS: graded.has_strange_calls})
            self._store.all("INSERT OR IGNORE INTO reviews VALUES (?, ?, ?)", deal_id, *cells)
            return graded

    def forget(self, deal_id: int) -> None:
        """Delete all that was worked out for a deal. The caller holds its lock."""
        for table in ("grades", "reviews", "answers"):
            self._store.all(f"DELETE FROM {table} WHERE deal = ?", deal_id)

    def answer(self, deal_id: int, before: DealState, move: str) -> tuple[Findings, Insight]:
        """What every choice in a position is worth, with the lesson on the move that was made."""
        self._workers.prepare(before)
        with self.lock(deal_id), self._workers.to_the_end():
            line = line_of([*before.moves, move])
            if rows := self._store.all("SELECT saved FROM answers WHERE deal = ? AND line = ?", deal_id, line):
                return self._store.decoded(parse_saved, rows[0]["saved"])
            players = assumed_at(self._store, deal_id) or DEFAULT_SEATING
            answer = quick_answer(before.question(), made=str(move), players=players)
            self._store.all("INSERT OR IGNORE INTO answers VALUES (?, ?, ?)", deal_id, line, saved_text(*answer))
            return answer
