"""Grading choices and whole deals. A cost is worked out from a `Question`, which holds only what its seat could see."""

import contextlib
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from functools import partial

from manille.coach.coaching import kept_for_a_lesson, lesson_against, second_look
from manille.coach.lesson import Lesson
from manille.deals.table import RecordedDeal
from manille.engine.runner import in_order, keep_results
from manille.engine.stats.estimate import Estimate
from manille.game.deal import DealState
from manille.game.players import DEFAULT_SEATING, Seating
from manille.game.question import Question
from manille.models.fitted import fit_beforehand
from manille.reviews.assumed import AssumedPlayers
from manille.reviews.grades import GradedChoice, GradedDeal, GradedRows, KeptLayouts
from manille.reviews.par import par_of
from manille.search.costs import CostSearch
from manille.search.findings import Cost
from manille.search.settings import Settings
from manille.search.simulation import simulation
from manille.search.solution import lost_in_hindsight
from manille.storage.sheets import RowLabel
from manille.text.language import say

# The layouts of mistakes are kept for an evening of deals, which takes some 25 MB. Later lessons draw theirs again.
_DEALS_WITH_LAYOUTS = 60


def _versions(deal: DealState, before: DealState) -> Iterator[tuple[Question | None, str]]:
    """The question and the move at this point of the deal, and then of each other deal that its record fits.

    A version in which the player had no choice to make has no question.
    """
    step = len(before.moves)
    yield before.question(), deal.moves[step]
    for other in deal.recollection.others if deal.recollection else ():
        state = replace(other, standing=deal.standing).at(step)
        yield state.question() if state.has_choice and state.turn == before.turn else None, other.moves[step]
    for auction in deal.other_auctions:
        if (same_step := deal.step_under(auction, step)) is not None:
            yield from _versions(other := deal.under(auction), other.at(same_step))


def grade_move(deal: DealState, settings: Settings, before: DealState) -> GradedChoice:
    """Grade the deal's next move from the position `before`. A half-remembered deal gets the benefit of the doubt."""
    graded = None
    for question, move in _versions(deal, before):
        cost, layouts = Cost(str(move), Estimate(0.0, 0.0), 0), None
        if question and len(set(question.lowest_equals.values())) != 1:
            cost = CostSearch(layouts := simulation(question, settings), move).cost()
        if graded:
            graded = graded._replace(cost=replace(graded.cost, points=min(graded.cost.points, cost.points)))
        else:
            assert question is not None
            graded = GradedChoice.of(question, move, cost)
            if layouts and graded.is_card and graded.is_wrong:
                graded = graded._replace(layouts=KeptLayouts(kept_for_a_lesson(layouts)))
        if not graded.is_wrong:
            break
    assert graded is not None
    return graded


def also_at_default_table(deal: DealState, settings: Settings, graded: GradedChoice) -> GradedChoice:
    """Add to a move that was graded among the players of the `settings` what it costs at the default table."""
    if settings.players == DEFAULT_SEATING:
        return graded._replace(at_default_table=graded.cost)
    usual = grade_move(deal, replace(settings, players=DEFAULT_SEATING), deal.at(graded.step))
    return graded._replace(at_default_table=usual.cost)


def lesson_for(deal: DealState, graded: GradedChoice, settings: Settings, assumed: Seating | None = None) -> Lesson:
    """Why a choice was wrong. Its cost is left out, since every screen gives that with the grade."""
    settings = replace(settings, players=assumed or settings.players)
    look = graded.layouts.simulation if graded.layouts else second_look(deal.at(graded.step).question(), settings)
    return lesson_against(look, graded.cost.best, graded.choice, with_cost=False)


def _with_hindsight(deal: DealState, choices: Iterable[GradedChoice]) -> Iterator[GradedChoice]:
    lost = lost_in_hindsight(deal) if deal.played else []
    for graded in choices:
        yield graded._replace(hindsight=lost[graded.step - len(deal.auction.calls)]) if graded.is_card else graded


def graded_deal(number: int, record: RecordedDeal, choices: Iterable[GradedChoice], seed: int) -> GradedDeal:
    """A deal with its graded choices, and with what takes all four hands: hindsight and par."""
    if not all((deal := record.deal).hands):
        return GradedDeal(number, record, tuple(choices), None)
    return GradedDeal(number, record, tuple(_with_hindsight(deal, choices)), par_of(deal, seed))


def grade_deal(
    numbered: tuple[int, RecordedDeal], settings: Settings, assumed: AssumedPlayers | None = None
) -> GradedDeal:
    """Grade each real choice of one deal. If players were named, that is among them and at the default table too."""
    number, record = numbered
    players = assumed.at(record) if assumed else None
    among = replace(settings, players=players or settings.players, threads=1)
    with in_order(partial(grade_move, record.deal, among), record.deal.choices_faced(), settings.threads) as results:
        choices = list(results)
    if players:
        with in_order(partial(also_at_default_table, record.deal, among), choices, settings.threads) as results:
            choices = list(results)
    return replace(graded_deal(number, record, choices, settings.seed), assumed=players)


def grade_deals(
    rows: Mapping[RowLabel, RecordedDeal | str], settings: Settings, assumed: AssumedPlayers | None = None
) -> tuple[GradedDeal, ...]:
    """Grade the deals of all sound rows, on all threads. After an interrupt, it returns those that were finished."""
    records = [(number, row) for number, row in enumerate(rows.values(), 1) if isinstance(row, RecordedDeal)]
    fit_beforehand((record.deal for _, record in records), settings.threads)
    for_each = replace(settings, threads=max(settings.threads // max(len(records), 1), 1))
    grade = partial(grade_deal, settings=for_each, assumed=assumed)

    def keep(deal: GradedDeal) -> None:
        if len(graded) >= _DEALS_WITH_LAYOUTS:
            deal = replace(deal, decisions=tuple(each._replace(layouts=None) for each in deal.decisions))
        graded.append(deal)

    graded: list[GradedDeal] = []
    keep_results(say("Reviewing deals"), grade, records, settings.threads, keep)
    return tuple(graded)


def with_lessons(grading: GradedRows) -> GradedRows:
    """With a lesson for each wrong choice that lacks one. An interrupt costs those not yet found, and nothing else."""
    wanted = [(deal, decision) for deal, decision in grading.mistakes if not decision.lesson]
    lessons: list[Lesson] = []

    def explain(mistake: tuple[GradedDeal, GradedChoice]) -> Lesson:
        return lesson_for(mistake[0].deal, mistake[1], grading.settings, mistake[0].assumed)

    with contextlib.suppress(KeyboardInterrupt):
        keep_results(say("Finding the reasons"), explain, wanted, grading.settings.threads, lessons.append)
    found = {(deal.number, each.step): lesson for (deal, each), lesson in zip(wanted, lessons, strict=False)}

    def explained(deal: GradedDeal) -> GradedDeal:
        decisions = (each.explained(found.get((deal.number, each.step), each.lesson)) for each in deal.decisions)
        return replace(deal, decisions=tuple(decisions))

    return replace(grading, deals=tuple(map(explained, grading.deals)))
