"""Practice: problems, and how the user's losses go over time."""

import collections
import sqlite3
from collections.abc import Mapping

import numpy as np

from manille.advice.displays.screen import verdict_html
from manille.advice.displays.wording import situation
from manille.advice.explaining.second_look import quick_answer
from manille.display.html import Picture, picture_of
from manille.display.screen import Grid
from manille.engine.estimate import MIN_DEALS
from manille.engine.tally import mean_of
from manille.game.auction import opening
from manille.game.question import Question
from manille.kernels.arrays import Array
from manille.practice.kinds import KINDS
from manille.reviews.grading import grade_choice
from manille.reviews.wording import yardsticks_grid
from manille.text.errors import IllegalError
from manille.text.language import figure, say
from manille.web.matches import GRADING
from manille.web.problems import next_problem
from manille.web.scene import checked_move, scene_of
from manille.web.store import Store
from manille.web.visits import PageRequest, route

# How many deals the chart averages over, and the table calls recent.
_RECENT = 20
_LOSSES = """
SELECT id, kind, sum(points) AS points FROM deals LEFT JOIN costs ON costs.deal = id
WHERE finished AND collection IN (SELECT id FROM collections WHERE kind = 'match') GROUP BY id, kind ORDER BY id
"""


def _kind(visit: PageRequest) -> str:
    return visit.text("kind") if visit.text("kind") in KINDS else ""


def _problem_page(visit: PageRequest, number: int, *, attempt: sqlite3.Row | None = None, problem: str = "") -> str:
    row, deal = visit.store.one("SELECT * FROM problems WHERE id = ?", number), visit.store.deal(number).deal
    question = deal.question()
    tried, correct = visit.store.one("SELECT count(*), total(correct) FROM attempts")
    return visit.page(
        "problem",
        scene=scene_of(deal, question.seat, {question.seat}, choosing=not attempt),
        row=row,
        kinds=KINDS,
        kind=_kind(visit),
        number=visit.store.one("SELECT count(*) FROM attempts WHERE problem = ?", number)[0],
        situation=situation(question),
        attempt=attempt,
        verdict=attempt and verdict_html(*quick_answer(question, made=attempt["choice"]), attempt["choice"]),
        tally=(int(correct), tried),
        problem=problem,
    )


def _next(visit: PageRequest) -> str:
    site = visit.site
    site.workers.prepare(Question(0, opening(site.rules)))
    return _problem_page(visit, next_problem(visit.store, _kind(visit), site.rules, site.rng))


def _answer(visit: PageRequest) -> str:
    store, number, tries = visit.store, visit.number("id"), visit.number("version")
    deal = store.deal(store.one("SELECT id FROM problems WHERE id = ?", number)[0]).deal
    try:
        choice = checked_move(deal, visit.text("move"))
    except IllegalError as error:
        return _problem_page(visit, number, problem=str(error))
    visit.site.workers.prepare(deal)
    correct = not grade_choice(deal.question(), choice, GRADING).is_wrong
    # A second click, or another tab, meets the first answer.
    store.all(
        "INSERT OR IGNORE INTO attempts (problem, number, choice, correct) VALUES (?, ?, ?, ?)",
        number,
        tries,
        str(choice),
        correct,
    )
    return _problem_page(
        visit, number, attempt=store.one("SELECT * FROM attempts WHERE problem = ? AND number = ?", number, tries)
    )


def _losses(store: Store) -> dict[str, Array]:
    """By kind of decision: the points lost in each deal of a match."""
    deals = collections.defaultdict[int, dict[str, float]](dict)
    for row in store.all(_LOSSES):
        deals[row["id"]][row["kind"]] = row["points"]
    return {kind: np.array([deal.get(kind, 0.0) for deal in deals.values()]) for kind in KINDS}


def _chart(losses: Mapping[str, Array]) -> Picture:
    from matplotlib.figure import Figure
    from matplotlib.ticker import MaxNLocator

    from manille.display.charts import PALETTE, axes_for, number_ticks

    # Not through pyplot, which is for one thread.
    ax = axes_for(Figure(figsize=(1, 3), layout="constrained").subplots(), say("Points lost a deal"), 0)
    for (kind, lost), colour, line in zip(losses.items(), PALETTE, ("-", "--", "-.", ":"), strict=False):
        numbers = np.arange(1, len(lost) + 1)
        means = np.convolve(lost, np.ones(_RECENT))[: len(lost)] / np.minimum(numbers, _RECENT)
        ax.plot(numbers, means, line, color=colour, label=say(KINDS[kind]))
    ax.set(xlabel=say("Deal"), ylim=(0, None))
    ax.xaxis.set_major_locator(MaxNLocator(integer=True))
    number_ticks(ax.yaxis)
    ax.figure.legend(frameon=False, loc="outside upper center", ncols=2)
    return picture_of(ax)


def _progress(visit: PageRequest) -> str:
    losses = _losses(visit.store)
    deals, grid = len(losses["naming"]), None
    if deals >= MIN_DEALS:
        spans = {say("all {count:,} deals", count=deals): deals, say("the last {count}", count=_RECENT): _RECENT}
        spans = dict(list(spans.items())[: 1 + (deals > _RECENT)])
        rows = {say(KINDS[kind]): lost for kind, lost in losses.items()} | {
            say("In all"): np.sum(list(losses.values()), axis=0)
        }
        cells = [
            [name, *(figure("{:.1f}", mean_of(lost[-span:])) for span in spans.values())] for name, lost in rows.items()
        ]
        grid = Grid([say("decision"), *spans], cells)
    return visit.page(
        "progress",
        grid=grid,
        chart=grid and _chart(losses),
        recent=_RECENT,
        simulated=yardsticks_grid(),
        kinds=KINDS,
        kind="progress",
    )


ROUTES = [
    route("/practice", lambda visit: visit.page("practice", kinds=KINDS, kind=_kind(visit))),
    route("/practice/next", _next, analyses=True),
    route("/practice/progress", _progress),
    route("/practice/{id}", _answer, "POST", analyses=True),
]
