"""An analysis as a file that every later release must open: the JSON record, and what it takes to show it again."""

import dataclasses
import json
import math
from pathlib import Path
from typing import Any

import cattrs

from manille.advice.insight import OTHER_TABLES, Insight
from manille.advice.records import analysis_record
from manille.engine.stats.estimate import Estimate
from manille.game.cards import SEATS
from manille.game.facts import Fact
from manille.game.players import Player, Seating
from manille.game.question import Question
from manille.game.rules import Rules
from manille.game.styles import Style
from manille.notation.facts import read_facts
from manille.notation.questions import at_score, call_question, card_question
from manille.search.findings import Clue, Findings, Option, Tell
from manille.search.settings import read_settings
from manille.storage.files import cause_of, read_at_most
from manille.storage.formats import RELEASE, as_json, check_format
from manille.storage.players_file import player_in
from manille.text.errors import ManilleError, NotationError
from manille.text.language import ENGLISH

MAX_SAVED_BYTES = 1_000_000


def _finite_number(value: Any, kind: type = float) -> float:
    if not math.isfinite(value):
        raise ValueError(f"{value} is not a finite number")
    return float(value)


def _converter(question: Question) -> cattrs.Converter:
    """A converter between values and JSON. An estimate is a list of its value and error, and a fact is its text."""
    converter = cattrs.Converter(detailed_validation=False)
    converter.register_structure_hook(float, _finite_number)
    converter.register_structure_hook(Fact, lambda text, kind: read_facts(text, question.dealt, question.seat, "en")[0])
    converter.register_unstructure_hook(Fact, str)
    return converter


def todays_judge(question: Question) -> str:
    """The digest of the judge who would answer this question today."""
    # Opening a file is spared the time that this takes to import.
    from manille.models.fitted import models_for

    return models_for(question.rules).digest()


def saved_text(findings: Findings, insight: Insight) -> str:
    """An analysis and its insight as the JSON of a saved file."""
    question = findings.question
    # A function's name must never be taken for a built-in style's.
    functions = [seat for seat, player in zip(SEATS, findings.settings.players, strict=True) if callable(player.style)]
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
            "judge": todays_judge(question) if findings.saved_judge is None else findings.saved_judge,
            "clues": clues,
            "tells": _converter(question).unstructure(findings.tells, tuple[Tell, ...]),
        }
        | ({"insight": _converter(question).unstructure(insight)} if insight else {})
    )


def _lost_function(name: str) -> Style:
    """A stand-in for a bidding function of which a file kept only the name. Calling it is refused."""

    def function(*question: object) -> dict[str, float]:
        raise ManilleError("This result was made with the function {name}, which a file cannot keep.", name=name)

    function.__name__ = name
    return function


def _saved_question(record: dict[str, Any]) -> Question:
    hand, after, given, rules = record["hand"], record["after"], record["given"], Rules(**record["rules"])
    if "played" in record:
        question = card_question(hand, after, record["played"], given, rules, "en")
    else:
        question = call_question(hand, after, given, rules, "en")
    return at_score(question, record.get("score"), record.get("manches"), record.get("carried", False))


def _player_in_seat(record: dict[str, Any], seat: str) -> Player:
    table = record.get("players", {}).get(seat, {"play": record["play"]})
    # Earlier releases kept the styles apart.
    style = record.get("styles", {}).get(seat, table.get("style"))
    return player_in(table | {"style": _lost_function(style) if seat in record["functions"] else style})


def _saved_clue(record: dict[str, Any]) -> Clue:
    average = Estimate(_finite_number(record["value"]), _finite_number(record["error"]))
    return Clue(SEATS.index(record["seat"]), str(record["subject"]), average, _finite_number(record["by_chance"]))


def _saved_findings(record: dict[str, Any]) -> Findings:
    check_format(record["format"])
    if "release" not in record:
        raise NotationError("it was not written by --save.")
    question = _saved_question(record)
    options = _converter(question).structure(record["options"], tuple[Option, ...])
    if sorted(option.choice for option in options) != sorted(question.choices):
        raise NotationError("its options are not the choices of its question.")
    players = Seating(*(_player_in_seat(record, seat) for seat in SEATS))
    settings = read_settings(players, record["deals"], None, record["seed"], None)
    return Findings(
        question,
        settings,
        options,
        int(record["layouts"]),
        bool(record["strange_calls"]),
        settings.deals,
        max(_finite_number(record["effective_deals"]), 1),
        bool(record["complete"]),
        bool(record.get("every_layout")),
        tuple(map(SEATS.index, record.get("seeming_novices", ()))),
        str(record.get("judge", "")),
        tuple(map(_saved_clue, record["clues"])),
        _converter(question).structure(record.get("tells", ()), tuple[Tell, ...]),
    )


def _saved_insight(record: dict[str, Any], question: Question) -> Insight:
    insight = _converter(question).structure(record, Insight)
    named = {cost.best for cost in (*insight.other_tables.values(), insight.default_table) if cost}
    named |= {insight.reasons.best, insight.reasons.rival} if insight.reasons else set()
    named |= {insight.lesson.cost.best, insight.lesson.choice} if insight.lesson else set()
    if insight.lesson and ENGLISH not in insight.lesson.texts:
        raise KeyError(ENGLISH)
    if not named.issubset(question.choices) or insight.other_tables.keys() - OTHER_TABLES.keys():
        raise NotationError("its options are not the choices of its question.")
    return insight


def parse_saved(text: str | bytes) -> tuple[Findings, Insight]:
    """The result that `saved_text` wrote."""
    findings = _saved_findings(record := json.loads(text))
    return findings, _saved_insight(record["insight"], findings.question) if "insight" in record else Insight()


def read_saved(path: Path) -> tuple[Findings, Insight]:
    """The result in a file that `Analysis.save` wrote. Any other file is refused with the cause."""
    try:
        return parse_saved(read_at_most(path, MAX_SAVED_BYTES))
    except KeyError as error:
        raise NotationError("Cannot open {path} as a saved analysis: it lacks {key}.", path=path, key=error) from None
    except (OSError, ValueError, TypeError, AttributeError, IndexError, OverflowError, RecursionError) as error:
        raise NotationError(
            "Cannot open {path} as a saved analysis: {cause}", path=path, cause=cause_of(error)
        ) from None
