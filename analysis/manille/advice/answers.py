"""Working out what lies behind a verdict, and the quick answers of the site and the explorer."""

import functools
import operator
from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from typing import Any

from manille.advice.insight import ON_A_SCREEN, Insight, Part
from manille.coach.coaching import lesson_of, second_look
from manille.coach.reasons import reasons_for
from manille.engine.runner import in_order
from manille.game.play_models import is_fast
from manille.game.players import DEFAULT_SEATING, Player, Seating
from manille.game.question import Question, after_a_shuffle
from manille.game.rules import SHUFFLED
from manille.search.costs import CostSearch
from manille.search.findings import SAME_CHANCE, Cost, Findings
from manille.search.settings import Settings
from manille.search.values import analyse_quietly
from manille.text.errors import IllegalError

_OPINION_PRECISION = 0.4
_VERSIONS_TRIED, _HANGS_ON_A_GUESS = 48, 1.0
# An answer comes at once, and then again from more and more deals.
STAGES = (3840, 61_440, 491_520)
# For an answer that is given only once.
STEADY_DEALS = 23_040


def _other_tables(findings: Findings) -> dict[str, Seating]:
    """The tables at which a verdict is tried again. Each differs from the user's in one thing."""
    players, own_side = findings.settings.players, findings.question.seat % 2
    tables = {"novice": Seating(*(replace(player, play="novice", skill=None) for player in players))}
    # With a slow model these would take as long as the analysis, and with `club` in his place they would differ twice.
    for style in ("bold", "timid") if is_fast(findings.settings.play) else ():
        restyled = [Player(player.play, style, skill=player.skill) for player in players]
        tables[style] = Seating(
            *((players if seat % 2 == own_side else restyled)[seat] for seat in range(len(players)))
        )
    return tables


def _cost_at(findings: Findings, question: Question, players: Seating) -> Cost:
    """What the advised choice loses at another table."""
    look = second_look(question, replace(findings.settings, players=players), _OPINION_PRECISION)
    return CostSearch(look, findings.options[0].choice).cost()


def refuse_if_guessed(findings: Findings, others: Sequence[Question]) -> None:
    """Refuse advice whose best card loses a point or more in one of the `others`.

    Those are the same question with the small cards that were played as `_` named in another way.
    """
    some = others[:: len(others) // _VERSIONS_TRIED + 1] if findings.complete else ()
    best, players = findings.options[0].choice, findings.settings.players
    if any(
        _cost_at(findings, other, players).is_at_least(_HANGS_ON_A_GUESS) for other in some if best in other.choices
    ):
        raise IllegalError("The best card depends on which small cards were played. Name them instead of _.")


def insight_into(findings: Findings, parts: Collection[Part], known: Insight, made: str | None = None) -> Insight:
    """Add those of the `parts` that are not `known` yet. Once a choice is `made`, the lesson is about that one."""
    question, best, rival = findings.question, findings.options[0].choice, findings.rival
    is_default = findings.settings.players == DEFAULT_SEATING and question.rules.dealing == SHUFFLED
    look = functools.cache(lambda: second_look(question, findings.settings))
    jobs: dict[str, Callable[[], Any]] = {}
    if "lesson" in parts and not known.lesson:
        jobs["lesson"] = functools.partial(lesson_of, findings, look(), made)
    if "reasons" in parts and not known.reasons and rival:
        # Where the manche can't tell them apart, the points have decided.
        jobs["reasons"] = functools.partial(reasons_for, look(), best, rival.choice, rival.manche_gap > SAME_CHANCE)
    if "default_table" in parts and not known.default_table and not is_default:
        jobs["default_table"] = functools.partial(_cost_at, findings, after_a_shuffle(question), DEFAULT_SEATING)
    # One who described his table hears of the default table in place of the others.
    wants_others = "other_tables" in parts or ("second_opinion" in parts and is_default)
    tables = _other_tables(findings) if wants_others and not known.other_tables else {}
    jobs |= {name: functools.partial(_cost_at, findings, question, players) for name, players in tables.items()}
    with in_order(operator.call, jobs.values(), findings.settings.threads) as results:
        found = dict(zip(jobs, results, strict=True))
    other_tables = known.other_tables | {name: found.pop(name) for name in tables}
    return replace(known, other_tables=other_tables, **found)


def quick_answer(
    question: Question, deals: int = STEADY_DEALS, made: str | None = None, players: Seating = DEFAULT_SEATING
) -> tuple[Findings, Insight]:
    """Analyse a question on one thread, with the insight that a screen shows. `made` is the choice really made."""
    findings = analyse_quietly(question, Settings(players, deals), with_clues=made is None)
    return findings, insight_into(findings, ON_A_SCREEN, Insight(), made)


def hint(question: Question, players: Seating) -> tuple[Findings, Insight]:
    """Analyse a question at a table whose players are known. It has a lesson, but tries no other tables."""
    findings = analyse_quietly(question, Settings(players, STEADY_DEALS))
    return findings, insight_into(findings, ["lesson"], Insight())
