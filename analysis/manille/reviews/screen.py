"""A review of deals as the command and Jupyter show it. It leads with the few costly mistakes."""

from manille.display.screen import Lines, Paragraph, Screen
from manille.reviews import wording
from manille.reviews.grades import GradedRows
from manille.reviews.wording import MISTAKES_SHOWN
from manille.text.language import say


def summary(grading: GradedRows, *, in_report: bool = False) -> Screen:
    several, more = len(grading.rows) > 1, 0 if in_report else len(grading.mistakes[MISTAKES_SHOWN:])
    worst: list[Paragraph] = [
        [
            Lines([wording.mistake_line(deal, decision, several)], "bold", f"#deal-{deal.number}" * in_report),
            Lines(wording.mistake_details(deal, decision), "indented"),
        ]
        for deal, decision in grading.mistakes[:MISTAKES_SHOWN]
    ]
    return [
        [Lines(wording.warnings(grading), "warning"), Lines([wording.headline(grading)], "headline")],
        *worst,
        [Lines([say("The report and the table have the other {count:,}.", count=more)])] if more else [],
        [Lines(wording.unlucky_lines(grading.deals, several))],
        [Lines([say("Points lost a deal")], "bold"), wording.players_grid(grading)] if grading.players else [],
        [Lines([say("What to work on")], "bold"), themes] if (themes := wording.themes_grid(grading)).rows else [],
    ]


def review_screen(grading: GradedRows) -> Screen:
    deals: Paragraph = [Lines([wording.deals_title(grading)], "bold"), wording.deals_grid(grading)]
    luck = wording.luck_grid(grading)
    return [
        *summary(grading),
        deals if grading.deals else [],
        [Lines([say("Errors and luck")], "bold"), luck] if luck.rows else [],
        [Lines(wording.footer(grading), "small")],
    ]
