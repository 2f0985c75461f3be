"""Play: a match at the table, and how the game is played."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import NamedTuple

from starlette.responses import Response

from manille.advice.answers import hint
from manille.advice.screen import verdict_html
from manille.display.words import how_it_ended, score_worked_out
from manille.game.cards import SEATS
from manille.game.match import Match
from manille.game.play_models import DEFAULT_PLAY, is_fast
from manille.game.players import DEFAULT_SEATING
from manille.game.rules import DEALINGS, PRESETS, SHORT_TARGET
from manille.game.standing import Pair
from manille.reviews.grades import GradedChoice, GradedDeal
from manille.reviews.mistakes import Mistake, note_on
from manille.reviews.wording import what_he_did
from manille.storage.rules_file import rules_in_line, rules_line
from manille.text.errors import IllegalError
from manille.text.language import figure, marked, say, terms
from manille.web import house_rules, matches
from manille.web.collections import title_of
from manille.web.grades import choice_in, grade_rows, line_of, record_of
from manille.web.matches import Phase, StoredMatch
from manille.web.others import LEVELS, PLACES, STYLES, Pick, all_of_level, picked, players_at
from manille.web.pages.people import on_offer
from manille.web.scene import CHAIRS, chair_names, scene_of
from manille.web.visits import PageRequest, go_to, route

# A partner's silly card hurts most.
_USUAL_OTHERS = [DEFAULT_PLAY, "expert", DEFAULT_PLAY]
# In milliseconds, at the usual pace: before a simulated move, after a whole trick, and before the tutor looks.
_THINKING, _AFTER_A_TRICK, _BEFORE_JUDGING = 750, 1500, 220
_SIDES = marked("You and Partner"), marked("Left and Right")


class _DealEnd(NamedTuple):
    """What the browser shows after a deal's last trick: its count, the new score, and any news of the match."""

    story: str
    sum: str  # how the score was worked out
    score: Pair | None
    manches: Pair | None
    news: str = ""
    has_next: bool = False
    winner: int | None = None  # of the match: 0 for the user's side


def _deal_end(now: StoredMatch) -> _DealEnd:
    story = how_it_ended(now.deal, now.seat, say(_SIDES[now.seat % 2])), score_worked_out(now.deal)
    if (match := now.match) is None:
        return _DealEnd(*story, now.deal.standing.score_for(now.seat), None)
    after, news = match.after(now.deal), ""
    if after.winner is not None:
        news = say("Left and Right win the match." if after.winner else "You and Partner win the match!")
    elif after.manches != match.manches:
        news = say(
            "You and Partner take the manche."
            if after.manches[0] > match.manches[0]
            else "Left and Right take the manche."
        )
        news += " " + say("Now for the belle.") if after.is_belle else ""
    elif after.carried:
        news = say("The tie doubles the next deal.")
    return _DealEnd(*story, match.score_after(now.deal), after.manches, news, after.winner is None, after.winner)


def _last_move(now: StoredMatch) -> str:
    """Says who made the last move and what it was, for screen readers."""
    if not now.deal.moves:
        return ""
    seat = now.deal.history.seats[-1] if now.deal.history and now.deal.played else now.deal.auction.steps[-1][0].seat
    return what_he_did(chair_names(now.seat)[seat], now.deal.moves[-1])


def _take_back_label(now: StoredMatch) -> str:
    """The text of the button that takes a choice back, or nothing if there is none to take back.

    It names the choice, and its trick if forced cards have followed.
    """
    if not (before := now.before_users_choice):
        return ""
    choice, seats = now.deal.moves[len(before.moves)], now.deal.history.seats if now.deal.history else ()
    if seats[len(before.played) :].count(now.seat) <= bool(before.history):
        return say("Take back {choice}", choice=choice)
    if not before.history:
        return say("Back to the auction")
    return say("Back to {choice}, in trick {trick}", choice=choice, trick=before.history.trick_number)


def _by_chair(names: Iterable[str]) -> str:
    """The other three chairs, each with some words on who sits there."""
    return "; ".join(f"{say(chair)} – {name}" for chair, name in zip(CHAIRS[1:], names, strict=True))


def _mistake(visit: PageRequest, now: StoredMatch, graded: GradedChoice) -> Mistake:
    return Mistake(GradedDeal(0, record_of(visit.store.deal(now.deal_id)._replace(deal=now.deal)), (), None), graded)


