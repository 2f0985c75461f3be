"""Grading choices and whole deals. A cost is worked out from a `Question`, which holds only what its seat could see."""

import contextlib
import itertools
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

from manille.coach.coaching import lesson_against, second_look
from manille.coach.lesson import Lesson
from manille.deals.table import RecordedDeal
from manille.engine.beliefs.belief import are_calls_strange
from manille.engine.processes import in_processes
from manille.engine.runner import Workers, in_groups, in_order, keep_results
from manille.engine.stats.estimate import Estimate
from manille.game.auction import legal_part
from manille.game.deal import DealState
from manille.game.players import DEFAULT_SEATING, Seating
from manille.models.fitted import Models, fit_beforehand
from manille.notation.seating import PlayersLike
from manille.reviews.assumed import AssumedPlayers, read_assumed
from manille.reviews.doubt import Version, kindest_grade, versions_of
from manille.reviews.grades import GradedChoice, GradedDeal, GradedRows
from manille.reviews.par import par_of
from manille.reviews.sources import DealsToReview, tell_of_problems
from manille.search.costs import MadeChoice, checked_costs
from manille.search.findings import Cost
from manille.search.settings import Settings
from manille.search.solution import lost_in_hindsight
from manille.text.language import say

# The calls of up to so many deals are graded together.
_MOST_DEALS_A_GROUP = 8
# Less work than this is done before further processes have paid for their start.
_DEALS_FOR_PROCESSES, _LESSONS_FOR_PROCESSES = 100, 1000


class _Move(NamedTuple):
    """A move to grade: its deal, the table that it is graded at, and the position before it."""

    deal: DealState
    settings: Settings
    before: DealState


def _graded(made: Sequence[MadeChoice]) -> Iterator[GradedChoice]:
    """Grade some choices together. A card whose rivals are all its equals takes no search."""
    matters = [len(set(each.question.lowest_equals.values())) != 1 for each in made]
    costs = iter(checked_costs(list(itertools.compress(made, matters))))
    for (question, _, choice), is_searched in zip(made, matters, strict=True):
        cost, is_checked = next(costs) if is_searched else (Cost(str(choice), Estimate(0.0, 0.0), 0), False)
        yield GradedChoice.of(question, choice, cost)._replace(is_checked=is_checked)


def _grade_together(moves: Sequence[_Move]) -> list[GradedChoice]:
    """Grade each move. In a record with gaps, its versions are tried in turn until one of them clears it."""
    versions = [versions_of(deal, before) for deal, _, before in moves]
    grades: list[dict[Version, GradedChoice]] = [{} for _ in moves]
    in_doubt: Iterable[int] = range(len(moves))
    while tried := {number: version for number in in_doubt if (version := next(versions[number], None))}:
        made = [MadeChoice(question, moves[number].settings, move) for number, (question, move) in tried.items()]
        for (number, version), graded in zip(tried.items(), _graded(made), strict=True):
            grades[number][version] = graded
        in_doubt = [number for number, version in tried.items() if grades[number][version].is_wrong]
    return [
        kindest_grade(deal, own, settings) if deal.has_gaps else own.popitem()[1]
        for (deal, settings, _), own in zip(moves, grades, strict=True)
    ]


def grade_move(deal: DealState, settings: Settings, before: DealState) -> GradedChoice:
    """Grade the deal's next move from the position `before`."""
    return _grade_together([_Move(deal, settings, before)])[0]


def _grade_moves(moves: Sequence[_Move], threads: int) -> list[GradedChoice]:
    """Grade the moves of some deals in batches: all the calls in one, and each hand's cards in another."""
    batches: dict[Hashable, list[int]] = {}
    for number, (deal, _, before) in enumerate(moves):
        batches.setdefault((deal.hands, before.turn) if before.history else None, []).append(number)
    pieces = ([moves[number] for number in batch] for batch in batches.values())
    with in_order(_grade_together, pieces, threads) as results:
        grades = dict(zip(itertools.chain(*batches.values()), itertools.chain(*results), strict=True))
    return [grades[number] for number in range(len(moves))]


def also_at_default_table(deal: DealState, settings: Settings, graded: GradedChoice) -> GradedChoice:
    """Add to a move that was graded among the players of the `settings` what it costs at the default table."""
    if settings.players == DEFAULT_SEATING:
        return graded._replace(at_default_table=graded.cost)
    usual = grade_move(deal, replace(settings, players=DEFAULT_SEATING), deal.at(graded.step))
    return graded._replace(at_default_table=usual.cost)


def lesson_for(deal: DealState, graded: GradedChoice, settings: Settings, assumed: Seating | None = None) -> Lesson:
    """Find why a choice was wrong. The lesson leaves out its cost, since every screen gives that with the grade."""
    settings = replace(settings, players=assumed or settings.players)
    # With the same suspects, the layouts and the plan are those that gave the grade.
    look = second_look(deal.at(graded.step).question(), settings, suspects=[graded.choice] * graded.is_checked)
    return lesson_against(look, graded.cost.best, graded.choice, with_cost=False)


