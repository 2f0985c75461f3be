"""An answer that comes at once, and then again from more and more deals."""

from manille.advice.findings import Findings
from manille.advice.insight import Insight
from manille.advice.running import analyse_quietly
from manille.advice.second_look import insight_into
from manille.advice.settings import DEFAULT_SEED, Settings
from manille.game.question import Question
from manille.models.registry import DEFAULT_PLAY

DEALS = (3840, 61_440, 491_520)
# For an answer that is given only once.
STEADY_DEALS = 23_040


def answer(question: Question, deals: int) -> tuple[Findings, Insight]:
    """On the calling thread."""
    findings = analyse_quietly(question, Settings(DEFAULT_PLAY, deals, None, DEFAULT_SEED, 1))
    return findings, insight_into(findings)
