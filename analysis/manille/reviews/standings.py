"""How an evening or a match went for its sides and its players: the running score, luck, and who played best."""

import collections
import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from manille.engine.stats.estimate import Appraisal, sum_of
from manille.game.cards import SEATS
from manille.game.standing import Pair, for_seat
from manille.reviews.grades import FEW_DEALS, GradedDeal, GradedRows, points_a_deal

# A side is its two players, or its two seats.
Side = frozenset[str]


def sides_of(deal: GradedDeal) -> tuple[Side, Side]:
    """The two sides of a deal: the declarers, and the defenders."""
    declarers, defenders = (frozenset(map(deal.player, range(first, len(SEATS), 2))) for first in (0, 1))
    return declarers, defenders


class SideTotals(NamedTuple):
    """One side's lead over its opponents in the finished deals, as `result = cards - errors + their_errors + luck`."""

    result: int
    cards: Appraisal  # par
    errors: Appraisal
    their_errors: Appraisal
    luck: Appraisal


def side_totals(grading: GradedRows) -> dict[Side, SideTotals]:
    """Add up each side's finished deals."""
    deals = collections.defaultdict(list)
    for deal in grading.deals:
        if deal.par and (luck := deal.luck):
            for number, (side, sign) in enumerate(zip(sides_of(deal), (1, -1), strict=True)):
                par, own_luck = deal.par.score.times(sign), luck.times(sign)
                result = sign * (deal.deal.result or 0)
                deals[side].append(SideTotals(result, par, deal.lost_by(number), deal.lost_by(1 - number), own_luck))
    return {
        side: SideTotals(sum(each.result for each in some), *map(sum_of, list(zip(*some, strict=True))[1:]))
        for side, some in deals.items()
    }


def first_side(grading: GradedRows, own: str | None) -> Side:
    """The side whose figures come first: the user's, or else the first deal's declarers."""
    sides = sides_of(grading.deals[0])
    return next((side for side in sides if own in side), sides[0])


def has_fixed_sides(deals: Sequence[GradedDeal]) -> bool:
    """Whether the same two sides played all these deals."""
    return len({frozenset(sides_of(deal)) for deal in deals}) == 1


def _is_one_match(deals: Sequence[GradedDeal]) -> bool:
    return has_fixed_sides(deals) and bool(deals[0].record.players)


class ScoreStep(NamedTuple):
    """One deal or trick: its number, and two sides' scores before and after it."""

    number: int
    before: Pair
    after: Pair


def score_steps(deals: Sequence[GradedDeal], first: Mapping[int, int]) -> list[ScoreStep]:
    """The score through the deals. `first` says by their numbers whether the declarers (0) or defenders come first.

    Between the same two named sides, a deal that gives the score before it is taken at its word, so that a new manche
    starts from nothing.
    """
    steps, score, is_one_match = [], (0, 0), _is_one_match(deals)
    for deal in deals:
        if is_one_match:
            score = deal.deal.standing.score_for(first[deal.number]) or score
        result = deal.deal.result or 0
        ours, theirs = for_seat((max(result, 0), max(-result, 0)), first[deal.number])
        steps.append(ScoreStep(deal.number, score, score := (score[0] + ours, score[1] + theirs)))
    return steps


def running_scores(grading: GradedRows, own: str | None = None) -> dict[int, Pair]:
    """The score after each finished deal, by its number, if the same two named sides played them all.

    The side of the user's `own` name comes first.
    """
    if not _is_one_match(deals := grading.deals):
        return {}
    first = first_side(grading, own)
    steps = score_steps(deals, {deal.number: sides_of(deal).index(first) for deal in deals})
    return {step.number: step.after for step, deal in zip(steps, deals, strict=True) if deal.deal.turn is None}


class BestPlayer(NamedTuple):
    """The player who lost least a deal by his choices, and whether the deals can tell him from the next."""

    name: str
    is_clear: bool


def best_player(grading: GradedRows) -> BestPlayer | None:
    """Find the player who lost least a deal, or None unless two named players each finished enough deals."""
    rates = {}
    for name, deals in grading.by_player().items():
        finished = [choices for deal, choices in deals if deal.deal.turn is None and deal.record.players]
        if len(finished) >= FEW_DEALS and (rate := points_a_deal(finished)):
            rates[name] = rate
    if len(rates) < 2:
        return None
    first, *others = sorted(rates, key=rates.__getitem__)
    gaps = (
        rates[other].value - rates[first].value - math.hypot(rates[other].error, rates[first].error) for other in others
    )
    return BestPlayer(first, min(gaps) > 0)
