"""An analysis as plain records, for JSON, CSV and pandas."""

from manille.advice.insight import Insight
from manille.coach.lesson import Lesson, Reasons
from manille.engine.stats.estimate import with_errors
from manille.game.cards import SEATS, dotted, listed
from manille.search.findings import Findings, cost_cells
from manille.storage.formats import rules_record
from manille.storage.players_file import seating_record
from manille.text.language import ENGLISH


def option_rows(findings: Findings) -> list[dict[str, object]]:
    return [{"choice": option.choice, **option.columns()} for option in findings.options]


def _circumstances(findings: Findings) -> dict[str, object]:
    """The keys of a record that only some questions have, such as the cards played, the score and the players."""
    question, standing = findings.question, findings.question.standing
    record: dict[str, object] = {}
    if question.history:
        record |= {"played": listed(question.history.played), "layouts": findings.layouts}
    if findings.seeming_novices:
        record["seeming_novices"] = [SEATS[seat] for seat in findings.seeming_novices]
    if score := standing.score_for(question.seat):
        record["score"] = score
    if manches := standing.manches_for(question.seat):
        record["manches"] = manches
    if standing.carried:
        record["carried"] = True
    if not findings.settings.players.is_plain:
        record["players"] = seating_record(findings.settings.players)
    return record


def analysis_record(findings: Findings) -> dict[str, object]:
    """An analysis as its JSON has it: the question, the settings, and a row for each choice."""
    question, settings = findings.question, findings.settings
    return {
        "hand": dotted(question.hand),
        "after": str(question.auction),
        "given": [str(fact) for fact in question.facts],
        "seat": SEATS[question.seat],
        "rules": rules_record(question.rules),
        **_circumstances(findings),
        "play": settings.play,
        "seed": settings.seed,
        "deals": findings.deals,
        "effective_deals": findings.effective_deals,
        "complete": findings.complete,
        "best": findings.options[0].choice,
        "options": option_rows(findings),
    }


REASON_COLUMNS = ("rival", "fact", "chance", "chance_error", "gain_if", "gain_if_error", "gain_else", "gain_else_error")


def reason_rows(reasons: Reasons | None) -> list[dict[str, object]]:
    if reasons is None:
        return []
    return [
        {
            "rival": reasons.rival,
            "fact": str(each.fact),
            **with_errors(chance=each.chance, gain_if=each.gain_if, gain_else=each.gain_else),
        }
        for each in reasons.facts
    ]


def other_table_rows(findings: Findings, insight: Insight) -> list[dict[str, object]]:
    at_a_score = findings.question.standing.score is not None
    return [{"table": table, **cost_cells(cost, at_a_score)} for table, cost in insight.other_tables.items()]


def lesson_record(lesson: Lesson) -> dict[str, object]:
    """A lesson as plain data, in English like all of a record."""
    text = lesson.texts[ENGLISH]
    return {"choice": lesson.choice, **cost_cells(lesson.cost, False), "theme": lesson.theme, "text": text}


def insight_record(findings: Findings, insight: Insight) -> dict[str, object]:
    """The keys that an insight adds to an analysis's JSON."""
    record: dict[str, object] = {
        "reasons": reason_rows(insight.reasons),
        "other_tables": other_table_rows(findings, insight),
    }
    if insight.default_table:
        record["default_table"] = cost_cells(insight.default_table, findings.question.standing.score is not None)
    return {**({"why": lesson_record(insight.lesson)} if insight.lesson else {}), **record}
