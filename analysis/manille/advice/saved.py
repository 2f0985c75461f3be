"""An analysis as a file that every later release must open: the JSON record, and what it takes to show it again."""

import dataclasses
import json
import math
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from manille.advice.findings import Clue, Findings, Option
from manille.advice.insight import OTHER_TABLES, Cost, Insight, Reason, Reasons, TrickReason
from manille.advice.records import analysis_record
from manille.advice.settings import read_settings
from manille.engine.estimate import Estimate
from manille.game.cards import SEATS
from manille.game.facts import read_facts
from manille.game.question import Question, at_table, call_question, card_question
from manille.game.rules import Rules
from manille.game.styles import Style
from manille.storage.files import cause_of, read_at_most
from manille.storage.formats import RELEASE, as_json, check_format
from manille.text.errors import ManilleError, NotationError

MAX_SAVED_BYTES = 1_000_000


def _insight_record(insight: Insight) -> dict[str, object]:
    """An estimate is a list: its value, and its error."""
    record: dict[str, object] = {
        "other_tables": {table: cost._asdict() for table, cost in insight.other_tables.items()}
    }
    if reasons := insight.reasons:
        facts = [reason._asdict() | {"fact": str(reason.fact)} for reason in reasons.facts]
        record["reasons"] = vars(reasons) | {"facts": facts, "trick": reasons.trick and reasons.trick._asdict()}
    return record


def saved_text(findings: Findings, insight: Insight | None) -> str:
    question = findings.question
    # A function's name must never be taken for a built-in style's.
    functions = [seat for seat, style in zip(SEATS, question.styles, strict=True) if callable(style)]
    clues = [
        {"seat": SEATS[clue.seat], "subject": clue.subject, **clue.average._asdict(), "by_chance": clue.by_chance}
        for clue in findings.clues
    ]
    return as_json(
        analysis_record(findings)
        | {
            "release": RELEASE,
            "rules": dataclasses.asdict(question.rules),
            "functions": functions,
            "layouts": findings.layouts,
            "strange_calls": findings.strange_calls,
            "every_layout": findings.every_layout,
            "clues": clues,
        }
        | ({"insight": _insight_record(insight)} if insight else {})
    )


def _lost_function(name: str) -> Style:
    def function(*question: object) -> dict[str, float]:
        raise ManilleError("This result was made with the function {name}, which a file cannot keep.", name=name)

    function.__name__ = name
    return function


def _question(record: dict[str, Any]) -> Question:
    hand, after, given, rules = record["hand"], record["after"], record["given"], Rules(**record["rules"])
    if "played" in record:
        question = card_question(hand, after, record["played"], given, rules, "en")
    else:
        question = call_question(hand, after, given, rules, "en")
    styles = {
        seat: _lost_function(name) if seat in record["functions"] else name
        for seat, name in record.get("styles", {}).items()
    }
    standing = record.get("score"), record.get("manches"), record.get("carried", False)
    return at_table(question, *standing, styles)


def _number(value: Any) -> float:
    if not math.isfinite(value):
        raise ValueError(f"{value} is not a finite number")
    return float(value)


def _findings(record: dict[str, Any]) -> Findings:
    check_format(record)
    if "release" not in record:
        raise NotationError("it was not written by --save.")
    question = _question(record)
    options = tuple(
        Option(row["choice"], **{name: _number(value) for name, value in row.items() if name != "choice"})
        for row in record["options"]
    )
    if sorted(option.choice for option in options) != sorted(question.choices):
        raise NotationError("its options are not the choices of its question.")
    clues = tuple(
        Clue(
            SEATS.index(clue["seat"]),
            str(clue["subject"]),
            Estimate(_number(clue["value"]), _number(clue["error"])),
            _number(clue["by_chance"]),
        )
        for clue in record["clues"]
    )
    settings = read_settings(record["play"], record["deals"], None, record["seed"], None)
    return Findings(
        question,
        settings,
        options,
        clues,
        int(record["layouts"]),
        bool(record["strange_calls"]),
        settings.deals,
        max(_number(record["effective_deals"]), 1),
        bool(record["complete"]),
        bool(record.get("every_layout")),
    )


def _insight(record: dict[str, Any], question: Question) -> Insight:
    def choice(written: str) -> str:
        return question.choices[question.choices.index(written)]

    def estimates(record: dict[str, Any], names: Sequence[str]) -> list[Estimate]:
        return [Estimate(*map(_number, record[name])) for name in names]

    def reason(row: dict[str, Any]) -> Reason:
        return Reason(
            read_facts(row["fact"], question.dealt, question.seat, "en")[0], *estimates(row, Reason._fields[1:])
        )

    def cost(row: dict[str, Any]) -> Cost:
        return Cost(choice(row["best"]), estimates(row, ["points"])[0], _number(row["point_worth"]))

    reasons = None
    if kept := record.get("reasons"):
        trick = TrickReason(*estimates(kept["trick"], TrickReason._fields)) if kept["trick"] else None
        facts = tuple(map(reason, kept["facts"]))
        reasons = Reasons(choice(kept["best"]), choice(kept["rival"]), bool(kept["by_manche"]), facts, trick)
    return Insight(reasons, {table: cost(record["other_tables"][table]) for table in OTHER_TABLES})


def read_saved(path: Path) -> tuple[Findings, Insight | None]:
    try:
        findings = _findings(record := json.loads(read_at_most(path, MAX_SAVED_BYTES)))
        return findings, _insight(record["insight"], findings.question) if "insight" in record else None
    except KeyError as error:
        raise NotationError("Cannot open {path} as a saved analysis: it lacks {key}.", path=path, key=error) from None
    except (OSError, ValueError, TypeError, AttributeError, IndexError, OverflowError, RecursionError) as error:
        raise NotationError(
            "Cannot open {path} as a saved analysis: {cause}", path=path, cause=cause_of(error)
        ) from None
