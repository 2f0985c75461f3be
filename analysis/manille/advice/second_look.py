"""The short runs that explain a verdict, and try it at other tables."""

import functools
import operator
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from manille.advice.findings import SAME_CHANCE, Findings
from manille.advice.insight import OTHER_TABLES, Cost, Insight, Reasons
from manille.advice.running import simulation
from manille.advice.settings import Settings
from manille.advice.study.costs import cost_of
from manille.advice.study.reasons import reasons_for
from manille.engine.runner import in_order
from manille.game.question import Question
from manille.game.styles import STYLES
from manille.models.registry import DEFAULT_PLAY, is_fast

_DEALS_FOR_REASONS, _DEALS_WITH_A_FUNCTION = 15_360, 1_920
_OPINION_PRECISION = 0.4


def _quick(question: Question, settings: Settings) -> Settings:
    """`club` stands in for a slow play model."""
    deals = _DEALS_WITH_A_FUNCTION if any(map(callable, question.styles)) else _DEALS_FOR_REASONS
    return Settings(settings.play if is_fast(settings.play) else DEFAULT_PLAY, deals, None, settings.seed, 1)


def reasons_between(question: Question, settings: Settings, best: str, rival: str, by_manche: bool) -> Reasons:
    return reasons_for(simulation(question, _quick(question, settings)), best, rival, by_manche)


def _at_other_table(findings: Findings, table: str) -> Cost:
    question = findings.question
    settings = replace(_quick(question, findings.settings), precision=_OPINION_PRECISION)
    if table in STYLES:
        styles = (table if (seat - question.seat) % 2 else style for seat, style in enumerate(question.styles))
        question = replace(question, styles=tuple(styles))
    else:
        settings = replace(settings, play=table)
    return cost_of(simulation(question, settings), findings.options[0].choice)


def insight_into(findings: Findings) -> Insight:
    best, rival = findings.options[0], findings.rival

    def reasons() -> Reasons | None:
        if rival is None:
            return None
        # Where the manche can't tell them apart, the points have decided.
        by_manche = rival.manche_gap > SAME_CHANCE
        return reasons_between(findings.question, findings.settings, best.choice, rival.choice, by_manche)

    jobs: list[Callable[[], Any]] = [
        reasons,
        *(functools.partial(_at_other_table, findings, table) for table in OTHER_TABLES),
    ]
    with in_order(operator.call, jobs, findings.settings.threads) as results:
        found, *costs = results
    return Insight(found, dict(zip(OTHER_TABLES, costs, strict=True)))
