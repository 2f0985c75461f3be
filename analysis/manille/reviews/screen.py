"""A review of deals in the terminal. It leads with the few costly mistakes."""

from rich.console import Console

from manille.display.terminal import Screen
from manille.reviews import wording
from manille.reviews.grades import GradedRows
from manille.reviews.wording import MISTAKES_SHOWN, MistakeReasons
from manille.text.language import say


def show_review(grading: GradedRows, reasons: MistakeReasons, console: Console) -> None:
    screen, several = Screen(console), len(grading.rows) > 1
    screen.lines(wording.warnings(grading), "yellow")
    screen.lines([wording.headline(grading)], "bold")
    screen.gap()
    for deal, decision in grading.mistakes[:MISTAKES_SHOWN]:
        screen.lines([wording.mistake_line(deal, decision, several)], "bold")
        screen.lines(wording.mistake_details(deal, decision, reasons), indent=2)
        screen.gap()
    if more := len(grading.mistakes[MISTAKES_SHOWN:]):
        screen.lines([say("The report and the table have the other {count:,}.", count=more)])
        screen.gap()
    if unlucky := wording.unlucky_lines(grading.deals, several):
        screen.lines(unlucky)
        screen.gap()
    if grading.players:
        screen.lines([say("Points lost a deal")], "bold")
        screen.grid(*wording.players_grid(grading))
        screen.gap()
    if grading.deals:
        screen.lines([wording.deals_title(grading)], "bold")
        screen.grid(*wording.deals_grid(grading), text_columns=2)
        screen.gap()
    screen.lines(wording.footer(grading), "dim")
    screen.show()