def _tutors_marks(visit: PageRequest, now: StoredMatch) -> dict[str, str]:
    """The choice at which the tutor has stopped the user and the better one, if today's judge has graded it."""
    if now.phase is not Phase.TUTORING or not visit.site.grader.is_current(visit.store.deal(now.deal_id)):
        return {}
    row = grade_rows(visit.store, now.deal_id).get(line_of(now.deal.moves))
    return _mistake(visit, now, graded).marks if row and (graded := choice_in(visit.store, row)).is_wrong else {}


def _table(visit: PageRequest, now: StoredMatch, *, moved: bool = False, problem: str = "") -> str:
    """Draws the table. With `moved`, the newest card is shown being laid."""
    scene = scene_of(now.deal, now.seat, {now.seat}, choosing=now.is_users_turn)
    pause = _BEFORE_JUDGING if now.phase is Phase.JUDGING else _AFTER_A_TRICK if scene.trick_is_over else _THINKING
    if count := _deal_end(now) if now.deal.turn is None else None:
        scene = scene._replace(score=count.score, manches=count.manches)
    return visit.page(
        "table",
        scene=scene._replace(newest=scene.newest if moved else None, marks=_tutors_marks(visit, now)),
        address=f"/play/{now.id}",
        version=now.version,
        others=_by_chair(pick.name for pick in now.others) if len(set(now.others)) > 1 else now.others[0].name,
        rules=now.deal.rules,
        tutor=now.tutor,
        is_belle=bool(now.match and now.match.is_belle),
        tutoring=now.phase is Phase.TUTORING,
        pause=pause if now.goes_on_by_itself else None,
        take_back=_take_back_label(now),
        match_id=now.id if now.match else None,
        count=count,
        sides=_SIDES,
        manches=matches.manche_scores(visit.store, now.id) if count and count.winner is not None else [],
        deal_id=now.deal_id,
        spoken=_last_move(now),
        problem=problem,
    )


def _stored_match(visit: PageRequest) -> StoredMatch:
    return matches.stored_match(visit.store, visit.number("id"))


def _prepared(visit: PageRequest, now: StoredMatch) -> StoredMatch:
    """Fits the models that the match's deal needs, and returns the match."""
    visit.site.workers.prepare(now.deal)
    return now


def _offer(visit: PageRequest, now: StoredMatch) -> tuple[int, str] | None:
    """The id of an unfinished match, and a line with its score and the day on which it began; None if it is over."""
    match = now.match and (now.match.after(now.deal) if now.deal.turn is None else now.match)
    if now.deal.turn is None and (match is None or match.winner is not None):
        return None
    parts = [title_of(row := visit.store.collection(now.id))]
    if match:
        parts.append(figure("{} {}–{}", say("Score"), *match.score))
        parts += [figure("{} {}–{}", say("Manches"), *match.manches)] * any(match.manches)
    return now.id, " · ".join([*parts, say("begun {time}", time=row["created"][:16])])


def _lobby(visit: PageRequest) -> str:
    """The page that starts a match, set as the last one was, and that offers the unfinished ones."""
    latest_first = visit.store.all("SELECT id FROM matches ORDER BY id DESC")
    stored = [matches.stored_match(visit.store, number) for (number,) in latest_first]
    # A position that was played on says nothing of whom he likes to play with.
    last = next((now for now in stored if now.match), None)
    usual_others = [picked(visit.store, level) for level in _USUAL_OTHERS]
    picks, tutor = (last.others, last.tutor) if last else (usual_others, True)
    labels = on_offer(visit.store)
    players = {choice: text for choice, text in labels.items() if choice not in STYLES}
    seated = [pick if pick.level in players else usual for pick, usual in zip(picks, usual_others, strict=True)]
    usual = visit.site.usual_rules
    chosen = house_rules.without_options(usual)
    offered = map(rules_in_line, visit.site.rules_on_offer(chosen))
    return visit.page(
        "lobby",
        chairs=dict(zip(PLACES, CHAIRS[1:], strict=True)),
        levels=LEVELS,
        described=[labels[choice] for choice in (*LEVELS, *STYLES)],
        styles=STYLES,
        players=players,
        seated=dict(zip(PLACES, seated, strict=True)),
        dealings=dict.fromkeys([*DEALINGS, usual.dealing]),
        dealing=usual.dealing,
        tutor=tutor,
        offered={rules_line(rules): rules for rules in map(house_rules.without_options, offered)},
        chosen=chosen,
        is_short=usual.target != chosen.target,
        short_target=SHORT_TARGET,
        unfinished=list(filter(None, (_offer(visit, now) for now in stored))),
    )


