"""Grading choices and whole deals. A cost is worked out from a `Question`, which holds only what its seat could see."""

import contextlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial

from manille.coach.coaching import kept_for_a_lesson, lesson_against, second_look
from manille.coach.lesson import Lesson
from manille.deals.table import RecordedDeal
from manille.engine.beliefs.belief import are_calls_strange
from manille.engine.runner import in_order, keep_results
from manille.engine.stats.estimate import Estimate
from manille.game.auction import legal_part
from manille.game.deal import DealState
from manille.game.players import DEFAULT_SEATING, Seating
from manille.models.fitted import Models, fit_beforehand
from manille.notation.seating import PlayersLike
from manille.reviews.assumed import AssumedPlayers, read_assumed
from manille.reviews.doubt import kindest_grade, versions_of
from manille.reviews.grades import GradedChoice, GradedDeal, GradedRows
from manille.reviews.par import par_of
from manille.reviews.sources import DealsToReview, tell_of_problems
from manille.search.costs import checked_cost
from manille.search.findings import Cost
from manille.search.settings import Settings
from manille.search.solution import lost_in_hindsight
from manille.text.language import say

# The layouts of mistakes are kept for an evening of deals, which takes some 25 MB. Later lessons draw theirs again.
_DEALS_WITH_LAYOUTS = 60


def grade_move(deal: DealState, settings: Settings, before: DealState) -> GradedChoice:
    """Grade the deal's next move from the position `before`. A record with gaps gets the benefit of the doubt."""
    grades = {}
    for version in versions_of(deal, before):
        question, move = version
        are_all_equal = len(set(question.lowest_equals.values())) == 1
        cost, layouts = (
            (Cost(str(move), Estimate(0.0, 0.0), 0), None) if are_all_equal else checked_cost(question, settings, move)
        )
        graded = grades[version] = GradedChoice.of(question, move, cost)
        if not graded.is_wrong:
            break
    if deal.has_gaps:
        return kindest_grade(deal, grades, settings)
    if layouts and graded.is_card and graded.is_wrong:
        return graded._replace(layouts=kept_for_a_lesson(layouts))
    return graded


def also_at_default_table(deal: DealState, settings: Settings, graded: GradedChoice) -> GradedChoice:
    """Add to a move that was graded among the players of the `settings` what it costs at the default table."""
    if settings.players == DEFAULT_SEATING:
        return graded._replace(at_default_table=graded.cost)
    usual = grade_move(deal, replace(settings, players=DEFAULT_SEATING), deal.at(graded.step))
    return graded._replace(at_default_table=usual.cost)


def lesson_for(deal: DealState, graded: GradedChoice, settings: Settings, assumed: Seating | None = None) -> Lesson:
    """Find why a choice was wrong. The lesson leaves out its cost, since every screen gives that with the grade."""
    settings = replace(settings, players=assumed or settings.players)
    look = graded.layouts or second_look(deal.at(graded.step).question(), settings)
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
    return graded_deal(number, record, choices, settings, players)


def grade_deals(source: DealsToReview, settings: Settings, players: PlayersLike = None) -> GradedRows:
    """Grade the deals of all sound rows, on all threads. After an interrupt, it returns those that were finished."""
    tell_of_problems(source)
    assumed = read_assumed(players, settings.players.south, source.rows.values())
    records = [(number, row) for number, row in enumerate(source.rows.values(), 1) if isinstance(row, RecordedDeal)]
    fit_beforehand((record.deal for _, record in records), settings.threads)
    for_each = replace(settings, threads=max(settings.threads // max(len(records), 1), 1))
    grade = partial(grade_deal, settings=for_each, assumed=assumed)

    def keep(deal: GradedDeal) -> None:
        if len(graded) >= _DEALS_WITH_LAYOUTS:
            deal = replace(deal, decisions=tuple(each._replace(layouts=None) for each in deal.decisions))
        graded.append(deal)

    graded: list[GradedDeal] = []
    keep_results(say("Reviewing deals"), grade, records, settings.threads, keep)
    return GradedRows(tuple(graded), source.rows, settings, source.columns_used)


def with_lessons(grading: GradedRows) -> GradedRows:
    """Add a lesson to each wrong choice that lacks one. An interrupt costs those not yet found, and nothing else."""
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
