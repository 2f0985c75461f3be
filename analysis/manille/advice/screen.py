"""An analysis as the command, Jupyter and the report show it, and in brief for the browser and the explorer."""

from collections.abc import Sequence

from manille.advice import wording
from manille.advice.insight import Insight
from manille.advice.reason_wording import second_opinion, why
from manille.coach.tells import tells_title
from manille.display.html import rendered
from manille.display.screen import HandOfCards, Lines, Screen
from manille.display.situation import situation
from manille.search.findings import Findings, Option
from manille.text.language import say


def analysis_screen(findings: Findings, insight: Insight) -> Screen:
    position = situation(findings.question, findings.settings.players)
    return [
        [HandOfCards(findings.question.hand), Lines([*position, *wording.seeming_novices(findings)])],
        [
            Lines(wording.warnings(findings), "warning"),
            Lines([wording.verdict(findings)], "headline"),
            Lines(why(findings, insight)),
            Lines(second_opinion(insight), "warning"),
        ],
        [wording.ranking(findings)],
        [Lines([tells_title(findings.question)], "bold"), Lines(wording.tells(findings))] if findings.tells else [],
        [Lines([say(wording.CLUES_TITLE)]), wording.clues(findings)] if findings.clues else [],
        [Lines(wording.footer(findings), "small")],
    ]


def _bars(options: Sequence[Option]) -> list[tuple[Option, float, float]]:
    """Each choice with the start and the width of its bar, from zero to its value, in percent of the chart's width."""
    spans = [sorted((0, option.value if option.manche is None else option.manche)) for option in options]
    low, high = min(start for start, _ in spans), max(end for _, end in spans)
    scale = 100 / (high - low or 1)
    return [
        (option, (start - low) * scale, (end - start) * scale)
        for option, (start, end) in zip(options, spans, strict=True)
    ]


def verdict_html(findings: Findings, insight: Insight, made: str | None = None) -> str:
    """The verdict in brief, with its lesson and a bar for each choice. `made` marks the choice really made."""
    lines = {"why": why(findings, insight), "second_opinion": second_opinion(insight)}
    lines["tells_title"] = [tells_title(findings.question)] if findings.tells else []
    return rendered(
        "advice/verdict.html", findings=findings, wording=wording, bars=_bars(findings.options), made=made, **lines
    )
