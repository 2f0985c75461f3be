"""Review: one deal's mistakes, and the deal move by move."""

import operator
import random
from collections.abc import Sequence
from dataclasses import replace
from itertools import islice
from typing import cast
from urllib.parse import urlencode

from starlette.responses import Response

from manille.advice.insight import Insight
from manille.advice.screen import verdict_html
from manille.display.drawings import BETTER, Note
from manille.display.words import seat_name, seats_named
from manille.engine.beliefs.layouts import Knowledge, Layouts
from manille.game.cards import SEATS, SOUTH, SUITS, SYMBOLS, Card, bit
from manille.game.deal import DealState
from manille.game.play_models import DEFAULT_PLAY
from manille.reviews import wording
from manille.reviews.at_the_table import PlayedDeal, hint_lines, played_here
from manille.reviews.doubt import versions_of
from manille.reviews.grades import GradedDeal
from manille.reviews.graph import score_graph
from manille.reviews.mistakes import Link, Mistake, drawn, mistakes_in, note_on
from manille.search.simulation import belief_of
from manille.text.errors import IllegalError
from manille.text.language import marked, say, translated
from manille.web import matches
from manille.web.collections import number_of, own_name, own_seat, title_of
from manille.web.grades import GRADING, record_of
from manille.web.others import LEVELS, all_of_level
from manille.web.scene import Scene, scene_of
from manille.web.store import NOTHING_HERE, NotFoundError, StoredDeal
from manille.web.visits import PageRequest, go_to, route

_LAYOUTS_TO_DRAW_FROM = 2000


def _open_deal(visit: PageRequest) -> StoredDeal:
    """The deal in the address, which is refused unless its hands are the user's to see."""
    if not (kept := visit.store.deal(visit.number("id"))).is_open:
        raise NotFoundError(marked("This deal can be reviewed once it is over."))
    return kept


def _position(visit: PageRequest, kept: StoredDeal) -> DealState:
    """The deal as it stood at the step in the address."""
    return kept.deal.at(visit.number("step", len(kept.deal.moves), usual=0))


def _link_in(kept: StoredDeal) -> Link:
    """The function that gives the address of each mistake in this deal."""
    return lambda deal, decision: f"/review/deal/{kept.id}?step={decision.step}"


def _own_mistakes(kept: StoredDeal, graded: GradedDeal, seat: int) -> dict[str, object]:
    """The template's values for the user's play: notes on his mistakes, and remarks on his hints or his good play."""
    notes = [drawn(each, _link_in(kept)) for each in mistakes_in([graded]) if each.decision.seat == seat]
    remarks, unaided = hint_lines(played_here([graded])), [each for each in graded.decisions if each.seat == seat]
    if isinstance(graded, PlayedDeal):
        unaided = [] if graded.is_mostly_hinted else graded.unaided
    if unaided and not notes:
        so_far = f"{say('None of your choices was wrong.')} {wording.what_was_graded(unaided)}"
        remarks.insert(0, say("Well played: none of your choices was wrong.") if kept.deal.turn is None else so_far)
    return {"notes": notes, "remarks": remarks}


def _mistakes_page(visit: PageRequest, kept: StoredDeal) -> str:
    """The page on which a deal opens: its graph, and its mistakes by cost, the user's first."""
    collection = visit.store.collection(kept.collection)
    number = number_of(visit.store, kept)
    values: dict[str, object] = {"kept": kept, "title": title_of(collection), "number": number}
    values["is_earlier"] = visit.site.grader.has_earlier_grades(kept)
    if (graded := visit.site.grader.stored_review(kept, number)) is None:
        return visit.page("deal", graded=None, **values)
    seat = own_seat(collection, kept)
    has_chosen = any(each.seat == seat for each in graded.decisions)
    return visit.page(
        "deal",
        graded=graded,
        graph=score_graph([graded], _link_in(kept), own_name(collection)),
        own=_own_mistakes(kept, graded, seat) if seat is not None and has_chosen else None,
        others=[drawn(each, _link_in(kept)) for each in mistakes_in([graded]) if each.decision.seat != seat],
        wording=wording,
        **values,
    )


class _SmallCard(str):
    """`_♥`, which the table draws as a card with a suit and no rank."""

    rank = "_"

    @property
    def suit(self) -> str:
        return SUITS[SYMBOLS.index(self[-1])]


def _without_guesses(scene: Scene, deal: DealState) -> Scene:
    """The same scene, with no rank on the cards that are only guessed in this deal."""

    def shown(card: Card) -> Card:
        return cast(Card, _SmallCard(deal.shown(card))) if bit(card) & deal.guessed else card

    chairs = [
        chair._replace(cards=list(map(shown, chair.cards)), laid=chair.laid and shown(chair.laid))
        for chair in scene.chairs
    ]
    return scene._replace(chairs=chairs)


def _names(kept: StoredDeal) -> Sequence[str]:
    """The name on each seat's chair."""
    return record_of(kept).players or [seat_name(seat) for seat in range(len(SEATS))]


