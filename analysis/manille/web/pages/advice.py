"""Advice: a question picked by clicks, and an answer that sharpens."""

from manille.advice.displays.screen import verdict_html
from manille.advice.displays.wording import situation, verdict
from manille.advice.draft import Draft
from manille.advice.explaining.second_look import STAGES, quick_answer
from manille.game.cards import cards_in, mask_of
from manille.game.notation import read_cards
from manille.game.question import Question
from manille.web.picking import PickedFields, in_letters
from manille.web.visits import PageRequest, route


def _asked(visit: PageRequest) -> tuple[PickedFields, int, Question | str | None]:
    """The fields, the hand, and the question or what it still lacks. After a fault there is neither."""
    fields = PickedFields(visit)
    hand = mask_of(fields.read("hand", lambda: read_cards(visit.text("hand"))) or ())
    if fields.errors:
        return fields, hand, None
    draft = Draft(hand, fields.auction, fields.played)
    return fields, hand, fields.read("played", lambda: draft.missing() or draft.question(fields.score or None))


def _form(visit: PageRequest) -> str:
    fields, hand, asked = _asked(visit)
    return visit.page(
        "advice",
        **fields.for_template(),
        hand=list(cards_in(hand)),
        query=fields.query(hand=in_letters(cards_in(hand))),
        missing=asked if isinstance(asked, str) else "",
        situation=situation(asked) if isinstance(asked, Question) else [],
    )


def _answer(visit: PageRequest) -> str:
    fields, hand, asked = _asked(visit)
    if not isinstance(asked, Question):
        return ""
    stage = visit.number("stage", len(STAGES) - 1, usual=0)
    visit.site.workers.prepare(asked)
    findings, insight = quick_answer(asked, STAGES[stage])
    query = fields.query(hand=in_letters(cards_in(hand)), stage=str(stage + 1))
    sharper = f"/advice/answer?{query}" if STAGES[stage + 1 :] else None
    return visit.page("answer", verdict=verdict_html(findings, insight), headline=verdict(findings), sharper=sharper)


ROUTES = [route("/advice", _form), route("/advice/answer", _answer, analyses=True)]
