"""Grading whole deals. A cost is worked out from a `Question`, which holds only what its seat could see then."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np

from manille.advice.displays.reasons import sentences
from manille.advice.insight import Cost
from manille.advice.running import models_for, simulation
from manille.advice.second_look import reasons_between
from manille.advice.settings import Settings
from manille.advice.study.costs import cost_of
from manille.advice.study.replies import ContractValues
from manille.advice.study.solution import points_after_each_move
from manille.deals.table import RecordedDeal
from manille.engine.dealing import Purpose, random_bits, stream
from manille.engine.estimate import Estimate
from manille.engine.runner import in_order
from manille.engine.scoring import score_table
from manille.engine.styles import states_of
from manille.engine.tally import mean_of
from manille.engine.watch import task
from manille.game.auction import Auction, opening
from manille.game.cards import side_sign
from manille.game.deal import DealState
from manille.game.question import Question
from manille.kernels.arrays import Array
from manille.reviews.grades import Decision, GradedDeal
from manille.text.language import say

# Plays of the same four hands, which differ in how the players break ties.
_PLAYS_FOR_PAR = 64


def grade_decision(question: Question, choice: str, settings: Settings) -> Cost:
    return cost_of(simulation(question, replace(settings, threads=1)), choice)


def reasons_against(deal: DealState, decision: Decision, settings: Settings) -> list[str]:
    """Why a choice was a mistake, in words."""
    question, cost = deal.at(decision.step).question(), decision.cost
    return sentences(reasons_between(question, settings, cost.best, decision.choice, bool(cost.point_worth)), question)


def reasons_against_each(
    mistakes: Sequence[tuple[GradedDeal, Decision]], settings: Settings
) -> Iterator[tuple[tuple[GradedDeal, Decision], list[str]]]:
    with (
        task(say("Finding the reasons")) as report,
        in_order(
            lambda mistake: reasons_against(mistake[0].deal, mistake[1], settings), mistakes, settings.threads
        ) as found,
    ):
        for done, explained in enumerate(zip(mistakes, found, strict=True), 1):
            yield explained
            report(done / len(mistakes))


def par_of(deal: DealState, seed: int) -> Estimate:
    """`club` plays each contract, and the fitted bidders weigh them."""
    models, tie_breaks = models_for(deal.rules), random_bits(stream(seed, Purpose.CARD), _PLAYS_FOR_PAR)
    bidder = models.styles(at_a_score=deal.standing.score is not None).bidder(None, states_of(deal.standing))
    hands = np.array(deal.hands, np.uint32)[:, None]
    scores = score_table(deal.rules) * (1 + deal.standing.carried)
    contracts = ContractValues(deal.rules, models.club(), hands.repeat(_PLAYS_FOR_PAR, axis=1), tie_breaks, scores)

    def worth(auction: Auction) -> Array:
        if not auction.choices:
            return contracts.at_end(auction)
        chances = bidder.chances(hands[auction.seat], auction)
        return np.sum(chances * [worth(auction.then(call)) for call in auction.choices], axis=0)  # type: ignore[no-any-return]

    return mean_of(worth(opening(deal.rules)))


def _with_hindsight(deal: DealState, decisions: Iterable[Decision]) -> Iterator[Decision]:
    points = points_after_each_move(deal) if deal.played else []
    for decision in decisions:
        if decision.is_card:
            before = decision.step - len(deal.auction.calls)
            decision = decision._replace(hindsight=side_sign(decision.seat) * (points[before] - points[before + 1]))
        yield decision


def grade_deal(number: int, record: RecordedDeal, settings: Settings, threads: int = 1) -> GradedDeal:
    deal = record.deal
    faced = [
        (step, state.question(), move)
        for step, (state, move) in enumerate(deal.steps())
        if state.hands[state.turn or 0] and len(state.choices) > 1
    ]

    def grade(piece: tuple[int, Question, str]) -> Decision:
        step, question, choice = piece
        return Decision(step, question.seat, choice, grade_decision(question, choice, settings))

    with in_order(grade, faced, threads) as results:
        decisions = tuple(results)
    if not all(deal.hands):
        return GradedDeal(number, record, decisions, None)
    return GradedDeal(number, record, tuple(_with_hindsight(deal, decisions)), par_of(deal, settings.seed))


def grade_deals(rows: Mapping[int, RecordedDeal | str], settings: Settings) -> tuple[GradedDeal, ...]:
    """After an interrupt, those that were finished."""
    records = [(number, row) for number, row in enumerate(rows.values(), 1) if isinstance(row, RecordedDeal)]
    # Any fit is done beforehand, on all threads.
    for rules, at_a_score in {(record.deal.rules, record.deal.standing.score is not None) for _, record in records}:
        models_for(rules, settings.threads).styles(at_a_score)
    graded: list[GradedDeal] = []
    threads_a_deal = max(settings.threads // max(len(records), 1), 1)
    try:
        with (
            task(say("Reviewing deals")) as report,
            in_order(lambda piece: grade_deal(*piece, settings, threads_a_deal), records, settings.threads) as results,
        ):
            for deal in results:
                graded.append(deal)
                report(len(graded) / len(records))
    except KeyboardInterrupt:
        if not graded:
            raise
    return tuple(graded)
