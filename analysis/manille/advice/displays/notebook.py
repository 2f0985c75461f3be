"""An analysis as HTML, for Jupyter and for reports."""

from manille.advice.displays import wording
from manille.advice.displays.reasons import second_opinion, why
from manille.advice.findings import Findings
from manille.advice.insight import Insight
from manille.display.fragments import WARNING, grid_html, hand_html, paragraph_html
from manille.text.language import say


def analysis_html(findings: Findings, insight: Insight | None) -> str:
    parts = [
        hand_html(findings.question.hand),
        paragraph_html(wording.situation(findings.question)),
        paragraph_html(wording.warnings(findings), WARNING),
        paragraph_html([wording.verdict(findings)], "font-size:1.15em;font-weight:600"),
        paragraph_html(why(findings, insight)),
        paragraph_html(second_opinion(insight), WARNING),
        grid_html(wording.ranking(findings), len(findings.level_with_best)),
    ]
    if findings.clues:
        parts += [paragraph_html([say(wording.CLUES_TITLE)]), grid_html(wording.clues(findings))]
    parts.append(paragraph_html(wording.footer(findings), "font-size:.85em;opacity:.7"))
    return f"<div>{''.join(parts)}</div>"
