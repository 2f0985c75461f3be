"""What lies behind a verdict, as plain data: its reasons, and how it fares at other tables."""

from dataclasses import dataclass, field

from manille.advice.coach.lesson import Lesson
from manille.advice.findings import Cost
from manille.engine.stats.estimate import Estimate
from manille.game.facts import Fact
from manille.text.language import marked


@dataclass(frozen=True)
class Reason:
    """A fact about a hidden hand, its chance, and the advised choice's lead over its rival if it holds and if not."""

    fact: Fact
    chance: Estimate
    gain_if: Estimate
    gain_else: Estimate


@dataclass(frozen=True)
class TrickReason:
    """How the advised card and its rival compare on the trick under way: who takes it, and with how many points."""

    wins: Estimate  # the chance that the player's side takes it after the advised card
    rival_wins: Estimate
    gain: Estimate  # in the points that his side gets from this trick


@dataclass(frozen=True)
class Reasons:
    """Why one choice beats another: the facts about hidden hands on which the gap turns, and the current trick."""

    best: str
    rival: str
    by_manche: bool  # whether gains are chances of the manche, or points
    facts: tuple[Reason, ...]  # strongest first
    trick: TrickReason | None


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
