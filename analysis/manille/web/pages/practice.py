"""Practice: problems, and their answers."""

import sqlite3
from dataclasses import replace
from urllib.parse import urlencode

from starlette.responses import Response

from manille.advice.screen import verdict_html
from manille.coach.themes import THEMES, TITLES
from manille.game.auction import opening
from manille.game.cards import SEATS
from manille.game.question import Question
from manille.practice.kinds import KINDS
from manille.text.errors import IllegalError
from manille.web.grades import moves_in
from manille.web.house_rules import rules_label, without_options
from manille.web.practice import checked_problem, next_problem
from manille.web.progress import keep_uploaded_mistakes
from manille.web.scene import chair_names, checked_move, scene_of
from manille.web.store import StoredDeal
from manille.web.visits import PageRequest, go_to, route


def _wanted(visit: PageRequest) -> dict[str, str]:
    """The theme or else the kind of problem that is being practised."""
    if visit.text("theme") in THEMES:
        return {"theme": visit.text("theme")}
    return {"kind": visit.text("kind")} if visit.text("kind") in KINDS else {}


def _page(visit: PageRequest, template: str, **values: object) -> str:
    wanted = _wanted(visit)
    return visit.page(template, kinds=KINDS, titles=TITLES, wanted=wanted, query=urlencode(wanted), **values)


def _problem(visit: PageRequest, number: int) -> StoredDeal:
    return visit.store.deal(visit.store.one("SELECT id FROM problems WHERE id = ?", number)["id"])


def _attempt(visit: PageRequest, number: int) -> sqlite3.Row:
    return visit.store.one("SELECT * FROM attempts WHERE problem = ? AND number = ?", number, visit.number("attempt"))


def _verdict(visit: PageRequest, kept: StoredDeal, attempt: sqlite3.Row) -> dict[str, object]:
    """What is shown of an attempt. An earlier judge's verdict on it stands until today's is ready."""
    grader, choice = visit.site.grader, attempt["choice"]
    is_earlier = attempt["judge"] != grader.judges.today(kept.deal.rules)
    if is_earlier and (earlier := grader.stored_answer(kept.id, kept.deal, choice, attempt["judge"])):
        return {"verdict": verdict_html(*earlier, choice), "is_right": attempt["correct"], "is_earlier": True}
    checked_problem(visit.store, grader, kept.id)
    is_right = not grader.last_move(kept.id, kept.deal.then(*moves_in(choice))).is_wrong
    verdict = verdict_html(*grader.answer(kept.id, kept.deal, choice), choice)
    return {"verdict": verdict, "is_right": is_right, "is_earlier": False}


def _problem_page(visit: PageRequest, number: int, refusal: str = "") -> str:
    """Draws a problem; or, with `attempt` in its address, that answer and its verdict."""
    store, kept, attempt, verdict = visit.store, _problem(visit, number), None, {}
    deal, question = kept.deal, kept.deal.question()
    address = _wanted(visit)
    if visit.text("attempt"):
        address["attempt"] = str(visit.number("attempt"))
        verdict = _verdict(visit, kept, attempt := _attempt(visit, number))
    else:
        checked_problem(store, visit.site.grader, number)
    judges = store.all("SELECT judge FROM attempts WHERE problem = ? ORDER BY number", number)
    return _page(
        visit,
        "problem",
        scene=scene_of(deal, question.seat, {question.seat}, choosing=not attempt),
        # Only the tricks are drawn from it.
        seen=replace(deal, hands=(0,) * len(SEATS)),
        names=chair_names(question.seat),
        row=store.one("SELECT * FROM problems WHERE id = ?", number),
        address=f"/practice/{number}?{urlencode(address)}",
        number=len(judges),
        last_tried_earlier=bool(judges) and judges[-1]["judge"] != visit.site.grader.judges.today(deal.rules),
        rules=rules_label(deal.rules),
        attempt=attempt,
        tally=store.tally(),
        problem=refusal,
        **verdict,
    )


def _next(visit: PageRequest) -> str:
    site, wanted = visit.site, _wanted(visit)
    site.workers.prepare(Question(0, opening(rules := without_options(site.usual_rules))))
    keep_uploaded_mistakes(visit.store)
    number = next_problem(visit.store, site.grader, wanted.get("kind"), wanted.get("theme"), rules, site.rng)
    return _problem_page(visit, number)


def _grade(visit: PageRequest) -> str:
    """Has today's judge value an earlier attempt's choice, and tells the waiting page that it is done."""
    kept = _problem(visit, visit.number("id"))
    visit.site.grader.answer(kept.id, kept.deal, _attempt(visit, kept.id)["choice"])
    return visit.page("grading", left=0)


def _answer(visit: PageRequest) -> str | Response:
    """Grades and stores the user's answer to a problem."""
    deal, tries = _problem(visit, number := visit.number("id")).deal, visit.number("version")
    try:
        choice = checked_move(deal, visit.text("move"))
    except IllegalError as error:
        return _problem_page(visit, number, str(error))
    correct = not visit.site.grader.last_move(number, deal.then(choice)).is_wrong
    # A second click, or another tab, meets the first answer.
    insert = "INSERT OR IGNORE INTO attempts (problem, number, choice, correct, judge) VALUES (?, ?, ?, ?, ?)"
    visit.store.all(insert, number, tries, str(choice), correct, visit.site.grader.judges.today(deal.rules))
    return go_to(f"/practice/{number}?{urlencode({**_wanted(visit), 'attempt': tries})}")


ROUTES = [
    route("/practice", lambda visit: _page(visit, "practice")),
    route("/practice/next", _next, analyses=True),
    route("/practice/{id}", lambda visit: _problem_page(visit, visit.number("id")), analyses=True),
    route("/practice/{id}/grade", _grade, analyses=True),
    route("/practice/{id}", _answer, "POST", analyses=True),
]
