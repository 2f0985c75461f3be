"""What a paired run comes to on average: all that the themes may look at."""

from dataclasses import dataclass, replace

import numpy as np

from manille.coach.ledger import Fates, chances_of_cards
from manille.coach.paired_run import PairedRun
from manille.engine.arrays import points_held, suit_lengths
from manille.engine.play.scoring import slams
from manille.engine.stats.estimate import Estimate
from manille.game.auction import PASS
from manille.game.cards import SUIT_SIZE, SUITS, Card, bit, cards_in, partner, rank_of, suit_cards
from manille.game.question import Question
from manille.game.score import DOUBLINGS
from manille.game.standing import for_seat
from manille.kernels.arrays import Array
from manille.search.costs import CostSearch, cost_of_gaps
from manille.search.findings import Cost
from manille.search.play_outs import Outcomes
from manille.search.simulation import Simulation, simulation
from manille.search.stakes import MANCHE, VALUE, counted, goal, point_worth

_PRECISION_OF_A_WHAT_IF = 0.4
# To name a suit with, as a rule.
ENOUGH_TRUMPS = 4
# In points.
_CLOSE = 1.0


@dataclass(frozen=True)
class Chances:
    """How the deal ends after one choice, for the side that makes it."""

    wins: float  # it scores
    loses: float
    ties: float
    slam: float  # the declarers take every trick
    goes_out: float  # at a score: it reaches the target with this deal
    they_go_out: float


@dataclass(frozen=True)
class Comparison:
    """The best choice and another, played out on the same layouts. Each pair has the best choice's figure first."""

    question: Question
    best: str
    choice: str
    cost: Cost
    gap: Estimate  # in the points that count, whatever the chance of the manche
    chances: tuple[Chances, ...]
    outnumbered: list[float]  # by suit: the chance that the opponents have as many as the player's side, or more
    lengths: list[list[float]]  # [seat, suit], on average
    card_points: list[float]  # that each seat was dealt, on average
    has: list[list[float]]  # [seat, card]: the chance that he was dealt it
    suit_gains: list[Estimate]  # for cards only: how many more of each suit's points the best card takes
    fates: tuple[Fates, ...]  # for cards only
    lacks_one_trump: bool  # the choice is a suit that should be passed, but with a fourth card would be the best call

    @property
    def is_close(self) -> bool:
        """Whether the worse choice loses so little that advice against it must not sound firm."""
        return self.cost.points.value < _CLOSE


def _chances(ready: Simulation, outcomes: Outcomes, weights: Array) -> tuple[Chances, ...]:
    """How often the deal ends in each way, after each choice."""
    question, scores = ready.question, ready.payoffs[VALUE]
    ours, theirs = for_seat(question.standing.score or (0, 0), question.seat)
    target, is_slam = question.rules.target, slams(question.rules)[:, None].repeat(DOUBLINGS, axis=1)
    events = scores > 0, scores < 0, scores == 0, is_slam, ours + scores >= target, theirs - scores >= target
    ends = outcomes.outcomes.astype(np.intp) * DOUBLINGS + outcomes.doublings
    by_end = (np.bincount(of_choice, weights, scores.size).reshape(scores.shape) for of_choice in ends)
    return tuple(Chances(*(float(each[event].sum() / each.sum()) for event in events)) for each in by_end)


def _suit_gains(run: PairedRun) -> list[Estimate]:
    good, bad = (tricks.cards_where(ours) for tricks, ours in zip(run.tricks, run.our_tricks(), strict=True))
    suits = [np.uint32(suit_cards(suit)) for suit in range(len(SUITS))]
    tally = run.tally([points_held(good & suit).astype(float) - points_held(bad & suit) for suit in suits])
    return [tally.estimate(suit) for suit in range(len(SUITS))]


def _is_best_with_one_more(ready: Simulation, suit: str) -> bool:
    """Whether a three-card suit would be the best call if the hand's lowest other card were a fourth, small one."""
    question, trumps = ready.question, suit_cards(SUITS.index(suit))
    if question.facts or (question.hand & trumps).bit_count() + 1 != ENOUGH_TRUMPS:
        return False
    others = cards_in(question.hand & ~trumps)
    hand = question.hand ^ bit(min(others, key=rank_of)) ^ bit(min(cards_in(trumps & ~question.hand)))
    settings = replace(ready.settings, precision=_PRECISION_OF_A_WHAT_IF)
    passing = CostSearch(simulation(replace(question, hand=hand), settings), PASS).cost()
    return passing.best == suit and passing.is_at_least(0)


def compare(run: PairedRun) -> Comparison:
    """Sum a run of two choices up, for the themes to look at."""
    ready, (best, choice), deals = run.simulation, run.choices, run.deals
    question, history = ready.question, ready.question.history
    gap, manche = run.tally(run.values(counted(question))).estimate(0, 1), None
    if goal(question) == MANCHE:
        manche = (aims := run.tally(run.values(MANCHE))).estimate(0, 1), aims.mean(1)
    lengths, shares = suit_lengths(deals.hands), deals.weights / deals.weights.sum()
    are_outnumbered = lengths[question.seat] + lengths[partner(question.seat)] <= SUIT_SIZE // 2
    return Comparison(
        question,
        best,
        choice,
        cost_of_gaps(best, gap, manche, point_worth(ready.payoffs)),
        gap,
        _chances(ready, run.outcomes, deals.weights),
        (shares @ are_outnumbered).tolist(),
        (shares @ lengths.astype(float)).tolist(),
        (points_held(deals.hands) @ shares).tolist(),
        [chances_of_cards(hands, deals.weights) for hands in deals.hands],
        _suit_gains(run) if history else [],
        tuple(Fates.of(of_card, deals, history, Card(choice)) for of_card in run.tricks if history),
        best == PASS and choice in SUITS and _is_best_with_one_more(ready, choice),
    )
