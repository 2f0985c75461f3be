"""Practice: problems, their answers, and the user's own mistakes as a page to take away."""

import re
import sqlite3
from collections.abc import Iterable
from dataclasses import replace
from urllib.parse import urlencode

from starlette.responses import Response

from manille.advice.insight import Insight
from manille.advice.screen import verdict_html
from manille.coach.themes import THEMES, TITLES
from manille.display.words import seats_named
from manille.game.auction import opening
from manille.game.cards import SEATS
from manille.game.question import Question
from manille.practice.kinds import KINDS
from manille.practice.maxims import is_near_miss
from manille.practice.page import Exercise, page_of
from manille.practice.sheet import near_miss_line
from manille.reviews.exercises import MOST_MISTAKES, cut_short_lines, exercise_of, recall_line
from manille.search.findings import Findings
from manille.text.errors import IllegalError
from manille.text.language import say
from manille.web.grades import moves_in
from manille.web.house_rules import rules_label, without_options
from manille.web.practice import checked_problem, comes_back, mistakes_made_in, next_problem, own_problems
from manille.web.progress import keep_uploaded_mistakes
from manille.web.scene import chair_names, checked_move, scene_of
from manille.web.store import StoredDeal
from manille.web.visits import PageRequest, download, go_to, route

# The address remembers so many of the problems that were skipped.
_MOST_SKIPPED = 200


def _wanted(visit: PageRequest) -> dict[str, str]:
    """The theme or else the kind of problem that is being practised."""
    if visit.text("theme") in THEMES:
        return {"theme": visit.text("theme")}
    return {"kind": visit.text("kind")} if visit.text("kind") in KINDS else {}


def _skipped(visit: PageRequest) -> list[int]:
    """The problems that the user has skipped at this sitting."""
    return list(map(int, re.findall("[0-9]{1,18}", visit.text("skipped"))))


def _query(visit: PageRequest, also_skipped: Iterable[int] = (), **others: object) -> str:
    """The query of an address that goes on with this sitting: its theme or kind, and the problems skipped."""
    skipped = "-".join(map(str, [*_skipped(visit), *also_skipped][-_MOST_SKIPPED:]))
    return urlencode({**_wanted(visit), **({"skipped": skipped} if skipped else {}), **others})


def _page(visit: PageRequest, template: str, **values: object) -> str:
    return visit.page(template, kinds=KINDS, titles=TITLES, wanted=_wanted(visit), query=_query(visit), **values)


def _problem(visit: PageRequest, number: int) -> StoredDeal:
    return visit.store.deal(visit.store.one("SELECT id FROM problems WHERE id = ?", number)["id"])


def _attempt(visit: PageRequest, number: int) -> sqlite3.Row:
    return visit.store.one("SELECT * FROM attempts WHERE problem = ? AND number = ?", number, visit.number("attempt"))


def _in_words(findings: Findings, insight: Insight, choice: str) -> str:
    with seats_named(chair_names(findings.question.seat)):
        return verdict_html(findings, insight, choice)


def _verdict(visit: PageRequest, kept: StoredDeal, choice: str) -> dict[str, object]:
    """The template's values for an answer: today's judge's verdict, whether it is right, and any remarks."""
    grader = visit.site.grader
    row = checked_problem(visit.store, grader, kept.id)
    is_right = not grader.last_move(kept.id, kept.deal.then(*moves_in(choice))).is_wrong
    findings, insight = grader.answer(kept.id, kept.deal, choice)
    theme, lesson = None if row["own"] else row["theme"], insight.lesson
    is_near = theme in THEMES and lesson and is_near_miss(findings.question, lesson, str(theme))
    remarks = [near_miss_line(str(theme))] if is_near else []
    return {"verdict": _in_words(findings, insight, choice), "is_right": is_right, "remarks": remarks}


def _verdict_on_attempt(visit: PageRequest, kept: StoredDeal, attempt: sqlite3.Row) -> dict[str, object]:
    """The template's values for a stored answer. An earlier judge's verdict stands until today's is ready."""
    grader, choice = visit.site.grader, attempt["choice"]
    is_earlier = attempt["judge"] != grader.judges.today(kept.deal.rules)
    if is_earlier and (earlier := grader.stored_answer(kept.id, kept.deal, choice, attempt["judge"])):
        return {"verdict": _in_words(*earlier, choice), "is_right": attempt["correct"], "is_earlier": True}
    return _verdict(visit, kept, choice)


def _recall(visit: PageRequest, kept: StoredDeal) -> list[str]:
    """A sentence on each wrong choice that the user made in this position in his own deals."""
    return [recall_line(say("You"), choice) for choice in mistakes_made_in(visit.store, kept.deal)]


