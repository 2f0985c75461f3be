"""What each command shows in the terminal."""

from rich.console import Console

from manille.advice.displays import wording
from manille.advice.explaining.insight import Insight
from manille.advice.explaining.wording import second_opinion, why
from manille.advice.findings import Findings
from manille.display.terminal import Screen
from manille.display.words import hand_text
from manille.text.language import say


def show_analysis(findings: Findings, insight: Insight | None, console: Console) -> None:
    screen = Screen(console)
    screen.lines([hand_text(findings.question.hand)], "bold")
    screen.lines(wording.situation(findings.question, findings.settings.players))
    screen.gap()
    screen.lines(wording.warnings(findings), "yellow")
    screen.lines([wording.verdict(findings)], "bold")
    screen.lines(why(findings, insight))
    screen.lines(second_opinion(insight), "yellow")
    screen.gap()
    screen.grid(*wording.ranking(findings), bold_rows=len(findings.level_with_best))
    screen.gap()
    if findings.clues:
        screen.lines([say(wording.CLUES_TITLE)])
        screen.grid(*wording.clues(findings))
        screen.gap()
    screen.lines(wording.footer(findings), "dim")
    screen.show()
