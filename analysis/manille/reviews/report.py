"""A review of deals on one self-contained HTML page."""

from typing import NamedTuple

from manille.display.fragments import hands_html
from manille.display.html import charts_html, document_html, narrow_chart_html
from manille.display.templates import rendered
from manille.display.words import contract_text, how_it_ended, seat_name
from manille.game.cards import SEATS
from manille.reviews import wording
from manille.reviews.charts import LOSSES_CAPTION, PAR_CAPTION, plot_losses, plot_par
from manille.reviews.grades import GOOD, MARKS, Decision, GradedDeal, Grading
from manille.reviews.screen import Explain, summary_html, told
from manille.text.language import say


class _DealPage(NamedTuple):
    graded: GradedDeal
    contract: str
    story: list[str]
    hands: str
    by_step: dict[int, Decision]
    mistakes: list[tuple[str, list[str]]]


def deal_story(graded: GradedDeal) -> list[str]:
    deal, lines = graded.deal, []
    if score := deal.standing.score:
        lines.append(
            say("Before it the declarers had {first} and the defenders {second}.", first=score[0], second=score[1])
        )
    lines.append(how_it_ended(deal) if deal.turn is None else say("The record stops before the end."))
    if graded.par:
        lines.append(say("Par for the declarers is {par}.", par=wording.par_text(graded)))
    return [" ".join(lines)]


def _deal_page(graded: GradedDeal, explain: Explain) -> _DealPage:
    names = [wording.player_name(graded.player(seat)) for seat in range(len(SEATS))]
    if graded.record.players:
        names = [f"{seat_name(seat)} · {name}" for seat, name in enumerate(names)]
    return _DealPage(
        graded,
        contract_text(graded.deal.auction),
        deal_story(graded),
        hands_html(graded.deal.hands, names),
        {decision.step: decision for decision in graded.decisions},
        [
            (wording.mistake_line(graded, decision, with_deal=False), told(graded, decision, explain))
            for decision in graded.decisions
            if decision.grade != GOOD
        ],
    )


def report_html(grading: Grading, explain: Explain) -> str:
    charts = [narrow_chart_html(plot_losses(grading, None), say(LOSSES_CAPTION))] if grading.players else []
    if sum(bool(deal.par) and deal.deal.turn is None for deal in grading.deals) > 1:
        charts.append(narrow_chart_html(plot_par(grading, None), say(PAR_CAPTION)))
    title = say("The evening's deals" if len(grading.rows) > 1 else "One deal, reviewed")
    body = rendered(
        "reviews/report.html",
        title=title,
        grading=grading,
        wording=wording,
        marks=MARKS,
        summary=summary_html(grading, explain, linked=True),
        charts=charts_html(charts),
        pages=(_deal_page(deal, explain) for deal in grading.deals),
    )
    return document_html(f"Manille · {title}", [body])