def _deal(visit: PageRequest) -> str:
    """The deal at one step, on the table; or without a step, its mistakes.

    The table turns to whoever went wrong, and with closed hands to whoever is on turn. Else it stays as `seat` says.
    """
    kept = _open_deal(visit)
    if not visit.text("step"):
        return _mistakes_page(visit, kept)
    is_earlier = visit.site.grader.has_earlier_grades(kept)
    deal, state, graded = kept.deal, _position(visit, kept), visit.site.grader.stored_review(kept)
    step, is_closed, names = len(state.moves), visit.text("hands") == "closed", _names(kept)
    # Where he took a mistake back and made another, the costlier is shown.
    mistakes = {each.decision.step: each for each in mistakes_in([graded] if graded else [])[::-1] if each.is_reached}
    is_turned = state.turn is not None and (is_closed or step in mistakes)
    usual = state.turn if is_turned else own_seat(visit.store.collection(kept.collection), kept) or SOUTH
    bottom = visit.number("seat", len(SEATS) - 1, usual=usual)
    scene = _without_guesses(scene_of(state, bottom, {bottom} if is_closed else range(len(SEATS)), names), deal)
    mover = state.turn if step < len(deal.moves) else None

    def address(to: int, seat: int | None = None, *, closed: bool = is_closed) -> str:
        seat = bottom if seat is None and not closed and to not in mistakes else seat
        turned = {} if seat is None else {"seat": seat}
        return f"/review/deal/{kept.id}?{urlencode(turned | {'step': to, 'hands': 'closed' if closed else 'open'})}"

    return visit.page(
        "review",
        scene=scene._replace(marks=_marks(graded, step, mistakes.get(step))),
        kept=kept,
        graded=graded,
        is_earlier=is_earlier,
        step=step,
        at=address,
        is_closed=is_closed,
        next_seat=(bottom + 1) % len(SEATS),
        last_mistake=max((each for each in mistakes if each < step), default=None),
        next_mistake=min((each for each in mistakes if each > step), default=None),
        did="" if mover is None else wording.what_he_did(names[mover], deal.shown(deal.moves[step])),
        has_choice=mover is not None and state.has_choice,
        mistake=mistakes.get(step),
        verdict=note_on(mistakes[step]) if step in mistakes else _verdict(graded, step),
        may_play_on=state.turn is not None,
        levels=LEVELS,
    )


def _marks(graded: GradedDeal | None, step: int, mistake: Mistake | None) -> dict[str, str]:
    """What to mark on the felt: a mistake and the better choice, or else a right choice."""
    if mistake:
        return mistake.marks
    decision = graded.by_step.get(step) if graded else None
    return {decision.choice: BETTER} if decision and not decision.is_wrong else {}


def _verdict(graded: GradedDeal | None, step: int) -> Note | None:
    """The note on the choice at this step, if it was graded."""
    if not graded or not (decision := graded.by_step.get(step)):
        return None
    if decision.is_wrong:
        return note_on(Mistake(graded, decision))
    lines = wording.unlucky_lines([replace(graded, decisions=(decision,))], with_deal=False)
    return Note(decision.grade, translated(decision.grade).capitalize(), lines)


def _grade(visit: PageRequest) -> str:
    """Grade the deal, and tell the waiting page that it is done."""
    visit.site.grader.review(_open_deal(visit).id)
    return visit.redraw()


def _values(visit: PageRequest) -> str:
    """The bars of what every choice at one step is worth; nothing if they would rest on guessed cards or calls."""
    kept, grader = _open_deal(visit), visit.site.grader
    state = _position(visit, kept)
    if not state.has_choice or not (moves := kept.deal.moves[len(state.moves) :]):
        return ""
    if not kept.deal.is_sure_of(len(state.moves)) or any(islice(versions_of(kept.deal, state), 1, None)):
        return ""
    (decision,) = grader.choices(kept.id, kept.deal, [state])
    findings, insight = grader.answer(kept.id, state, moves[0])
    with seats_named(_names(kept)):
        if not decision.is_wrong:
            return verdict_html(findings, insight, moves[0])
        # A wrong choice has its lesson and its cost above.
        other_run = say("These bars come from other simulated deals than the grade, so the two may differ a little.")
        return verdict_html(findings, Insight(), moves[0], other_run)


def _mistakes_at_the_table(visit: PageRequest) -> str:
    """The user's mistakes in a deal that he has just played."""
    kept = _open_deal(visit)
    if kept.seat is None:
        raise NotFoundError(NOTHING_HERE)
    return visit.page("mistakes", **_own_mistakes(kept, visit.site.grader.review(kept.id), kept.seat))


def _with_all_hands(deal: DealState, rng: random.Random) -> DealState:
    """Draw the hands that aren't known as advice would: to fit the calls and the cards of the record."""
    if all(deal.hands):
        return deal
    known = Knowledge.of(question := deal.question())
    layouts = Layouts(replace(known, held=tuple(map(operator.or_, known.held, deal.hands))))
    source = belief_of(question, GRADING, layouts).deals(rng.getrandbits(64), may_enumerate=True)
    hands, weights, *_ = source.deals(0, max(_LAYOUTS_TO_DRAW_FROM, source.deals_a_round))
    return replace(deal, hands=tuple(rng.choices(hands.T.tolist(), weights.tolist())[0]))


def _play_on(visit: PageRequest) -> Response:
    """Seat the user at the table, in the place of whoever is on turn at this step."""
    kept = _open_deal(visit)
    visit.site.workers.prepare(kept.deal)
    position = _position(visit, kept._replace(deal=_with_all_hands(kept.deal, visit.site.rng)))
    if position.turn is None:
        raise IllegalError("All 32 cards have been played.")
    alone = replace(position, standing=replace(position.standing, manches=None))
    others = all_of_level(visit.text("level") or DEFAULT_PLAY)
    return go_to(f"/play/{matches.begin(visit.store, alone, position.turn, others, True)}")


ROUTES = [
    route("/review/deal/{id}", _deal),
    route("/review/deal/{id}/grade", _grade, analyses=True),
    route("/review/deal/{id}/values", _values, analyses=True),
    route("/review/deal/{id}/mistakes", _mistakes_at_the_table, analyses=True),
    route("/review/deal/{id}/play-on", _play_on, "POST"),
]
