"""An analysis as the command, Jupyter and the report show it."""

from manille.advice.displays import wording
from manille.advice.explaining.insight import Insight
from manille.advice.explaining.wording import second_opinion, why
from manille.advice.findings import Findings
from manille.display.screen import HandOfCards, Lines, Screen
from manille.text.language import say


def analysis_screen(findings: Findings, insight: Insight | None) -> Screen:
    return [
        [HandOfCards(findings.question.hand), Lines(wording.situation(findings.question, findings.settings.players))],
        [
            Lines(wording.warnings(findings), "warning"),
            Lines([wording.verdict(findings)], "headline"),
            Lines(why(findings, insight)),
            Lines(second_opinion(insight), "warning"),
        ],
        [wording.ranking(findings)],
        [Lines([say(wording.CLUES_TITLE)]), wording.clues(findings)] if findings.clues else [],
        [Lines(wording.footer(findings), "small")],
    ]
