"""Setting the user a problem. One that an earlier judge made is first put to today's."""

import random
import sqlite3
from collections.abc import Collection, Mapping

from manille.game.deal import DealState
from manille.game.rules import Rules
from manille.practice.finding import find_problem, wanted_problems
from manille.practice.kinds import read_theme_and_kinds
from manille.reviews.grades import GradedChoice
from manille.web.grades import Grader, choice_in, line_of, moves_in
from manille.web.judges import Judges
from manille.web.problems import add_problem, is_real_mistake
from manille.web.store import Store, deal_text

# A problem that was missed comes back after so many others.
_BETWEEN_TRIES = 3
_LAST_ANSWER = "(SELECT correct FROM attempts WHERE problem = problems.id ORDER BY id DESC LIMIT 1)"
# Of the problems that were found for him and that he never answered, he has skipped all but the newest.
_DUE = f"""
SELECT id FROM problems WHERE kind LIKE ? AND coalesce(theme, '') LIKE ?
    AND coalesce(NOT {_LAST_ANSWER}, own OR id = (SELECT max(id) FROM problems))
    AND id NOT IN (SELECT problem FROM attempts ORDER BY id DESC LIMIT ?)
ORDER BY own DESC, (SELECT max(id) FROM attempts WHERE problem = problems.id), id
"""
# The lines of recorded deals that hold one move after the given start.
_NEXT_MOVES = """
SELECT grades.* FROM grades JOIN deals ON grades.deal = id
WHERE collection AND substr(line, 1, length(?1)) = ?1 AND NOT instr(substr(line, length(?1) + 1), ' ')
"""


def _choices_made_in(store: Store, position: DealState) -> list[GradedChoice]:
    """The choices that were made in this very position, in the deals that are still in the store."""
    rows, start = store.all(_NEXT_MOVES, line_of([*position.moves, ""])), deal_text(position.at(0))
    return [choice_in(store, row) for row in rows if deal_text(store.deal(row["deal"]).deal.at(0)) == start]


def mistakes_made_in(store: Store, position: DealState) -> list[str]:
    """What the user chose when he went wrong in a position. It is forgotten when that deal is deleted."""
    return list(dict.fromkeys(each.choice for each in _choices_made_in(store, position) if each.is_wrong))


def _mistakes_to_learn_from(store: Store, grader: Grader, row: sqlite3.Row, position: DealState) -> list[GradedChoice]:
    """The wrong choices that make a position a problem for today's judge. There are none if it no longer is one.

    The user's own must still be a real mistake, or some choice if his is no longer known. A problem that was found
    for him must still have one right answer.
    """
    question = position.question()
    made = {each.choice for each in _choices_made_in(store, position)} if row["own"] else ()
    moves = sorted(made) or moves_in(line_of(question.choices))
    graded = [grader.last_move(row["id"], position.then(move)) for move in moves]
    if row["own"]:
        return list(filter(is_real_mistake, graded))
    right = [each.choice for each in graded if not each.is_wrong]
    is_clear = all(question.are_equal(right[0], other) for other in right)
    return [each for each in graded if each.is_wrong and is_clear]


def checked_problem(store: Store, grader: Grader, number: int) -> sqlite3.Row:
    """A problem's row, once today's judge has checked it. He may withdraw it or change its theme."""
    row, position = store.one("SELECT * FROM problems WHERE id = ?", number), store.deal(number).deal
    if row["judge"] == (judge := grader.judges.today(position.rules)):
        return row
    mistakes = sorted(_mistakes_to_learn_from(store, grader, row, position), key=lambda each: -each.cost.points.value)
    themes = [each.lesson.theme for each in mistakes if each.lesson]
    theme = themes[0] if themes and row["theme"] not in themes else row["theme"]
    store.all(
        "UPDATE problems SET judge = ?, withdrawn = ?, theme = ? WHERE id = ?", judge, not mistakes, theme, number
    )
    return store.one("SELECT * FROM problems WHERE id = ?", number)


def next_problem(
    store: Store, grader: Grader, wanted: Mapping[str, str], skipped: Collection[int], rules: Rules, rng: random.Random
) -> int:
    """The id of the problem to set: one that he has still to get right, his own mistakes first; or else a new one.

    `wanted` may name a `kind` or a `theme`.
    """
    kind, theme = wanted.get("kind"), wanted.get("theme")
    for (number,) in store.all(_DUE, kind or "%", theme or "%", _BETWEEN_TRIES):
        if number in skipped:
            continue
        row = checked_problem(store, grader, number)
        if not row["withdrawn"] and theme in (None, row["theme"]):
            return int(number)
    deal, lesson = find_problem(wanted_problems(1, *read_theme_and_kinds(theme, kind, rules), rng)[0], rules)
    return add_problem(store, deal, theme or lesson.theme, grader.judges.today(rules), own=False)


def comes_back(store: Store, number: int) -> bool:
    """Whether a problem that he has answered will be set again."""
    return bool(store.one(f"SELECT NOT withdrawn AND NOT {_LAST_ANSWER} FROM problems WHERE id = ?", number)[0])


def own_problems(store: Store) -> list[int]:
    """The ids of the problems made from the user's mistakes: the unsolved first, and within that the latest first."""
    query = f"SELECT id FROM problems WHERE own AND NOT withdrawn ORDER BY coalesce({_LAST_ANSWER}, 0), id DESC"
    return [number for (number,) in store.all(query)]


def has_earlier_attempts(store: Store, judges: Judges) -> bool:
    """Whether an earlier judge marked some of the user's answers to problems."""
    rows = store.all("SELECT judge, min(problem) FROM attempts GROUP BY judge")
    return any(judges.are_current([judge], store.deal(problem).deal.rules) is False for judge, problem in rows)
