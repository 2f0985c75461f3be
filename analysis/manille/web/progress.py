"""The user's own choices in each deal, and what each kind of decision and each theme has cost him over all of them."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from manille.coach.themes import OTHER
from manille.engine.stats.estimate import Estimate
from manille.reviews.grades import FEW_DEALS, GradedChoice, points_a_deal, to_work_on, total_cost, weaknesses_of
from manille.web.collections import own_seat
from manille.web.grades import Grader, choice_in, grade_rows, hinted_steps, is_taken_back, line_of
from manille.web.problems import keep_as_problem
from manille.web.store import Store, StoredDeal

_MISTAKES_FOR_A_TREND = 4
_PRACTICE = "SELECT theme, total(correct), count(*) FROM attempts JOIN problems ON problem = problems.id GROUP BY theme"


class OwnPlay(NamedTuple):
    """The graded choices of one seat in a stored deal, from where the user took over."""

    stood: list[GradedChoice]  # made without a hint
    hinted: list[GradedChoice]  # these stood too
    taken_back: list[GradedChoice]
    kinds: dict[int, str]  # the kind of each decision that stood, by its step

    @property
    def mistakes(self) -> list[GradedChoice]:
        """His wrong choices, costliest first, including those that he took back."""
        wrong = [each for each in (*self.stood, *self.hinted, *self.taken_back) if each.is_wrong]
        return sorted(wrong, key=lambda each: -each.cost.points.value)

    @property
    def is_mostly_hinted(self) -> bool:
        return len(self.hinted) > len(self.stood)


def own_play(store: Store, kept: StoredDeal, seat: int) -> OwnPlay:
    """One seat's graded choices in a deal, sorted into those that stood, were hinted, and were taken back."""
    play, hinted = OwnPlay([], [], [], {}), hinted_steps(store, kept)
    for line, row in grade_rows(store, kept.id).items():
        if row["seat"] != seat or (graded := choice_in(store, row)).step < kept.first_step:
            continue
        if is_taken_back(row, kept.deal):
            play.taken_back.append(graded)
        elif line == line_of(kept.deal.moves[: graded.step + 1]):
            (play.hinted if graded.step in hinted else play.stood).append(graded)
            play.kinds[graded.step] = row["kind"]
    return play


class OwnDeal(NamedTuple):
    """One deal of a match or an upload in which the user's seat is known, with his graded choices in it."""

    kept: StoredDeal
    play: OwnPlay
    lost: dict[str, float]  # by each kind of decision that he faced without a hint
    is_graded: bool
    is_current: bool | None  # whether all this is from today's judge; None if only a fit could tell

    @property
    def needs_grading(self) -> bool:
        return not (self.is_graded and self.is_current)


def _seats_held(store: Store, condition: str) -> Iterator[tuple[StoredDeal, int]]:
    """Each deal in which the user's seat and hand are known, with that seat. The SQL `condition` picks collections."""
    for collection in store.all(f"SELECT * FROM collections WHERE {condition} ORDER BY id"):
        for kept in store.open_deals(collection["id"]):
            if (seat := own_seat(collection, kept)) is not None and kept.deal.hands[seat]:
                yield kept, seat


def _own_deal(store: Store, grader: Grader, kept: StoredDeal, seat: int, *, is_reviewed: bool) -> OwnDeal:
    """The user's choices in one deal, and the points that each kind of decision cost him."""
    play, is_current, lost = own_play(store, kept, seat), grader.is_current(kept), dict[str, float]()
    # What format 1 recorded stays as the user saw it, until today's judge has graded the whole deal.
    query = "SELECT step, kind, points FROM costs WHERE deal = ?"
    old = [] if is_reviewed and is_current else store.all(query, kept.id)
    if old and is_current:
        play, is_current = OwnPlay([], [], [], {}), False
    costs = {each.step: (play.kinds[each.step], each.cost.points.value) for each in play.stood}
    for kind, points in (costs | {step: (kind, points) for step, kind, points in old}).values():
        lost[kind] = lost.get(kind, 0) + points
    # At the table each of his choices is graded as he makes it.
    return OwnDeal(kept, play, lost, is_reviewed or (kept.seat is not None and not old), is_current)


def own_deals(store: Store, grader: Grader) -> list[OwnDeal]:
    """The deals of the user's matches, and of the uploads in which he said who he was, oldest first."""
    with store.reading():
        held, reviewed = _seats_held(store, "kind = 'match' OR me IS NOT NULL"), store.reviewed_deals()
        return [_own_deal(store, grader, kept, seat, is_reviewed=kept.id in reviewed) for kept, seat in held]


def comparable(deals: Sequence[OwnDeal]) -> list[OwnDeal]:
    """The deals whose grades may be added up: today's judge's or, until he has graded one, the earlier judges'."""
    current = [deal for deal in deals if deal.is_current]
    if any(deal.is_graded and deal.lost for deal in current) or all(deal.is_current is not False for deal in deals):
        return current
    # A deal without any grade is no judge's.
    return [deal for deal in deals if deal.is_current is False or (deal.is_current and not any(deal.play))]


def counted(deals: Sequence[OwnDeal]) -> list[OwnDeal]:
    """The deals that count for his rates: those that are finished and graded, and that he played mostly unaided."""
    return [
        deal
        for deal in deals
        if deal.kept.deal.turn is None and (deal.is_graded or deal.lost) and not deal.play.is_mostly_hinted
    ]


class ThemeRecord(NamedTuple):
    """What one theme has cost the user in all, whether that is changing, and how he does on its problems."""

    theme: str
    times: int
    cost: Estimate
    trend: int | None  # -1 if he now loses clearly less, 1 if clearly more, 0 if neither; None with too few deals
    solved: int
    tried: int


def _trend(deals: Sequence[Sequence[GradedChoice]]) -> int | None:
    """Whether he loses less (-1), more (1) or as much (0) in the later half of his deals; None if they are too few."""
    half = len(deals) // 2
    earlier, later = points_a_deal(deals[:half]), points_a_deal(deals[half:])
    if half < FEW_DEALS or not (earlier and later):
        return None
    change = later.value - earlier.value
    return 0 if abs(change) <= math.hypot(earlier.error, later.error) else int(math.copysign(1, change))


def theme_records(store: Store, deals: Sequence[OwnDeal]) -> list[ThemeRecord]:
    """A record for each theme, the costliest first. Themes that he has only practised come last."""
    mistakes = [deal.play.mistakes for deal in deals if deal.is_graded]
    practice = {theme: (int(solved), tried) for theme, solved, tried in store.all(_PRACTICE)}
    records = []
    for theme in dict.fromkeys([*(weakness.theme for weakness in to_work_on(weaknesses_of("", mistakes))), *practice]):
        made = [[each for each in deal if each.lesson and each.lesson.theme == theme] for deal in mistakes]
        if theme not in (None, OTHER):
            every = [each for deal in made for each in deal]
            trend = _trend(made) if len(every) >= _MISTAKES_FOR_A_TREND else None
            records.append(ThemeRecord(theme, len(every), total_cost(every), trend, *practice.get(theme, (0, 0))))
    return records


def keep_uploaded_mistakes(store: Store) -> None:
    """Makes problems of his mistakes in deals that were graded away from the table."""
    for kept, seat in _seats_held(store, "me IS NOT NULL"):
        with store.reading():
            mistakes, rows = own_play(store, kept, seat).mistakes, grade_rows(store, kept.id)
        for mistake in mistakes:
            judge = rows[line_of(kept.deal.moves[: mistake.step + 1])]["judge"]
            keep_as_problem(store, kept.deal, mistake, judge)
