"""The grades of the deals in the store. Each belongs to a position, is worked out once by each judge, and is kept."""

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
from manille.engine.stats.estimate import Appraisal
from manille.game.auction import CALLS, legal_part
from manille.game.cards import Card
from manille.game.deal import DealState
from manille.game.players import DEFAULT_SEATING
from manille.practice.kinds import kind_of
from manille.reviews.at_the_table import PlayedDeal
from manille.reviews.calls import REVIEW_PRECISION
from manille.reviews.grades import GradedChoice, GradedDeal, Par
from manille.reviews.grading import also_at_default_table, grade_move, graded_deal, lesson_for, with_calls_checked
from manille.search.findings import Cost, Findings
from manille.search.settings import Settings
from manille.web.judges import Judges
from manille.web.others import assumed_at, players_at
from manille.web.problems import keep_as_problem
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


def moves_in(line: str) -> list[str]:
    """The calls and cards of a line."""
    return [move if move in CALLS else Card(move) for move in line.split()]


def record_of(kept: StoredDeal) -> RecordedDeal:
    """A stored deal with its players' names. At the table those are the chairs', which stay while the seats turn."""
    if kept.seat is None:
        return RecordedDeal(kept.deal, kept.players)
    return RecordedDeal(kept.deal, chair_names(kept.seat))


def _grade_text(graded: GradedChoice) -> str:
    """A grade as the JSON that the store keeps."""
    return json.dumps(_JSON.unstructure([graded.cost, graded.lesson, graded.at_default_table]), ensure_ascii=False)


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
    *before, move = moves_in(row["line"])
    cost, lesson, usual = store.decoded(_stored_parts, row["grade"])
    return GradedChoice(len(before), row["seat"], move, cost, None, lesson, usual)


def grade_rows(store: Store, deal_id: int) -> dict[str, sqlite3.Row]:
    """A deal's rows of `grades`, by their line."""
    return {row["line"]: row for row in store.all("SELECT * FROM grades WHERE deal = ?", deal_id)}


def hinted_steps(store: Store, kept: StoredDeal) -> frozenset[int]:
    """The steps of a deal, as it stands, at which the user asked for a hint."""
    hints, moves = {row["line"] for row in store.all("SELECT line FROM hints WHERE deal = ?", kept.id)}, kept.deal.moves
    return frozenset(step for step in range(len(moves) if hints else 0) if line_of(moves[:step]) in hints)


def is_taken_back(row: sqlite3.Row, deal: DealState) -> bool:
    """Whether a row of `grades` is of a move that the user made at the table, and that no longer stands."""
    return bool(row["tried"]) and row["line"] != line_of(deal.moves[: len(row["line"].split())])


def _after(deal: DealState, line: str) -> DealState:
    """A deal's hands, bid and played along a line."""
    return functools.reduce(DealState.then, moves_in(line), deal.at(0))


def _with_his_help(store: Store, kept: StoredDeal, graded: GradedDeal) -> GradedDeal:
    """Adds the user's hints and the mistakes that he took back to a review, if he played the deal at the table."""
    if kept.seat is None:
        return graded
    taken_back = tuple(
        GradedDeal(graded.number, record_of(kept._replace(deal=_after(kept.deal, line))), (choice,), None)
        for line, row in grade_rows(store, kept.id).items()
        if is_taken_back(row, kept.deal) and (choice := choice_in(store, row)).is_wrong
    )
    hinted = hinted_steps(store, kept)
    return PlayedDeal(**vars(graded), seat=kept.seat, first_step=kept.first_step, hinted=hinted, taken_back=taken_back)


def _was_graded_in_part(deal: DealState) -> bool:
    """Whether an older release left some of this deal's completions out, or stopped at another card."""
    written = deal.as_written.played
    first_gap = next((place for place, card in enumerate(written) if card.startswith("?")), len(written))
    return len(deal.completions) > _COMPLETIONS_ONCE_COMPARED or first_gap != len(deal.played)


def _by_line(deal: DealState, positions: Iterable[DealState]) -> dict[str, DealState]:
    """These positions of a deal, each under the key of its grade: the line that ends with the move made from it."""
    return {line_of(deal.moves[: len(before.moves) + 1]): before for before in positions}


