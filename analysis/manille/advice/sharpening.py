"""An answer that comes at once, and then again from more and more deals."""

from manille.advice.explaining.insight import Insight
from manille.advice.explaining.second_look import insight_into
from manille.advice.findings import Findings
from manille.advice.running import analyse_quietly
from manille.advice.settings import Settings
from manille.game.question import Question

DEALS = (3840, 61_440, 491_520)
# For an answer that is given only once.
STEADY_DEALS = 23_040


def answer(question: Question, deals: int = STEADY_DEALS, made: str | None = None) -> tuple[Findings, Insight]:
    """On the calling thread. `made` is the choice that was really made, if there was one."""
    findings = analyse_quietly(question, Settings(deals=deals))
    return findings, insight_into(findings, made)
