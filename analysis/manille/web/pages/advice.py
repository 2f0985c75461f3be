"""Advice: a question picked by clicks, and an answer that sharpens."""

from collections.abc import Sequence

from manille.advice.displays.screen import verdict_html
from manille.advice.displays.wording import situation, verdict
from manille.advice.draft import Draft
from manille.advice.explaining.second_look import STAGES, quick_answer
from manille.display.words import hand_text
from manille.game.cards import cards_in
from manille.game.notation import all_named, each_once
from manille.game.question import Question
from manille.text.language import say, terms
from manille.web.picking import Picked, PickedFields
from manille.web.visits import PageRequest, route


def _asked(visit: PageRequest) -> tuple[PickedFields, Question | str | None]:
    """The fields, and the question or what it still lacks. After a fault there is neither."""
    fields = PickedFields(visit)

    def question(played: Sequence[Picked]) -> Question | str:
        draft = Draft(fields.hand, fields.auction, each_once(all_named(played)), fields.seat)
        return draft.missing() or draft.question(None if "score" in fields.errors else fields.score or None)

    asked = fields.longest_legal(question)
    return fields, None if fields.errors else asked


def _form(visit: PageRequest) -> str:
    fields, asked = _asked(visit)
    title = [hand_text(fields.hand) if fields.hand else "", terms(fields.auction), say("Advice")]
    return visit.page(
        "advice",
        **fields.for_template(),
        title=" · ".join(filter(None, title)),
        hand=list(cards_in(fields.hand)),
        query=fields.query("card", "call"),
        answer=f"/advice/answer?{fields.query()}",
        missing=asked if isinstance(asked, str) else "",
        situation=situation(asked) if isinstance(asked, Question) else [],
    )


def _answer(visit: PageRequest) -> str:
    fields, asked = _asked(visit)
    if not isinstance(asked, Question):
        return ""
    stage = visit.number("stage", len(STAGES) - 1, usual=0)
    visit.site.workers.prepare(asked)
    findings, insight = quick_answer(asked, STAGES[stage])
    sharper = f"/advice/answer?{fields.query(stage=str(stage + 1))}" if STAGES[stage + 1 :] else None
    return visit.page("answer", verdict=verdict_html(findings, insight), headline=verdict(findings), sharper=sharper)


ROUTES = [route("/advice", _form), route("/advice/answer", _answer, analyses=True)]
