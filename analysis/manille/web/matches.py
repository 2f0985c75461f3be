"""A match against three simulated players, one stored change at a time. The user has chair 0."""

import random
from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import StrEnum, auto

from manille.deals.table import RecordedDeal
from manille.engine.play.pack import hands_after
from manille.game.cards import SEATS
from manille.game.deal import DealState, dealt, shuffled_pack
from manille.game.match import Match
from manille.game.rules import SHUFFLED
from manille.game.standing import Pair
from manille.search.moves import simulated_move
from manille.web.grades import Grader, line_of
from manille.web.others import Pick, all_of_level, picks_in, picks_text, seating_around
from manille.web.problems import is_real_mistake, keep_as_problem
from manille.web.scene import checked_move
from manille.web.store import Store


class Phase(StrEnum):
    """What a match in the browser is waiting for: the next move, a grade, or the user's answer to the tutor."""

    PLAYING = auto()
    JUDGING = auto()  # the user's last move has still to be graded
    TUTORING = auto()  # it was a real mistake, and he has to say whether it stands


def _match_before(deal: DealState, seat: int) -> Match | None:
    """The match as it stood before a deal in which the user has this seat; None for a deal played on from a review."""
    standing, dealer = deal.standing, -seat % len(SEATS)
    score, manches = standing.score_for(dealer), standing.manches_for(dealer)
    return Match(deal.rules, dealer, score, manches, standing.carried) if score and manches else None


def manche_scores(store: Store, number: int) -> list[Pair]:
    """The final score of each manche of a match that is over, the user's side first."""
    played = ((kept.deal, _match_before(kept.deal, kept.seat or 0)) for kept in store.open_deals(number))
    return [match.score_after(deal) for deal, match in played if match and match.after(deal).manches != match.manches]


@dataclass(frozen=True)
class StoredMatch:
    """The user's match against simulated players, as the store holds it: who they are, its phase and its deal."""

    id: int
    others: Sequence[Pick]
    tutor: bool
    version: int
    phase: Phase
    deal_id: int
    deal: DealState
    seat: int
    first_step: int  # the moves that were made before he took over

    @property
    def match(self) -> Match | None:
        """The match as it stood before this deal; None for a single position that was played on from a review."""
        return _match_before(self.deal, self.seat)

    @property
    def is_users_turn(self) -> bool:
        return self.phase is Phase.PLAYING and self.deal.turn == self.seat

    @property
    def goes_on_by_itself(self) -> bool:
        """Whether the next step needs nothing from the user: it is a grade, or a simulated player's move."""
        return self.phase is Phase.JUDGING or (self.phase is Phase.PLAYING and self.deal.turn not in (self.seat, None))

    @property
    def before_users_choice(self) -> DealState | None:
        """The deal as it stood before the user's last real choice; None if he has none to take back."""
        faced = [state for state in self.deal.choices_faced() if state.turn == self.seat]
        is_his = faced and len(faced[-1].moves) >= self.first_step
        return faced[-1] if is_his and self.deal.turn is not None else None


def stored_match(store: Store, number: int) -> StoredMatch:
    """Reads a match and its latest deal from the store."""
    with store.reading():
        row, kept = store.one("SELECT * FROM matches WHERE id = ?", number), store.last_deal(number)
    assert kept.seat is not None
    return StoredMatch(
        number,
        store.decoded(picks_in, row["others"]) if row["others"] else all_of_level(row["level"]),
        bool(row["tutor"]),
        row["version"],
        Phase(row["phase"]),
        kept.id,
        kept.deal,
        kept.seat,
        kept.first_step,
    )


def new_deal(match: Match, rng: random.Random, last: DealState | None = None) -> tuple[DealState, int]:
    """Deals the cards that follow the `last` deal of a match, and returns the deal with the user's seat in it."""
    hands = hands_after(last, rng) if last and match.rules.dealing != SHUFFLED else shuffled_pack(rng)
    return dealt(hands, match.rules, match.standing), match.seat_of(0)


