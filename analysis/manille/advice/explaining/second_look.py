"""The short runs that explain a verdict, and try it at other tables."""

import functools
import operator
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from manille.advice.explaining.insight import OTHER_TABLES, Insight, Reasons
from manille.advice.explaining.reasons import reasons_for
from manille.advice.findings import NEAR_TIE, SAME_CHANCE, Cost, Findings
from manille.advice.running import analyse_quietly, simulation
from manille.advice.settings import Settings
from manille.advice.study.costs import CostSearch
from manille.engine.runner import in_order
from manille.game.players import Seating
from manille.game.question import Question
from manille.game.styles import STYLES

_DEALS_FOR_REASONS, _DEALS_WITH_A_FUNCTION = 15_360, 1_920
_OPINION_PRECISION = 0.4


def _quick(settings: Settings) -> Settings:
    deals = _DEALS_WITH_A_FUNCTION if any(map(callable, settings.players.styles)) else _DEALS_FOR_REASONS
    return replace(settings.with_fast_play(), deals=deals, precision=None, threads=1)


def reasons_between(question: Question, settings: Settings, best: str, rival: str, by_manche: bool) -> Reasons:
    return reasons_for(simulation(question, _quick(settings)), best, rival, by_manche)


def _at_other_table(findings: Findings, table: str) -> Cost:
    settings = replace(_quick(findings.settings), precision=_OPINION_PRECISION)
    if table in STYLES:
        own_seat = findings.question.seat
        styles = [table if (seat - own_seat) % 2 else style for seat, style in enumerate(settings.players.styles)]
        settings = replace(settings, players=Seating.of(settings.play, styles))
    else:
        settings = settings.played_by(table)
    return CostSearch(simulation(findings.question, settings), findings.options[0].choice).cost


def insight_into(findings: Findings, made: str | None = None) -> Insight:
    """Once a worse choice has been `made`, the reasons are against that one, and not against the runner-up."""
    best, rival = findings.options[0], findings.rival
    # At a score, a choice that ties for the manche can still lose points.
    if made and (not (chosen := findings.option(made)).ties_with_best or chosen.gap > max(chosen.gap_error, NEAR_TIE)):
        rival = chosen

    def reasons() -> Reasons | None:
        if rival is None:
            return None
        # Where the manche can't tell them apart, the points have decided.
        by_manche = rival.manche_gap > SAME_CHANCE
        return reasons_between(findings.question, findings.settings, best.choice, rival.choice, by_manche)

    jobs: list[Callable[[], Any]] = [reasons]
    jobs += [functools.partial(_at_other_table, findings, table) for table in OTHER_TABLES]
    with in_order(operator.call, jobs, findings.settings.threads) as results:
        found, *costs = results
    return Insight(found, dict(zip(OTHER_TABLES, costs, strict=True)))


# An answer comes at once, and then again from more and more deals.
STAGES = (3840, 61_440, 491_520)
# For an answer that is given only once.
STEADY_DEALS = 23_040


def quick_answer(question: Question, deals: int = STEADY_DEALS, made: str | None = None) -> tuple[Findings, Insight]:
    """On the calling thread. `made` is the choice that was really made, if there was one."""
    findings = analyse_quietly(question, Settings(deals=deals))
    return findings, insight_into(findings, made)
