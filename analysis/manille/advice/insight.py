"""What lies behind a verdict, as plain data: its reasons, and how it fares at other tables."""

from dataclasses import dataclass, field

from manille.coach.lesson import Lesson
from manille.coach.reasons import Reasons
from manille.search.findings import Cost
from manille.text.language import marked


@dataclass(frozen=True)
class Insight:
    """What explains a verdict: the coach's lesson, the facts that it turns on, and how it fares at other tables."""

    reasons: Reasons | None = None  # None without a rival
    other_tables: dict[str, Cost] = field(default_factory=dict)  # by `OTHER_TABLES`
    lesson: Lesson | None = None  # None in a file from before there were lessons
    default_table: Cost | None = None  # what the verdict would cost there, with other players or another pack


# Where a verdict is tried again.
OTHER_TABLES = {
    "novice": marked("at a novice table"),
    "bold": marked("against bold opponents"),
    "timid": marked("against timid opponents"),
}