def with_calls_checked(graded: GradedDeal) -> GradedDeal:
    """Add whether a player chose after calls that the simulated players would hardly ever make against his hand."""
    if graded.has_strange_calls is not None:
        return graded
    deal, players = graded.deal, graded.assumed or DEFAULT_SEATING
    styles = Models(deal.rules).styles(deal.standing.score)
    heard_last = {each.seat: legal_part(deal.auction.calls[: each.step], deal.rules) for each in graded.decisions}
    is_strange = any(
        auction.calls and are_calls_strange(auction, seat, deal.hands[seat], deal.standing, players, styles)
        for seat, auction in heard_last.items()
    )
    return replace(graded, has_strange_calls=is_strange)


def _with_hindsight(deal: DealState, choices: Iterable[GradedChoice]) -> Iterator[GradedChoice]:
    """Add what each card lost with all hands open, where that is the same in every completion of the deal."""
    by_card = zip(*map(lost_in_hindsight, deal.completions), strict=True) if deal.played else ()
    lost = [first if set(others) <= {first} else None for first, *others in by_card]
    for graded in choices:
        yield graded._replace(hindsight=lost[graded.step - len(deal.auction.calls)]) if graded.is_card else graded


def graded_deal(
    number: int, record: RecordedDeal, choices: Sequence[GradedChoice], settings: Settings, assumed: Seating | None
) -> GradedDeal:
    """Put a deal's graded choices together with what takes all four hands: hindsight and par."""
    deal, par = record.deal, None
    if all(deal.hands):
        choices, par = list(_with_hindsight(deal, choices)), par_of(deal, settings.seed)
    return GradedDeal(number, record, tuple(choices), par, assumed)


def grade_group(
    records: Sequence[tuple[int, RecordedDeal]], settings: Settings, assumed: AssumedPlayers | None = None
) -> list[GradedDeal]:
    """Grade each real choice of some numbered deals: among any players who were named, and at the default table."""
    seatings = [assumed.at(record) if assumed else None for _, record in records]
    by_deal = []
    for (_, record), players in zip(records, seatings, strict=True):
        among = replace(settings, players=players or settings.players, threads=1)
        by_deal.append([_Move(record.deal, among, before) for before in record.deal.choices_faced()])
    grades, graded = iter(_grade_moves(list(itertools.chain(*by_deal)), settings.threads)), []
    for (number, record), players, moves in zip(records, seatings, by_deal, strict=True):
        choices = list(itertools.islice(grades, len(moves)))
        if players:
            usually = partial(also_at_default_table, record.deal, replace(settings, players=players, threads=1))
            with in_order(usually, choices, settings.threads) as results:
                choices = list(results)
        graded.append(graded_deal(number, record, choices, settings, players))
    return graded


def _workers(is_long: bool, tables: Iterable[Seating]) -> Workers[Any, Any]:
    """Processes for a long job, and else threads. Another process may not be able to run a user's own function."""
    return in_processes if is_long and not any(players.has_bidding_function for players in tables) else in_order


def grade_deals(source: DealsToReview, settings: Settings, players: PlayersLike = None) -> GradedRows:
    """Grade the deals of all sound rows, on all threads. After an interrupt, it returns those that were finished."""
    tell_of_problems(source)
    assumed = read_assumed(players, settings.players.south, source.rows.values())
    records = [(number, row) for number, row in enumerate(source.rows.values(), 1) if isinstance(row, RecordedDeal)]
    fit_beforehand((record.deal for _, record in records), settings.threads)
    for_each = replace(settings, threads=max(settings.threads // max(len(records), 1), 1))
    groups = in_groups(records, _MOST_DEALS_A_GROUP, settings.threads)
    grade, by_number = partial(grade_group, settings=for_each, assumed=assumed), dict(records)
    graded: list[GradedDeal] = []

    def keep(deals: list[GradedDeal]) -> None:
        # Another process sends copies of the records back.
        graded.extend(replace(deal, record=by_number[deal.number]) for deal in deals)

    tables = (assumed.at(record) if assumed else settings.players for _, record in records)
    workers = _workers(len(records) >= _DEALS_FOR_PROCESSES, tables)
    keep_results(say("Reviewing deals"), grade, groups, settings.threads, keep, workers, size=len)
    return GradedRows(tuple(graded), source.rows, settings, source.columns_used)


def _lesson_on_mistake(settings: Settings, mistake: tuple[GradedDeal, GradedChoice]) -> Lesson:
    graded_deal, choice = mistake
    return lesson_for(graded_deal.deal, choice, settings, graded_deal.assumed)


def with_lessons(grading: GradedRows) -> GradedRows:
    """Add a lesson to each wrong choice that lacks one. An interrupt costs those not yet found, and nothing else."""
    wanted = [(deal, decision) for deal, decision in grading.mistakes if not decision.lesson]
    lessons: list[Lesson] = []
    tables = (deal.assumed or grading.settings.players for deal, _ in wanted)
    workers = _workers(len(wanted) >= _LESSONS_FOR_PROCESSES, tables)
    explain, threads = partial(_lesson_on_mistake, grading.settings), grading.settings.threads
    with contextlib.suppress(KeyboardInterrupt):
        keep_results(say("Finding the reasons"), explain, wanted, threads, lessons.append, workers)
    found = {(deal.number, each.step): lesson for (deal, each), lesson in zip(wanted, lessons, strict=False)}

    def explained(deal: GradedDeal) -> GradedDeal:
        decisions = (each.explained(found.get((deal.number, each.step), each.lesson)) for each in deal.decisions)
        return replace(deal, decisions=tuple(decisions))

    return replace(grading, deals=tuple(map(explained, grading.deals)))
