"""Writing JSON and CSV, and the version numbers that saved files carry."""

import csv
import dataclasses
import io
import json
import re
from collections.abc import Mapping, Sequence

from manille.game.rules import PRESETS, Rules
from manille.text.errors import NotationError

RELEASE = "0.2.0"
FORMAT = 1


def check_format(found: object, known: int = FORMAT) -> None:
    """Refuses a file whose format is not the one that this release reads."""
    if found != known:
        # As JSON, a number in quotes keeps them, and so is seen to differ.
        shown = json.dumps(found, default=str)
        raise NotationError("it has format {found}, and this release reads {known}.", found=shown, known=known)


def as_json(record: Mapping[str, object]) -> str:
    """The record as JSON text, headed by its format."""
    return json.dumps({"format": FORMAT, **record}, indent=2, allow_nan=False) + "\n"


def _kept_as_text(cell: object) -> object:
    """Puts an apostrophe before text that a spreadsheet would take for a formula or a number."""
    is_formula = isinstance(cell, str) and re.match(r"\s*[=+\-@]", cell) and not re.fullmatch(r"[+-][0-9.,]+", cell)
    # Where dots group thousands, a hand such as 9.108.107.987 would become a number.
    is_misread = is_formula or (isinstance(cell, str) and re.fullmatch(r"[0-9]{1,3}(\.[0-9]{3}){3}", cell))
    return f"'{cell}" if is_misread else cell


def as_csv(rows: Sequence[Mapping[str, object]], separator: str = ",") -> str:
    """Rows as CSV text, headed by the first row's keys. All must have the same keys, in the same order."""
    text = io.StringIO()
    table: list[list[object]] = [[*rows[0]], *([*row.values()] for row in rows)]
    csv.writer(text, delimiter=separator, lineterminator="\n").writerows(map(_kept_as_text, line) for line in table)
    return text.getvalue()


def rules_record(rules: Rules) -> str | dict[str, object]:
    """The rules as plain data: a preset's name, or else every switch."""
    return next((name for name, preset in PRESETS.items() if preset == rules), dataclasses.asdict(rules))
