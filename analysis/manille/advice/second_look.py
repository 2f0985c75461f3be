"""The short runs that explain a verdict, and try it at other tables."""

import functools
import operator
from collections.abc import Callable, Collection
from dataclasses import replace
from typing import Any

from manille.advice.insight import OTHER_TABLES, Insight
from manille.coach.coaching import lesson_of
from manille.coach.reasons import Reasons, reasons_for
from manille.engine.runner import in_order
from manille.game.players import DEFAULT_SEATING, Player, Seating
from manille.game.question import Question, after_a_shuffle
from manille.game.rules import SHUFFLED
from manille.game.styles import STYLES
from manille.search.costs import CostSearch
from manille.search.findings import SAME_CHANCE, Cost, Findings
from manille.search.running import analyse_quietly, simulation
from manille.search.settings import Settings

_OPINION_PRECISION = 0.4


def _reasons(findings: Findings) -> Reasons | None:
    if (rival := findings.rival) is None:
        return None
    ready = simulation(findings.question, findings.settings.for_a_second_look())
    # Where the manche can't tell them apart, the points have decided.
    return reasons_for(ready, findings.options[0].choice, rival.choice, by_manche=rival.manche_gap > SAME_CHANCE)


def _cost_among(findings: Findings, players: Seating) -> Cost:
    settings = replace(findings.settings, players=players).for_a_second_look()
    ready = simulation(findings.question, replace(settings, precision=_OPINION_PRECISION))
    return CostSearch(ready, findings.options[0].choice).cost


def _at_default_table(findings: Findings) -> Cost:
    return _cost_among(replace(findings, question=after_a_shuffle(findings.question)), DEFAULT_SEATING)


def _other_table(findings: Findings, table: str) -> Seating:
    if table not in STYLES:
        return findings.settings.played_by(table).players
    players, own_seat = findings.settings.players, findings.question.seat
    for seat in range(1 - own_seat % 2, len(players), 2):
        players = players.with_player(seat, Player(players[seat].play, table, skill=players[seat].skill))
    return players


def insight_into(
    findings: Findings, made: str | None = None, *, with_reasons: bool = True, tables: Collection[str] = OTHER_TABLES
) -> Insight:
    """Once a choice has been `made`, the lesson is about that one. No screen shows the reasons: data and reports do."""
    is_default = (
        findings.settings.players.with_fast_play() == DEFAULT_SEATING and findings.question.rules.dealing == SHUFFLED
    )
    jobs: list[Callable[[], Any]] = [
        lambda: lesson_of(findings, made),
        lambda: _reasons(findings) if with_reasons else None,
        lambda: None if is_default else _at_default_table(findings),
    ]
    jobs += [functools.partial(_cost_among, findings, _other_table(findings, table)) for table in tables]
    with in_order(operator.call, jobs, findings.settings.threads) as results:
        lesson, reasons, at_default_table, *costs = results
    return Insight(reasons, dict(zip(tables, costs, strict=True)), lesson, at_default_table)


# An answer comes at once, and then again from more and more deals.
STAGES = (3840, 61_440, 491_520)
# For an answer that is given only once.
STEADY_DEALS = 23_040


def quick_answer(
    question: Question, deals: int = STEADY_DEALS, made: str | None = None, players: Seating = DEFAULT_SEATING
) -> tuple[Findings, Insight]:
    """On the calling thread. `made` is the choice that was really made, if there was one."""
    findings = analyse_quietly(question, Settings(players, deals))
    return findings, insight_into(findings, made, with_reasons=False)


def hint(question: Question, players: Seating) -> tuple[Findings, Insight]:
    """At a table whose players are known, no other tables need be tried."""
    findings = analyse_quietly(question, Settings(players, STEADY_DEALS))
    return findings, insight_into(findings, with_reasons=False, tables=())
