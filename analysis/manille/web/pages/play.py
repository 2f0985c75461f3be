"""Play: a match at the table."""

from collections.abc import Callable
from typing import NamedTuple

from starlette.responses import Response

from manille.advice.displays.screen import verdict_html
from manille.advice.explaining.second_look import quick_answer
from manille.display.words import how_it_ended, seat_name, what_was_said
from manille.game.cards import SEATS
from manille.game.match import Match
from manille.game.rules import rules_name
from manille.game.standing import Pair, for_seat
from manille.models.registry import DEFAULT_PLAY
from manille.reviews.wording import what_he_did
from manille.text.errors import IllegalError
from manille.text.language import say
from manille.web import matches
from manille.web.lessons import lesson
from manille.web.matches import LEVELS, Phase, StoredMatch
from manille.web.scene import scene_of
from manille.web.visits import PageRequest, go_to, route

# In milliseconds, at the usual pace: before a simulated move, after a whole trick, and before the tutor looks.
_THINKING, _AFTER_A_TRICK, _BEFORE_JUDGING = 750, 1500, 220


class _DealEnd(NamedTuple):
    """What the browser shows after a deal's last trick: its count, the new score, and any news of the match."""

    story: str
    score: Pair | None
    manches: Pair | None
    news: str = ""
    has_next: bool = False


def _deal_end(now: StoredMatch) -> _DealEnd:
    story = how_it_ended(now.deal, now.seat)
    if (match := now.match) is None:
        return _DealEnd(story, now.deal.standing.score and for_seat(now.deal.standing.score, now.seat), None)
    after, news = match.after(now.deal), ""
    if after.winner is not None:
        news = say("They win the match." if after.winner else "You win the match!")
    elif after.manches != match.manches:
        news = say("You take the manche." if after.manches[0] > match.manches[0] else "They take the manche.")
        news += " " + say("Now for the belle.") if after.is_belle else ""
    elif after.carried:
        news = say("The tie doubles the next deal.")
    return _DealEnd(story, match.score_after(now.deal), after.manches, news, after.winner is None)


def _last_move(now: StoredMatch) -> str:
    """For screen readers."""
    if not (history := now.deal.history) or not history.played:
        return what_was_said(now.deal.auction, now.seat)
    return what_he_did(seat_name(history.seats[-1]), history.played[-1])


def _table(visit: PageRequest, now: StoredMatch, *, moved: bool = False, problem: str = "") -> str:
    scene = scene_of(now.deal, now.seat, {now.seat}, choosing=now.is_users_turn)
    pause = _BEFORE_JUDGING if now.phase is Phase.JUDGING else _AFTER_A_TRICK if scene.trick_is_over else _THINKING
    if count := _deal_end(now) if now.deal.turn is None else None:
        scene = scene._replace(score=count.score, manches=count.manches)
    return visit.page(
        "table",
        scene=scene._replace(newest=scene.newest if moved else None),
        address=f"/play/{now.id}",
        version=now.version,
        level=now.level,
        rules=rules_name(now.deal.rules),
        tutor=now.tutor,
        is_belle=bool(now.match and now.match.is_belle),
        tutoring=now.phase is Phase.TUTORING,
        pause=pause if now.goes_on_by_itself else None,
        may_take_back=bool(now.before_users_choice),
        count=count,
        deal_id=now.deal_id,
        spoken=_last_move(now),
        problem=problem,
    )


def _stored_match(visit: PageRequest) -> StoredMatch:
    return matches.stored_match(visit.store, visit.number("id"))


def _prepared(visit: PageRequest, now: StoredMatch) -> StoredMatch:
    visit.site.workers.prepare(now.deal)
    return now


def _lobby(visit: PageRequest) -> str:
    latest = [
        matches.stored_match(visit.store, row[0]) for row in visit.store.all("SELECT max(id) FROM matches") if row[0]
    ]
    unfinished = [
        (now.id, scene_of(now.deal, now.seat, ()))
        for now in latest
        if now.deal.turn is not None or _deal_end(now).has_next
    ]
    level, tutor = (latest[0].level, latest[0].tutor) if latest else (DEFAULT_PLAY, True)
    return visit.page(
        "lobby", levels=LEVELS, level=level, tutor=tutor, rules=visit.site.rules_on_offer(), unfinished=unfinished
    )


def _begin(visit: PageRequest) -> Response:
    match = Match(visit.rules(), dealer=visit.site.rng.randrange(len(SEATS)))
    deal, seat = matches.new_deal(match, visit.site.rng)
    return go_to(f"/play/{matches.begin(visit.store, deal, seat, visit.text('level'), bool(visit.text('tutor')))}")


def _act(visit: PageRequest) -> str:
    """A request that was made from an older state changes nothing, and gets the table as it is now."""
    now, store = _stored_match(visit), visit.store
    actions: dict[str, Callable[[], None]] = {
        "move": lambda: matches.users_move(store, now, visit.text("move")),
        "go-on": lambda: matches.go_on(store, _prepared(visit, now)),
        "stand": lambda: matches.keep_the_move(store, now),
        "take-back": lambda: matches.take_back(store, now),
        "tutor": lambda: matches.switch_tutor(store, now),
        "deal": lambda: matches.deal_again(store, now, visit.site.rng),
    }
    action = actions.get(visit.text("action") or "move")
    try:
        if action and visit.number("version") == now.version:
            action()
    except IllegalError as error:
        return _table(visit, now, problem=str(error))
    after = _stored_match(visit)
    return _table(visit, after, moved=len(after.deal.moves) > len(now.deal.moves))


def _hint(visit: PageRequest) -> str:
    if not (now := _prepared(visit, _stored_match(visit))).is_users_turn:
        return ""
    return verdict_html(*quick_answer(now.deal.question()))


def _lesson(visit: PageRequest) -> str:
    if (now := _prepared(visit, _stored_match(visit))).phase is not Phase.TUTORING:
        return ""
    return visit.page("lesson", lessons=[lesson(now.deal, matches.grade_last_move(now))], deal_id=None)


ROUTES = [
    route("/", _lobby),
    route("/play", _lobby),
    route("/play", _begin, "POST"),
    route("/play/{id}", lambda visit: _table(visit, _stored_match(visit))),
    route("/play/{id}", _act, "POST"),
    route("/play/{id}/hint", _hint, analyses=True),
    route("/play/{id}/lesson", _lesson, analyses=True),
]