def _problem_page(visit: PageRequest, number: int, refusal: str = "") -> str:
    """Draws a problem; or, with `attempt` in its address, that answer and its verdict.

    With `retry`, the user has just seen the answer. So his move comes back as `tried`, and is not stored.
    """
    store, kept, attempt = visit.store, _problem(visit, number), None
    deal, question = kept.deal, kept.deal.question()
    shown: dict[str, object] = {"verdict": None, "is_earlier": False, "remarks": []}
    if visit.text("attempt"):
        shown |= _verdict_on_attempt(visit, kept, attempt := _attempt(visit, number))
    elif visit.text("tried"):
        shown |= _verdict(visit, kept, checked_move(deal, visit.text("tried")))
    else:
        checked_problem(store, visit.site.grader, number)
    row = store.one("SELECT * FROM problems WHERE id = ?", number)
    judges = store.all("SELECT judge FROM attempts WHERE problem = ? ORDER BY number", number)
    state = {name: visit.text(name) for name in ("attempt", "tried", "retry") if visit.text(name)}
    return _page(
        visit,
        "problem",
        scene=scene_of(deal, question.seat, {question.seat}, choosing=not shown["verdict"]),
        # Only the tricks are drawn from it.
        seen=replace(deal, hands=(0,) * len(SEATS)),
        names=chair_names(question.seat),
        row=row,
        address=f"/practice/{number}?{_query(visit, (), **state)}",
        is_retry="retry" in state or "tried" in state,
        retry=f"/practice/{number}?{_query(visit, retry=1)}",
        skip=f"/practice?{_query(visit, [number])}",
        recall=_recall(visit, kept) if row["own"] else [],
        comes_back=comes_back(store, number),
        has_own=bool(own_problems(store)),
        number=len(judges),
        last_tried_earlier=bool(judges) and judges[-1]["judge"] != visit.site.grader.judges.today(deal.rules),
        rules=rules_label(deal.rules),
        attempt=attempt,
        tally=store.tally(),
        problem=refusal,
        **shown,
    )


def _next(visit: PageRequest) -> str:
    """Draws the next problem: one that is due, or else a new one."""
    site = visit.site
    site.workers.prepare(Question(0, opening(rules := without_options(site.usual_rules))))
    keep_uploaded_mistakes(visit.store)
    number = next_problem(visit.store, site.grader, _wanted(visit), _skipped(visit), rules, site.rng)
    return _problem_page(visit, number)


def _grade(visit: PageRequest) -> str:
    """Has today's judge value an earlier attempt's choice, and tells the waiting page that it is done."""
    kept = _problem(visit, visit.number("id"))
    visit.site.grader.answer(kept.id, kept.deal, _attempt(visit, kept.id)["choice"])
    return visit.redraw()


def _answer(visit: PageRequest) -> str | Response:
    """Grades and stores the user's answer to a problem."""
    deal, tries = _problem(visit, number := visit.number("id")).deal, visit.number("version")
    try:
        choice = checked_move(deal, visit.text("move"))
    except IllegalError as error:
        return _problem_page(visit, number, str(error))
    if visit.text("retry"):
        return go_to(f"/practice/{number}?{_query(visit, tried=choice)}")
    correct = not visit.site.grader.last_move(number, deal.then(choice)).is_wrong
    # A second click, or another tab, meets the first answer.
    insert = "INSERT OR IGNORE INTO attempts (problem, number, choice, correct, judge) VALUES (?, ?, ?, ?, ?)"
    visit.store.all(insert, number, tries, str(choice), correct, visit.site.grader.judges.today(deal.rules))
    return go_to(f"/practice/{number}?{_query(visit, attempt=tries)}")


def _exercise(visit: PageRequest, kept: StoredDeal) -> Exercise:
    position, made = kept.deal, mistakes_made_in(visit.store, kept.deal)
    grades = [visit.site.grader.last_move(kept.id, position.then(move)) for move in position.choices]
    names = chair_names(position.question().seat)
    return exercise_of(position, grades, names, warns_of=next(iter(made), None), remarks=_recall(visit, kept))


def _download(visit: PageRequest) -> Response:
    """The user's own mistakes, as a page that he can play without the server."""
    store, exercises = visit.store, list[Exercise]()
    keep_uploaded_mistakes(store)
    for number in own_problems(store):
        if len(exercises) < MOST_MISTAKES and not checked_problem(store, visit.site.grader, number)["withdrawn"]:
            exercises.append(_exercise(visit, store.deal(number)))
    page = page_of(say("Mistakes to practise"), cut_short_lines(len(own_problems(store))), exercises)
    return download(page, "manille-practice.html", "text/html")


ROUTES = [
    route("/practice", lambda visit: _page(visit, "practice")),
    route("/practice/next", _next, analyses=True),
    route("/practice/download", _download, analyses=True),
    route("/practice/{id}", lambda visit: _problem_page(visit, visit.number("id")), analyses=True),
    route("/practice/{id}/grade", _grade, analyses=True),
    route("/practice/{id}", _answer, "POST", analyses=True),
]
