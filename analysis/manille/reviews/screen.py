"""A review of deals as the command and Jupyter show it. It leads with the few costly mistakes."""

from manille.display.screen import Grid, Lines, Paragraph, Screen
from manille.reviews import wording
from manille.reviews.grades import GradedRows
from manille.reviews.summary import mistake_paragraph
from manille.reviews.wording import MISTAKES_SHOWN
from manille.text.language import say


def _titled(title: str, grid: Grid) -> Paragraph:
    return [Lines([title], "bold"), grid] if grid.rows else []


def review_screen(grading: GradedRows) -> Screen:
    several, more = len(grading.rows) > 1, len(grading.mistakes[MISTAKES_SHOWN:])
    return [
        [Lines(wording.warnings(grading), "warning"), Lines([wording.headline(grading)], "headline")],
        [Lines(wording.assumed_lines(grading))],
        *(mistake_paragraph(mistake, "", with_deal=several) for mistake in grading.mistakes[:MISTAKES_SHOWN]),
        [Lines([say("The report and the table have the other {count:,}.", count=more)])] if more else [],
        [Lines(wording.unlucky_lines(grading.deals, several))],
        _titled(say("Points lost a deal"), wording.players_grid(grading)) if grading.players else [],
        [Lines(wording.best_player_lines(grading))],
        _titled(say("What to work on"), wording.themes_grid(grading)),
        [Lines(wording.habits_note(len(grading.deals)), "small")] if grading.weaknesses else [],
        _titled(wording.deals_title(grading), wording.deals_grid(grading)),
        _titled(say("Errors and luck"), wording.luck_grid(grading)),
        [Lines(wording.footer(grading), "small")],
    ]
