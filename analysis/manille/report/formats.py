"""JSON and CSV."""

import csv
import io
import json
from collections.abc import Mapping, Sequence

FORMAT = 1


def as_json(record: Mapping[str, object]) -> str:
    return json.dumps({"format": FORMAT, **record}, indent=2, allow_nan=False) + "\n"


def as_csv(rows: Sequence[Mapping[str, object]]) -> str:
    text = io.StringIO()
    writer = csv.DictWriter(text, list(rows[0]), lineterminator="\n")
    writer.writeheader()
    writer.writerows(rows)
    return text.getvalue()
