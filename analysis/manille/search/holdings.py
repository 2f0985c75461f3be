"""What the hidden hands hold, worked out alone, without valuing any choice."""

from typing import NamedTuple

from manille.engine.beliefs.posterior import EveryLayout
from manille.engine.stats.racing import added_up
from manille.game.question import Question
from manille.search.clues import ClueSums, HiddenHands
from manille.search.findings import Tell
from manille.search.settings import Settings
from manille.search.simulation import belief_of
from manille.text.language import say

_BLOCKS_A_CHUNK = 4


class Inference(NamedTuple):
    """How likely each fact about the hidden hands has become, and what that rests on."""

    question: Question
    settings: Settings
    tells: list[Tell]  # the most telling first
    deals: int
    complete: bool
    has_strange_calls: bool


def inferred(question: Question, settings: Settings) -> Inference:
    """Read the hidden hands as an analysis of the question would. Without a hand, all four are hidden."""
    belief, hands = (
        belief_of(question, settings, calls_alone=not (question.hand or question.played)),
        HiddenHands(question),
    )
    source = belief.deals(settings.seed, may_enumerate=True)
    deals = source.whole_rounds(0) if isinstance(source, EveryLayout) else settings.deals

    def work(chunk: range) -> ClueSums:
        return hands.sums(source.deals(chunk.start, chunk.stop), source.deals_a_round)

    sums = added_up(say("Dealing hands"), work, deals, _BLOCKS_A_CHUNK * source.block, settings.threads)
    return Inference(question, settings, hands.tells(sums), sums.deals, sums.deals == deals, source.is_strange)