def begin(store: Store, deal: DealState, seat: int, others: Sequence[Pick], tutor: bool) -> int:
    """Stores a new match that starts from this deal, and returns its id."""
    opponents = ", ".join(dict.fromkeys(pick.title for pick in others[::2]))
    with store.transaction():
        number = store.insert("collections", kind="match" if deal.standing.manches else "position", title=opponents)
        store.insert("matches", id=number, level=opponents, others=picks_text(others), tutor=tutor, phase=Phase.PLAYING)
        store.add_deal(number, RecordedDeal(deal), seat, first_step=len(deal.moves))
    return number


def _store_change(store: Store, changed: StoredMatch) -> bool:
    """Stores a changed match and returns True, unless another request has changed it since it was read."""
    with store.transaction():
        if store.one("SELECT version FROM matches WHERE id = ?", changed.id)[0] != changed.version:
            return False
        update = "UPDATE matches SET version = version + 1, tutor = ?, phase = ? WHERE id = ?"
        store.all(update, changed.tutor, changed.phase, changed.id)
        store.update_deal(changed.deal_id, changed.deal)
        return True


def users_move(store: Store, now: StoredMatch, text: str) -> None:
    """Makes the user's call or plays his card, if it is his turn."""
    if now.is_users_turn:
        phase = Phase.JUDGING if now.deal.has_choice else Phase.PLAYING
        _store_change(store, replace(now, deal=now.deal.then(checked_move(now.deal, text)), phase=phase))


def _simulated_move(now: StoredMatch) -> str:
    """The call or card of the simulated player on turn."""
    # Seeded by the position, so that after a take-back the same move meets the same reply.
    rng = random.Random(f"{now.deal_id} {now.deal.moves}")
    question, players = now.deal.question(), seating_around(now.seat, now.others)
    return simulated_move(question, players[question.seat], rng, players)


def _judge(store: Store, grader: Grader, now: StoredMatch) -> None:
    """Grades the user's last move, and calls the tutor if it was a real mistake."""
    graded = grader.last_move(now.deal_id, now.deal)
    phase = Phase.TUTORING if is_real_mistake(graded) and now.tutor else Phase.PLAYING
    with store.transaction():
        if _store_change(store, replace(now, phase=phase)):
            store.all("UPDATE grades SET tried = 1 WHERE deal = ? AND line = ?", now.deal_id, line_of(now.deal.moves))
            keep_as_problem(store, now.deal, graded, grader.judges.today(now.deal.rules))


def note_hint(store: Store, now: StoredMatch) -> None:
    """Stores that the user asked for a hint in the match's present position."""
    store.all("INSERT OR IGNORE INTO hints VALUES (?, ?)", now.deal_id, line_of(now.deal.moves))


def go_on(store: Store, grader: Grader, now: StoredMatch) -> None:
    """Takes one step that needs nothing from the user: a grade, or a simulated player's move."""
    if now.phase is Phase.JUDGING:
        _judge(store, grader, now)
    elif now.goes_on_by_itself:
        _store_change(store, replace(now, deal=now.deal.then(_simulated_move(now))))


def keep_the_move(store: Store, now: StoredMatch) -> None:
    """Lets the move stand at which the tutor has stopped the user, so that play goes on."""
    if now.phase is Phase.TUTORING:
        _store_change(store, replace(now, phase=Phase.PLAYING))


def take_back(store: Store, now: StoredMatch) -> None:
    """Goes back to just before the user's last real choice, if he has one to take back."""
    if before := now.before_users_choice:
        _store_change(store, replace(now, deal=before, phase=Phase.PLAYING))


def switch_tutor(store: Store, now: StoredMatch) -> None:
    _store_change(store, replace(now, tutor=not now.tutor))


def deal_again(store: Store, now: StoredMatch, rng: random.Random) -> None:
    """Starts the next deal, if this one is over and the match is not."""
    if now.deal.turn is None and now.match and (match := now.match.after(now.deal)).winner is None:
        deal, seat = new_deal(match, rng, now.deal)
        with store.transaction():
            if _store_change(store, now):
                store.add_deal(now.id, RecordedDeal(deal), seat)
