"""Review: one deal, move by move."""

import functools
import operator
import random
from dataclasses import replace

from starlette.responses import Response

from manille.advice.displays.screen import verdict_html
from manille.advice.explaining.second_look import quick_answer
from manille.advice.running import belief_of
from manille.deals.table import RecordedDeal
from manille.display.words import seat_name
from manille.engine.dealing import Purpose, stream
from manille.engine.layouts import Knowledge, Layouts
from manille.game.cards import SEATS, SOUTH
from manille.game.deal import DealState
from manille.models.registry import DEFAULT_PLAY
from manille.reviews.grades import UNLUCKY, GradedDeal
from manille.reviews.grading import grade_deal
from manille.reviews.wording import deal_story, hindsight_lines, moment_of, unlucky_lines, what_he_did
from manille.text.errors import IllegalError
from manille.text.language import marked
from manille.web import matches
from manille.web.lessons import lesson
from manille.web.matches import GRADING, LEVELS
from manille.web.scene import scene_of
from manille.web.store import NotFoundError, StoredDeal
from manille.web.visits import PageRequest, go_to, route

_LAYOUTS_TO_DRAW_FROM = 2000


@functools.lru_cache(maxsize=16)
def _graded(record: RecordedDeal) -> GradedDeal:
    return grade_deal(1, record, GRADING)


def _open_deal(visit: PageRequest) -> StoredDeal:
    """Neither a problem nor a deal that the user is still playing, whose hands are not his to see."""
    kept = visit.store.deal(visit.number("id"))
    if kept.collection is None or (kept.seat is not None and kept.deal.turn is not None):
        raise NotFoundError(marked("This deal can be reviewed once it is over."))
    return kept


def _graded_deal(visit: PageRequest, kept: StoredDeal) -> GradedDeal:
    visit.site.workers.prepare(kept.deal)
    return _graded(RecordedDeal(kept.deal, kept.players))


def _position(visit: PageRequest, kept: StoredDeal) -> DealState:
    return kept.deal.at(visit.number("step", len(kept.deal.moves), usual=0))


def _step(visit: PageRequest) -> str:
    kept = _open_deal(visit)
    deal, state, is_open = kept.deal, _position(visit, kept), visit.text("hands") != "closed"
    bottom, step = SOUTH if kept.seat is None else kept.seat, len(state.moves)
    shown = range(len(SEATS)) if is_open else {bottom if state.turn is None else state.turn}
    names = None if kept.seat is not None else kept.players or [seat_name(seat) for seat in range(len(SEATS))]
    return visit.page(
        "review",
        scene=scene_of(state, bottom, shown, names),
        kept=kept,
        step=step,
        last=len(deal.moves),
        hands="open" if is_open else "closed",
        did=what_he_did(seat_name(state.turn), deal.moves[step])
        if state.turn is not None and deal.moves[step:]
        else "",
        has_choice=state.has_choice,
        may_play_on=state.turn is not None,
        levels=LEVELS,
    )


def _moves(visit: PageRequest) -> str:
    graded = _graded_deal(visit, kept := _open_deal(visit))
    return visit.page(
        "moves",
        kept=kept,
        decisions=graded.by_step,
        story=deal_story(graded),
        step=visit.number("step", usual=0),
        hands="closed" if visit.text("hands") == "closed" else "open",
    )


def _values(visit: PageRequest) -> str:
    graded = _graded_deal(visit, kept := _open_deal(visit))
    state = _position(visit, kept)
    if state.turn is None or not state.hands[state.turn]:
        return ""
    decision = graded.by_step.get(len(state.moves))
    lines = hindsight_lines(decision) if decision else []
    if decision and decision.luck == UNLUCKY:
        lines = unlucky_lines([replace(graded, decisions=(decision,))], with_deal=False)
    made = decision.choice if decision else None
    verdict = verdict_html(*quick_answer(state.question(), made=made), made)
    return visit.page("values", decision=decision, lines=lines, verdict=verdict, seat=seat_name(state.turn))


def _own_mistakes(visit: PageRequest) -> str:
    graded = _graded_deal(visit, kept := _open_deal(visit))
    wrong = [decision for decision in graded.decisions if decision.seat == kept.seat and decision.is_wrong]
    wrong.sort(key=lambda decision: -decision.cost.points.value)
    lessons = [lesson(kept.deal, decision, moment_of(graded, decision, with_deal=False)) for decision in wrong]
    return visit.page("lesson", lessons=lessons, deal_id=kept.id)


def _with_all_hands(deal: DealState, rng: random.Random) -> DealState:
    """The hands that aren't known are drawn as advice would draw them: to fit the calls and the cards of the record."""
    if all(deal.hands):
        return deal
    known = Knowledge.of(question := deal.question())
    layouts = Layouts(replace(known, held=tuple(map(operator.or_, known.held, deal.hands))))
    belief = belief_of(question, GRADING, layouts)
    hands, weights = belief.sample(_LAYOUTS_TO_DRAW_FROM, stream(rng.getrandbits(64), Purpose.LAYOUTS))
    return replace(deal, hands=tuple(rng.choices(hands.T.tolist(), weights.tolist())[0]))


def _play_on(visit: PageRequest) -> Response:
    kept = _open_deal(visit)
    visit.site.workers.prepare(kept.deal)
    position = _position(visit, kept._replace(deal=_with_all_hands(kept.deal, visit.site.rng)))
    if position.turn is None:
        raise IllegalError("All 32 cards have been played.")
    alone = replace(position, standing=replace(position.standing, manches=None))
    return go_to(f"/play/{matches.begin(visit.store, alone, position.turn, visit.text('level') or DEFAULT_PLAY, True)}")


ROUTES = [
    route("/review/deal/{id}", _step),
    route("/review/deal/{id}/moves", _moves, analyses=True),
    route("/review/deal/{id}/values", _values, analyses=True),
    route("/review/deal/{id}/mistakes", _own_mistakes, analyses=True),
    route("/review/deal/{id}/play-on", _play_on, "POST"),
]
