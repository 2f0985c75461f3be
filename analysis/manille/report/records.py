"""Results for other programs: JSON and CSV."""

import csv
import dataclasses
import io
import json
from collections.abc import Mapping, Sequence

from manille.game.cards import SEATS, dotted
from manille.game.rules import PRESETS, Rules
from manille.study.findings import Findings

FORMAT = 1


def rules_record(rules: Rules) -> str | dict[str, object]:
    """A preset's name, or else every switch."""
    return next((name for name, preset in PRESETS.items() if preset == rules), dataclasses.asdict(rules))


def option_rows(findings: Findings) -> list[dict[str, object]]:
    return [{"choice": option.choice, **option.columns()} for option in findings.options]


def analysis_record(findings: Findings) -> dict[str, object]:
    question, settings = findings.question, findings.settings
    return {
        "hand": dotted(question.hand),
        "after": str(question.auction),
        "given": [str(fact) for fact in question.facts],
        "seat": SEATS[question.seat],
        "rules": rules_record(question.rules),
        "play": settings.play,
        "seed": settings.seed,
        "deals": findings.deals,
        "effective_deals": findings.effective_deals,
        "complete": findings.complete,
        "best": findings.options[0].choice,
        "options": option_rows(findings),
    }


def as_json(record: Mapping[str, object]) -> str:
    return json.dumps({"format": FORMAT, **record}, indent=2, allow_nan=False) + "\n"


def as_csv(rows: Sequence[Mapping[str, object]]) -> str:
    text = io.StringIO()
    writer = csv.DictWriter(text, list(rows[0]), lineterminator="\n")
    writer.writeheader()
    writer.writerows(rows)
    return text.getvalue()