class Grader:
    """Grades the store's deals. A request that is dropped still finishes and keeps what it had begun.

    A deal's grades are all one judge's: an earlier judge's stay until today's can replace them all at once.
    """

    def __init__(self, store: Store, workers: JobRunner) -> None:
        self._store, self._workers, self.judges = store, workers, Judges(workers)
        # A second tab waits for the first one's grades, instead of working them out again.
        self._locks = [threading.RLock() for _ in range(_LOCKS)]

    def lock(self, deal_id: int) -> threading.RLock:
        """The lock to hold while a deal is graded or edited."""
        return self._locks[deal_id % _LOCKS]

    def is_current(self, kept: StoredDeal) -> bool | None:
        """Whether all of a deal's grades are today's judge's; None if that is not known until models are fitted."""
        query = "SELECT judge FROM grades WHERE deal = ?1 UNION SELECT judge FROM reviews WHERE deal = ?1"
        return self.judges.are_current([judge for (judge,) in self._store.all(query, kept.id)], kept.deal.rules)

    def has_earlier_grades(self, kept: StoredDeal) -> bool:
        """Whether a deal is known to have grades of another judge than today's."""
        return self.is_current(kept) is False

    def choices(self, deal_id: int, deal: DealState, positions: Iterable[DealState]) -> list[GradedChoice]:
        """The grades of the deal's moves from these positions, each with its lesson if it was wrong."""
        self._workers.prepare(deal)
        with self.lock(deal_id), self._workers.to_the_end():
            self._replace_earlier_grades(deal_id, deal)
            lines, known = _by_line(deal, positions), grade_rows(self._store, deal_id)
            return [
                choice_in(self._store, known[line]) if line in known else self._graded_now(deal_id, deal, before, line)
                for line, before in lines.items()
            ]

    def _graded(self, deal_id: int, deal: DealState, before: DealState) -> GradedChoice:
        """Grade the deal's next move from a position."""
        assumed = players_at(self._store, deal_id, before)
        graded = grade_move(deal, among := replace(GRADING, players=assumed or GRADING.players), before)
        if assumed:
            graded = also_at_default_table(deal, among, graded)
        if graded.is_wrong and not graded.lesson:
            graded = graded.explained(lesson_for(deal, graded, GRADING, assumed))
        return graded

    def _graded_now(self, deal_id: int, deal: DealState, before: DealState, line: str) -> GradedChoice:
        """Grade the deal's next move from a position, and store that."""
        graded, judge = self._graded(deal_id, deal, before), self.judges.today(deal.rules)
        self._store.all(
            "INSERT OR IGNORE INTO grades (deal, line, seat, kind, grade, judge) VALUES (?, ?, ?, ?, ?, ?)",
            *(deal_id, line, graded.seat, kind_of(before.question()), _grade_text(graded), judge),
        )
        return graded

    def _replace_earlier_grades(self, deal_id: int, deal: DealState) -> None:
        """Grade anew what an earlier judge graded in a deal, with the moves that the user tried and took back."""
        store, judge = self._store, self.judges.today(deal.rules)
        earlier = store.all("SELECT line, tried FROM grades WHERE deal = ? AND judge IS NOT ?", deal_id, judge)
        if not earlier:
            return
        faced, anew = _by_line(deal, deal.choices_faced()), []
        for line, tried in earlier:
            if line in faced:
                anew.append((line, tried, deal, self._graded(deal_id, deal, faced[line])))
            elif tried:
                after = _after(deal, line)
                anew.append((line, tried, after, self._graded(deal_id, after, after.at(len(after.moves) - 1))))
        with store.transaction():
            for line, tried, after, graded in anew:
                change = "UPDATE grades SET grade = ?, judge = ? WHERE deal = ? AND line = ?"
                store.all(change, _grade_text(graded), judge, deal_id, line)
                if tried:
                    keep_as_problem(store, after, graded, judge)
            for table in ("grades", "reviews"):
                store.all(f"DELETE FROM {table} WHERE deal = ? AND judge IS NOT ?", deal_id, judge)

    def last_move(self, deal_id: int, deal: DealState) -> GradedChoice:
        """The grade of a deal's last move, which is worked out and stored if it isn't there yet."""
        return self.choices(deal_id, deal, [deal.at(len(deal.moves) - 1)])[0]

    def stored_review(self, kept: StoredDeal, number: int = 1) -> GradedDeal | None:
        """A deal's stored review; None if it is not graded whole, or it is not yet known which judge did that."""
        with self._store.reading():
            if not (reviews := self._store.all("SELECT * FROM reviews WHERE deal = ?", kept.id)):
                return None
            rows, deal = grade_rows(self._store, kept.id), kept.deal
        if self.judges.are_current([reviews[0]["judge"]], deal.rules) is None:
            return None
        par, hindsight = (self._store.decoded(json.loads, reviews[0][name]) for name in ("par", "hindsight"))
        if _STRANGE_CALLS not in hindsight and _was_graded_in_part(deal):
            return None
        if _STRANGE_CALLS not in hindsight and deal.guessed:
            # That release's hindsight rested on a guess.
            hindsight = {}
        lines = [line_of(deal.moves[: step + 1]) for step in range(len(deal.moves))]
        graded = (choice_in(self._store, rows[line]).as_shown_in(deal) for line in lines if line in rows)
        decisions = tuple(each._replace(hindsight=hindsight.get(str(each.step))) for each in graded)
        record, assumed = record_of(kept), assumed_at(self._store, kept.id)
        par = par and Par(Appraisal(*par[0]), legal_part(par[1], deal.rules), par[2])
        review = GradedDeal(number, record, decisions, par, assumed, hindsight.get(_STRANGE_CALLS))
        return _with_his_help(self._store, kept, review)

    def review(self, deal_id: int, number: int = 1) -> GradedDeal:
        """A deal's review by today's judge, which is worked out and stored if it isn't there yet."""
        with self.lock(deal_id):
            # It is read under the lock, since it may just have been edited.
            kept = self._store.deal(deal_id)
            judge = self.judges.today(kept.deal.rules)
            if self.is_current(kept) and (stored := self.stored_review(kept, number)):
                return stored
            choices = self.choices(deal_id, kept.deal, kept.deal.choices_faced())
            with self._workers.to_the_end():
                graded = graded_deal(number, record_of(kept), choices, GRADING, assumed_at(self._store, kept.id))
                graded = with_calls_checked(graded)
            par = graded.par and [graded.par.score, graded.par.auction.calls, graded.par.chance]
            hindsight = {str(each.step): each.hindsight for each in graded.decisions}
            cells = json.dumps(par), json.dumps(hindsight | {_STRANGE_CALLS: graded.has_strange_calls}), judge
            self._store.all("INSERT OR REPLACE INTO reviews VALUES (?, ?, ?, ?)", deal_id, *cells)
            return _with_his_help(self._store, kept, graded)

    def forget(self, deal_id: int) -> None:
        """Delete all that was worked out for a deal. The caller holds its lock."""
        for table in ("grades", "reviews", "answers"):
            self._store.all(f"DELETE FROM {table} WHERE deal = ?", deal_id)

    def stored_answer(
        self, deal_id: int, before: DealState, move: str, judge: str | None
    ) -> tuple[Findings, Insight] | None:
        """What this judge found every choice in a position to be worth, if that is in the store."""
        query = "SELECT saved FROM answers WHERE deal = ? AND line = ? AND judge IS ?"
        rows = self._store.all(query, deal_id, line_of([*before.moves, move]), judge)
        return self._store.decoded(parse_saved, rows[0]["saved"]) if rows else None

    def answer(self, deal_id: int, before: DealState, move: str) -> tuple[Findings, Insight]:
        """What every choice in a position is worth to today's judge, with the lesson on the move that was made."""
        self._workers.prepare(before)
        with self.lock(deal_id), self._workers.to_the_end():
            if stored := self.stored_answer(deal_id, before, move, judge := self.judges.today(before.rules)):
                return stored
            players = players_at(self._store, deal_id, before) or DEFAULT_SEATING
            answer = quick_answer(before.question(), made=str(move), players=players)
            cells = deal_id, line_of([*before.moves, move]), saved_text(*answer), judge
            self._store.all("INSERT OR REPLACE INTO answers VALUES (?, ?, ?, ?)", *cells)
            return answer
