"""One decision, explained on one self-contained HTML page."""

from collections.abc import Mapping, Sequence

from matplotlib.axes import Axes

from manille.advice.displays.notebook import analysis_html
from manille.advice.displays.replays import flip_row, replay_story
from manille.advice.findings import Findings
from manille.advice.insight import Insight
from manille.advice.study.flips import Flip
from manille.display.fragments import grid_html, paragraph_html
from manille.display.html import SMALL_PRINT, charts_html, document_html, heading_html, narrow_chart_html
from manille.display.words import Grid, hand_text, label, tricks_grid
from manille.game.deal import DealState
from manille.game.question import Question
from manille.text.language import figure, marked, say

_FLIPS_SHOWN = 10
_CAPTIONS = {
    "choices": marked("Blue is the best choice and orange the one it is compared with, here and in the other charts."),
    "spread": marked("How often each score comes up. Left of zero the other side scores, and at zero nobody does."),
    "split": marked(
        "1 / 2–1 (34%) means that partner was dealt one card of the suit, one opponent two and the other one, "
        "which happens in 34% of deals."
    ),
    "convergence": marked("The bands are 95% intervals. Once they part, more deals will not change the order."),
    "scores": marked("Find your points on the left, and theirs below. Long calls are shortened."),
}
_EXAMPLES = {"good": marked("A good deal"), "typical": marked("A typical deal"), "bad": marked("A bad deal")}


def _flips(flips: Sequence[Flip], findings: Findings) -> str:
    best = findings.options[0]
    if not flips:
        return paragraph_html([say("No change of one card clearly beats {choice}.", choice=best.choice)])
    style = "{:.2f} ± {:.2f}" if best.manche is None else "{:.2%} ± {:.2%}"
    rows = [
        [say("{take} instead of {give}", take=take, give=give), label(call), figure(style, *gain)]
        for give, take, call, *gain in map(flip_row, flips)
    ]
    opening = say("Changes of one card that would flip the verdict: {count}.", count=len(rows))
    if len(rows) > _FLIPS_SHOWN:
        opening += " " + say(
            "These {count} change the hand least: first within a suit, and to the nearest rank.", count=_FLIPS_SHOWN
        )
    headings = [say("holding"), say("best call"), say("gain over {choice}", choice=best.choice)]
    return paragraph_html([opening]) + grid_html(Grid(headings, rows[:_FLIPS_SHOWN]))


def _replay(name: str, deal: DealState, question: Question) -> str:
    story = paragraph_html([replay_story(deal, question)])
    return heading_html(3, say(_EXAMPLES[name])) + story + grid_html(tricks_grid(deal))


def _key(findings: Findings) -> list[str]:
    if findings.options[0].manche is None:
        first = say("Behind is how many points a choice loses against the best, on the same deals.")
    else:
        first = say(
            "The manche is the game to {target} points: the column gives your chance of winning it.",
            target=findings.question.rules.target,
        )
    return [
        first,
        say("Win, tie and loss say how often your side scores in this deal, nobody does, or the other side does."),
    ]


def page_html(
    findings: Findings,
    insight: Insight | None,
    charts: Mapping[str, Axes],
    flips: Sequence[Flip] | None,
    replays: Mapping[str, DealState],
    method: str,
) -> str:
    parts = [
        heading_html(1, say("Which card?" if findings.question.history else "Which call?")),
        analysis_html(findings, insight),
        paragraph_html(_key(findings), "font-size:.85em"),
        heading_html(2, say("In charts")),
        charts_html(narrow_chart_html(ax, say(_CAPTIONS[kind])) for kind, ax in charts.items()),
        *([] if flips is None else [heading_html(2, say("What if")), _flips(flips, findings)]),
        heading_html(2, say("Three deals after {choice}", choice=findings.options[0].choice)),
        paragraph_html([say("A column is one player's hand, and ▸ marks the lead.")]),
        *(_replay(name, replay, findings.question) for name, replay in replays.items()),
        paragraph_html([method], SMALL_PRINT),
    ]
    return document_html(f"Manille · {hand_text(findings.question.hand)}", parts)
