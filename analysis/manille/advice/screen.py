"""An analysis as the command, Jupyter and the report show it, and in brief for the browser and the explorer."""

from typing import NamedTuple

from manille.advice import wording
from manille.advice.insight import Insight
from manille.advice.reason_wording import second_opinion, why
from manille.coach.tells import tells_title
from manille.display.html import rendered
from manille.display.screen import HandOfCards, Lines, Screen
from manille.display.situation import situation
from manille.search.findings import Findings, Option
from manille.text.language import figure, say

# No smaller loss fills the chart's width, so that a trifle looks like one.
_FULL_BAR_IN_POINTS, _FULL_BAR_OF_THE_MANCHE = 5, 0.04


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


class _Bar(NamedTuple):
    """One choice's bar: what it loses against the best, in words and in percent of the chart's width."""

    option: Option
    loss: str
    width: float


def _is_by_manche(findings: Findings) -> bool:
    """Whether the chance of the manche tells the choices apart. Where it doesn't, the points decide."""
    return findings.options[0].manche is not None and len(findings.level_with_best) < len(findings.options)


def _bars(findings: Findings) -> list[_Bar]:
    by_manche = _is_by_manche(findings)
    losses = [max((option.behind if by_manche else option.points_behind).value, 0) for option in findings.options]
    full, style = (_FULL_BAR_OF_THE_MANCHE, "−{:.1%}") if by_manche else (_FULL_BAR_IN_POINTS, "−{:.1f}")
    texts = [
        figure(style, loss) if option.is_worse else say("as good" if place else "the best")
        for place, (option, loss) in enumerate(zip(findings.options, losses, strict=True))
    ]
    scale = 100 / max(full, *losses)
    return list(map(_Bar, findings.options, texts, (round(loss * scale, 1) for loss in losses)))


def verdict_html(findings: Findings, insight: Insight, made: str | None = None, small_print: str = "") -> str:
    """The verdict in brief, with its lesson and a bar for what each choice loses against the best.

    `made` marks the choice really made. The `small_print` is a line under the bars, such as who was assumed.
    """
    return rendered(
        "advice/verdict.html",
        findings=findings,
        wording=wording,
        bars=_bars(findings),
        by_manche=_is_by_manche(findings),
        made=made,
        small_print=small_print,
        why=why(findings, insight),
        second_opinion=second_opinion(insight),
        tells_title=[tells_title(findings.question)] if findings.tells else [],
    )
