"""What lies behind a verdict, as plain data: its reasons, and how it fares at other tables."""

from dataclasses import dataclass, field
from typing import Literal, get_args

from manille.coach.lesson import Lesson, Reasons
from manille.search.findings import Cost
from manille.text.language import marked


@dataclass(frozen=True)
class Insight:
    """What explains a verdict: the coach's lesson, the facts that it turns on, and how it fares at other tables."""

    reasons: Reasons | None = None  # None without a rival
    other_tables: dict[str, Cost] = field(default_factory=dict)  # by `OTHER_TABLES`
    lesson: Lesson | None = None  # also None in a file from before there were lessons
    default_table: Cost | None = None  # what the verdict would cost there, with other players or another pack

    def __bool__(self) -> bool:
        return any(vars(self).values())


# What can be asked for. A second opinion is the other tables, unless the user has described his own.
Part = Literal["lesson", "reasons", "other_tables", "default_table", "second_opinion"]
ON_A_SCREEN: tuple[Part, ...] = "lesson", "default_table", "second_opinion"
EVERY_PART: tuple[Part, ...] = get_args(Part)


# Where a verdict is tried again.
OTHER_TABLES = {
    "novice": marked("at a novice table"),
    "bold": marked("against bold opponents"),
    "timid": marked("against timid opponents"),
}
