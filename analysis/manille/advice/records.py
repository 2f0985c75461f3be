"""An analysis as plain records, for JSON, CSV and pandas."""

from manille.advice.findings import Findings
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
