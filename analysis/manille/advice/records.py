"""An analysis as plain records, for JSON, CSV and pandas."""

from manille.advice.findings import Findings
from manille.advice.insight import Cost, Insight, Reason, Reasons
from manille.engine.estimate import Estimate
from manille.game.cards import SEATS, dotted, listed
from manille.game.standing import for_seat
from manille.game.styles import style_name
from manille.storage.formats import rules_record


def option_rows(findings: Findings) -> list[dict[str, object]]:
    return [{"choice": option.choice, **option.columns()} for option in findings.options]


def _circumstances(findings: Findings) -> dict[str, object]:
    """What only some questions have."""
    question, standing = findings.question, findings.question.standing
    record: dict[str, object] = {}
    if question.history:
        record |= {"played": listed(question.history.played), "layouts": findings.layouts}
    for name, pair in (("score", standing.score), ("manches", standing.manches)):
        if pair:
            record[name] = for_seat(pair, question.seat)
    if standing.carried:
        record["carried"] = True
    if styles := {seat: style_name(style) for seat, style in zip(SEATS, question.styles, strict=True) if style}:
        record["styles"] = styles
    return record


def analysis_record(findings: Findings) -> dict[str, object]:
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


def _with_errors(**estimates: Estimate) -> dict[str, float]:
    return {
        key: figure
        for name, estimate in estimates.items()
        for key, figure in zip((name, f"{name}_error"), estimate, strict=True)
    }


REASON_COLUMNS = ("rival", "fact", *_with_errors(**dict.fromkeys(Reason._fields[1:], Estimate(0, 0))))


def reason_rows(reasons: Reasons | None) -> list[dict[str, object]]:
    return [
        {"rival": reasons.rival, "fact": str(fact), **_with_errors(chance=chance, gain_if=gain_if, gain_else=gain_else)}
        for fact, chance, gain_if, gain_else in (reasons.facts if reasons else ())
        if reasons
    ]


def cost_cells(cost: Cost) -> dict[str, object]:
    at_a_score = _with_errors(manche_cost=cost.manche) if cost.manche else {}
    return {"best": cost.best, **_with_errors(cost=cost.points), **at_a_score}


def other_table_rows(insight: Insight) -> list[dict[str, object]]:
    return [{"table": table, **cost_cells(cost)} for table, cost in insight.other_tables.items()]


def insight_record(insight: Insight | None) -> dict[str, object]:
    return {"reasons": reason_rows(insight.reasons), "other_tables": other_table_rows(insight)} if insight else {}
