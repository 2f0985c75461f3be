"""Grading choices and whole deals. A cost is worked out from a `Question`, which holds only what its seat could see."""

import contextlib
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace

from manille.coach.coaching import kept_for_a_lesson, lesson_against
from manille.coach.lesson import Lesson
from manille.deals.table import RecordedDeal
from manille.engine.runner import in_order, keep_results
from manille.engine.stats.estimate import Estimate
from manille.game.deal import DealState
from manille.game.players import DEFAULT_SEATING, Seating
from manille.game.question import Question
from manille.reviews.assumed import AssumedPlayers
from manille.reviews.grades import GradedChoice, GradedDeal, GradedRows, KeptLayouts
from manille.reviews.par import par_of
from manille.search.costs import CostSearch
from manille.search.findings import Cost
from manille.search.running import fit_beforehand, simulation
from manille.search.settings import Settings
from manille.search.solution import lost_in_hindsight
from manille.storage.sheets import RowLabel
from manille.text.language import say

# The layouts of mistakes are kept for an evening of deals, which takes some 25 MB. Later lessons draw theirs again.
_DEALS_WITH_LAYOUTS = 60


def search_cost(question: Question, choice: str | None, settings: Settings) -> CostSearch:
    """Every grade comes from here, so a choice costs the same in a deal, in a table of calls and at the table."""
    return CostSearch(simulation(question, settings if settings.threads == 1 else replace(settings, threads=1)), choice)


def grade_choice(question: Question, choice: str, settings: Settings) -> GradedChoice:
    if question.history and len(set(question.lowest_equals.values())) == 1:
        return GradedChoice.of(question, choice, Cost(str(choice), Estimate(0.0, 0.0), 0))
    graded = GradedChoice.of(question, choice, (search := search_cost(question, choice, settings)).cost)
    if question.history and graded.is_wrong:
        return graded._replace(layouts=KeptLayouts(kept_for_a_lesson(search.simulation)))
    return graded


def grade_move(deal: DealState, before: DealState, settings: Settings) -> GradedChoice:
    """The deal's next move from the position `before`. Of a half-remembered deal, it gets the benefit of the doubt."""
    graded = grade_choice(before.question(), deal.moves[step := len(before.moves)], settings)
    for other in deal.recollection.others if deal.recollection else ():
        if not graded.is_wrong:
            break
        state, cost = replace(other, standing=deal.standing).at(step), Estimate(0.0, 0.0)
        if state.has_choice and state.turn == before.turn:
            cost = grade_choice(state.question(), other.moves[step], settings).cost.points
        graded = graded._replace(cost=replace(graded.cost, points=min(graded.cost.points, cost)))
    return graded


def grade_among(assumed: Seating | None, deal: DealState, before: DealState, settings: Settings) -> GradedChoice:
    """If players were named, the move is graded among them, and at the default table too."""
    if assumed is None:
        return grade_move(deal, before, settings)
    graded = grade_move(deal, before, replace(settings, players=assumed))
    usual = (
        graded if assumed == DEFAULT_SEATING else grade_move(deal, before, replace(settings, players=DEFAULT_SEATING))
    )
    return graded._replace(at_default_table=usual.cost)


def lesson_for(deal: DealState, graded: GradedChoice, settings: Settings, assumed: Seating | None = None) -> Lesson:
    """Why a choice was wrong. Its cost is left out, since every screen gives that with the grade."""
    settings = replace(settings, players=assumed or settings.players)
    question, kept = deal.at(graded.step).question(), graded.layouts.simulation if graded.layouts else None
    return lesson_against(question, settings, graded.cost.best, graded.choice, with_cost=False, kept=kept)


def _with_hindsight(deal: DealState, choices: Iterable[GradedChoice]) -> Iterator[GradedChoice]:
    lost = lost_in_hindsight(deal) if deal.played else []
    for graded in choices:
        yield graded._replace(hindsight=lost[graded.step - len(deal.auction.calls)]) if graded.is_card else graded


def graded_deal(number: int, record: RecordedDeal, choices: Iterable[GradedChoice], seed: int) -> GradedDeal:
    """Adds what takes all four hands: hindsight and par."""
    if not all((deal := record.deal).hands):
        return GradedDeal(number, record, tuple(choices), None)
    return GradedDeal(number, record, tuple(_with_hindsight(deal, choices)), par_of(deal, seed))


def grade_deal(
    number: int, record: RecordedDeal, settings: Settings, threads: int = 1, assumed: Seating | None = None
) -> GradedDeal:
    faced = record.deal.choices_faced()
    with in_order(lambda before: grade_among(assumed, record.deal, before, settings), faced, threads) as results:
        return replace(graded_deal(number, record, tuple(results), settings.seed), assumed=assumed)


def grade_deals(
    rows: Mapping[RowLabel, RecordedDeal | str], settings: Settings, assumed: AssumedPlayers | None = None
) -> tuple[GradedDeal, ...]:
    """After an interrupt, those that were finished."""
    records = [(number, row) for number, row in enumerate(rows.values(), 1) if isinstance(row, RecordedDeal)]
    fit_beforehand((record.deal for _, record in records), settings.threads)
    threads_a_deal = max(settings.threads // max(len(records), 1), 1)
    for_each = replace(settings, threads=1)

    def grade(piece: tuple[int, RecordedDeal]) -> GradedDeal:
        return grade_deal(*piece, for_each, threads_a_deal, assumed.at(piece[1]) if assumed else None)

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