def _others(visit: PageRequest) -> list[Pick]:
    """The three players that the lobby's form picks. A `level` stands for all three."""
    if "level" in visit.values:
        return all_of_level(visit.text("level"))
    return [
        picked(visit.store, visit.text(place) or usual).in_style(visit.text(f"{place}-style"))
        for place, usual in zip(PLACES, _USUAL_OTHERS, strict=True)
    ]


def _begin(visit: PageRequest) -> Response:
    """Starts a match as the lobby's form sets it, and opens its table."""
    rules = replace(visit.rules(), target=SHORT_TARGET) if visit.text("short") else visit.rules()
    rules = replace(rules, dealing=visit.text("dealing") or rules.dealing)
    match = Match(rules, dealer=visit.site.rng.randrange(len(SEATS)))
    deal, seat = matches.new_deal(match, visit.site.rng)
    return go_to(f"/play/{matches.begin(visit.store, deal, seat, _others(visit), bool(visit.text('tutor')))}")


def _act(visit: PageRequest) -> str:
    """Does what a button asks, and draws the table. A request that was made from an older state changes nothing."""
    now, store = _stored_match(visit), visit.store
    actions: dict[str, Callable[[], None]] = {
        "move": lambda: matches.users_move(store, now, visit.text("move")),
        "go-on": lambda: matches.go_on(store, visit.site.grader, _prepared(visit, now)),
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


def _is_stale(visit: PageRequest, now: StoredMatch) -> bool:
    """Whether the page that asks shows the match as it no longer is."""
    return visit.number("version", usual=now.version) != now.version


def _catch_up(visit: PageRequest, now: StoredMatch) -> str:
    """Has the page that asks draw the table anew, in place of an answer about cards that it doesn't show."""
    return visit.redraw(f"/play/{now.id}?stale=1")


def _shown_table(visit: PageRequest) -> str:
    moved_on = say("The game went on in another tab. This is the table as it is now.") if visit.text("stale") else ""
    return _table(visit, _stored_match(visit), problem=moved_on)


def _as_assumed(pick: Pick) -> str:
    """A player's name in a hint, which says so if `club` stands in for him. `expert` is too slow for a hint."""
    if is_fast(str(pick.player.play)):
        return pick.name
    return say("{player}, played as {level}", player=pick.name, level=terms(DEFAULT_PLAY))


def _hint(visit: PageRequest) -> str:
    """The advice for the user's turn. That he asked for it is stored."""
    if _is_stale(visit, now := _prepared(visit, _stored_match(visit))):
        return _catch_up(visit, now)
    if not now.is_users_turn:
        return ""
    answer = hint(now.deal.question(), players_at(visit.store, now.deal_id, now.deal) or DEFAULT_SEATING)
    assumes = say("This hint assumes: {players}.", players=_by_chair(map(_as_assumed, now.others)))
    matches.note_hint(visit.store, now)
    return verdict_html(*answer, small_print=assumes)


def _lesson(visit: PageRequest) -> str:
    """The tutor's note on the move at which he stopped the user."""
    if _is_stale(visit, now := _prepared(visit, _stored_match(visit))):
        return _catch_up(visit, now)
    if now.phase is not Phase.TUTORING:
        return ""
    if (graded := visit.site.grader.last_move(now.deal_id, now.deal)).is_wrong:
        return visit.page("mistakes", notes=[note_on(_mistake(visit, now, graded))], remarks=[])
    cleared = say("An earlier version of Manille stopped you here. This one finds nothing wrong with your choice.")
    return visit.page("mistakes", notes=[], remarks=[cleared])


ROUTES = [
    route("/", _lobby),
    route("/rules", lambda visit: visit.page("rules", rules=visit.rules(), presets=PRESETS)),
    route("/play", _lobby),
    route("/play", _begin, "POST"),
    route("/play/{id}", _shown_table),
    route("/play/{id}", _act, "POST"),
    route("/play/{id}/hint", _hint, analyses=True),
    route("/play/{id}/lesson", _lesson, analyses=True),
]
