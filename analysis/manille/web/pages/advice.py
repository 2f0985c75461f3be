"""Advice: a question picked by clicks, and an answer that sharpens."""

from collections.abc import Sequence

from manille.advice.answers import STAGES, quick_answer
from manille.advice.draft import Draft
from manille.advice.screen import verdict_html
from manille.advice.wording import verdict
from manille.display.situation import situation
from manille.display.words import hand_text
from manille.game.cards import cards_in
from manille.game.play_models import DEFAULT_PLAY
from manille.game.players import DEFAULT_SEATING, Seating
from manille.game.question import Question
from manille.notation.cards import all_named, each_once
from manille.text.language import say, terms
from manille.web.others import PLACES, picked, seating_around
from manille.web.pages.kinds import facts_picked
from manille.web.pages.people import on_offer
from manille.web.picking import Picked, PickedFields
from manille.web.visits import PageRequest, route


def _seated(visit: PageRequest) -> dict[str, str]:
    return {place: visit.text(place) or DEFAULT_PLAY for place in PLACES}


def _asked(visit: PageRequest) -> tuple[PickedFields, Question | str | None, Seating]:
    """Reads the form into its fields, the question, and who sits at the table.

    In the question's place comes a sentence on what it still lacks, or None after a fault.
    """
    fields = PickedFields(visit)

    def question(played: Sequence[Picked]) -> Question | str:
        draft = Draft(fields.hand, fields.auction, each_once(all_named(played)), fields.seat)
        return draft.missing() or draft.question(None if "score" in fields.errors else fields.score or None)

    asked = fields.longest_legal(question)
    picks = fields.read("others", lambda: [picked(visit.store, choice) for choice in _seated(visit).values()])
    players = seating_around(asked.seat, picks) if picks and isinstance(asked, Question) else DEFAULT_SEATING
    return fields, None if fields.errors else asked, players.with_fast_play()


def _form(visit: PageRequest) -> str:
    fields, asked, players = _asked(visit)
    facts = fields.read("given", lambda: facts_picked(visit, fields)) if visit.text("given") else None
    title = [hand_text(fields.hand) if fields.hand else "", terms(fields.auction), say("Advice")]
    return visit.page(
        "advice",
        **fields.for_template(),
        title=" · ".join(filter(None, title)),
        hand=list(cards_in(fields.hand)),
        query=fields.query("card", "call", "given", *PLACES),
        answer=f"/advice/answer?{fields.query(*PLACES)}",
        places=PLACES,
        # `expert` is too slow to play thousands of deals.
        players={choice: text for choice, text in on_offer(visit.store).items() if choice != "expert"},
        seated=_seated(visit),
        has_others=any(map(visit.text, PLACES)),
        kind_answer=f"/advice/kind?{fields.query('given')}" if facts and not fields.errors else "",
        missing=asked if isinstance(asked, str) and not fields.errors else "",
        situation=situation(asked, players) if isinstance(asked, Question) and not fields.errors else [],
    )


def _answer(visit: PageRequest) -> str:
    """The answer at one stage of its precision, with the address of the next."""
    fields, asked, players = _asked(visit)
    if not isinstance(asked, Question):
        return ""
    stage = visit.number("stage", len(STAGES) - 1, usual=0)
    visit.site.workers.prepare(asked)
    findings, insight = quick_answer(asked, STAGES[stage], players=players)
    sharper = f"/advice/answer?{fields.query(*PLACES, stage=str(stage + 1))}" if STAGES[stage + 1 :] else None
    return visit.page("answer", verdict=verdict_html(findings, insight), headline=verdict(findings), sharper=sharper)


ROUTES = [route("/advice", _form), route("/advice/answer", _answer, analyses=True)]
