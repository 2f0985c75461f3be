"""A review of deals, in the terminal and in Jupyter. It leads with the few costly mistakes."""

from collections.abc import Callable

from rich.console import Console

from manille.display.fragments import grid_html, paragraph_html
from manille.display.templates import rendered
from manille.display.terminal import Screen
from manille.reviews import wording
from manille.reviews.grades import Decision, GradedDeal, Grading
from manille.text.language import say

MISTAKES_SHOWN, _DEALS_SHOWN = 5, 30
# Gives the reasons against one mistake.
Explain = Callable[[GradedDeal, Decision], list[str]]


def told(deal: GradedDeal, decision: Decision, explain: Explain) -> list[str]:
    """What follows a mistake's own line."""
    return [wording.what_he_saw(deal, decision), *explain(deal, decision), *wording.hindsight_lines(decision)]


def _more(grading: Grading) -> list[str]:
    more = len(grading.mistakes) - MISTAKES_SHOWN
    return [say("The report and the table have the other {count:,}.", count=more)] if more > 0 else []


def _deals_title(grading: Grading) -> str:
    many = len(grading.deals) > _DEALS_SHOWN
    return say("The first {count} deals" if many else "The result against par", count=_DEALS_SHOWN)


def show_review(grading: Grading, explain: Explain, console: Console) -> None:
    screen, several = Screen(console), len(grading.rows) > 1
    screen.lines(wording.warnings(grading), "yellow")
    screen.lines([wording.headline(grading)], "bold")
    screen.gap()
    for deal, decision in grading.mistakes[:MISTAKES_SHOWN]:
        screen.lines([wording.mistake_line(deal, decision, several)], "bold")
        screen.lines(told(deal, decision, explain), indent=2)
        screen.gap()
    for lines in filter(None, (_more(grading), wording.unlucky_lines(grading.deals, several))):
        screen.lines(lines)
        screen.gap()
    if grading.players:
        screen.lines([say("Points lost a deal")], "bold")
        screen.grid(*wording.players_grid(grading))
        screen.gap()
    if grading.deals:
        screen.lines([_deals_title(grading)], "bold")
        screen.grid(*wording.deals_grid(grading.deals[:_DEALS_SHOWN]), text_columns=2)
        screen.gap()
    screen.lines(wording.footer(grading), "dim")
    screen.show()


def summary_html(grading: Grading, explain: Explain, *, linked: bool = False) -> str:
    mistakes = [
        (deal.number, wording.mistake_line(deal, decision, len(grading.rows) > 1), told(deal, decision, explain))
        for deal, decision in grading.mistakes[:MISTAKES_SHOWN]
    ]
    return rendered("reviews/summary.html", grading=grading, wording=wording, mistakes=mistakes, linked=linked)


def review_html(grading: Grading, explain: Explain) -> str:
    parts = [
        summary_html(grading, explain),
        paragraph_html([_deals_title(grading)], "font-weight:600"),
        grid_html(wording.deals_grid(grading.deals[:_DEALS_SHOWN])),
        paragraph_html(wording.footer(grading), "font-size:.85em;opacity:.7"),
    ]
    return f"<div>{''.join(parts)}</div>"
