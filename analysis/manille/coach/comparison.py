"""Two choices played out on the same layouts: all that the themes may look at."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from manille.coach.ledger import Fates, PlayedTricks, chances_of_cards
from manille.engine.arrays import suit_lengths
from manille.engine.beliefs.posterior import Deals
from manille.engine.play.referee import played_on
from manille.engine.play.scoring import slams
from manille.engine.stats.estimate import Estimate
from manille.engine.stats.tally import Tally
from manille.engine.watch import stop_if_asked
from manille.game.auction import PASS
from manille.game.cards import SUIT_SIZE, SUITS, Card, bit, cards_in, partner, rank_of, suit_cards
from manille.game.question import Question
from manille.game.score import DOUBLINGS
from manille.game.standing import for_seat
from manille.kernels.arrays import Array
from manille.search import running
from manille.search.costs import CostSearch, cost_of_gaps
from manille.search.findings import Cost
from manille.search.play_outs import Outcomes
from manille.search.simulation import Simulation
from manille.search.stakes import MANCHE, VALUE, goal, point_worth

_PRECISION_OF_A_WHAT_IF = 0.4
# To name a suit with, as a rule.
ENOUGH_TRUMPS = 4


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
class TrumpCounts:
    """What the hidden hands hold in each suit, should it be trumps."""

    outnumbered: list[float]  # by suit: the chance that the opponents have as many as the player's side, or more
    lengths: list[list[float]]  # [seat, suit], on average


@dataclass(frozen=True)
class Comparison:
    """The best choice and another, played out on the same layouts. Each pair has the best choice's figure first."""

    question: Question
    best: str
    choice: str
    cost: Cost
    gap: Estimate  # in the deal's score, whatever the manche
    chances: tuple[Chances, ...]
    trumps: TrumpCounts
    partner_has: list[float]  # for cards only: the chance that he was dealt each
    fates: tuple[Fates, ...]  # for cards only
    lacks_one_trump: bool  # the choice is a suit that should be passed, but with a fourth card would be the best call


class PlayedPair(NamedTuple):
    """The deal-by-deal record behind a `Comparison`, from which the ledger's table and an example deal are made."""

    deals: Deals
    gains: Array  # [deal]: the best choice's lead, in the measure that ranks the choices
    tricks: list[PlayedTricks]  # for cards only


def _chances(simulation: Simulation, outcomes: Outcomes, weights: Array) -> tuple[Chances, ...]:
    question, scores = simulation.question, simulation.payoffs[VALUE]
    ours, theirs = for_seat(question.standing.score or (0, 0), question.seat)
    target, is_slam = question.rules.target, slams(question.rules)[:, None].repeat(DOUBLINGS, axis=1)
    events = scores > 0, scores < 0, scores == 0, is_slam, ours + scores >= target, theirs - scores >= target
    ends = [
        [np.bincount(ended, weights * chance, len(scores)) for chance in doublings]
        for ended, doublings in zip(*outcomes, strict=True)
    ]
    means = np.tensordot(ends, events, axes=((1, 2), (2, 1))) / weights.sum()
    return tuple(Chances(*of_choice) for of_choice in means.tolist())


def _trump_counts(deals: Deals, seat: int) -> TrumpCounts:
    lengths, shares = suit_lengths(deals.hands), deals.weights / deals.weights.sum()
    outnumbered = shares @ (lengths[seat] + lengths[partner(seat)] <= SUIT_SIZE // 2)
    return TrumpCounts(outnumbered.tolist(), (shares @ lengths.astype(float)).tolist())


def _is_best_with_one_more(simulation: Simulation, suit: str) -> bool:
    """Tries the hand with its lowest other card changed for the lowest card of the suit that it lacks."""
    question, trumps = simulation.question, suit_cards(SUITS.index(suit))
    if question.facts or (question.hand & trumps).bit_count() + 1 != ENOUGH_TRUMPS:
        return False
    others = cards_in(question.hand & ~trumps)
    hand = question.hand ^ bit(min(others, key=rank_of)) ^ bit(min(cards_in(trumps & ~question.hand)))
    settings = replace(simulation.settings, precision=_PRECISION_OF_A_WHAT_IF)
    passing = CostSearch(running.simulation(replace(question, hand=hand), settings), PASS).cost
    return passing.best == suit and passing.is_at_least(0)


def compare(simulation: Simulation, best: str, choice: str) -> tuple[Comparison, PlayedPair]:
    """Over the simulation's first `settings.deals` deals."""
    question, play_outs = simulation.question, simulation.play_outs
    deals, tricks = simulation.posterior.deals(0, simulation.settings.deals), list[PlayedTricks]()
    stop_if_asked()
    if history := question.history:
        cards = Card(best), Card(choice)
        ends, gone = played_on(play_outs.player, history, cards, deals.hands, deals.tie_breaks, record=True)
        outcomes = Outcomes.of_cards(ends, history.auction.doublings)
        tricks = [PlayedTricks.of(after_card, history) for after_card in gone]
    else:
        outcomes = play_outs(deals, [best, choice])
    values = [outcomes.values(payoffs) for payoffs in simulation.payoffs[: goal(question) + 1]]
    tallies = [Tally.of(rows, deals.weights, simulation.deals_a_round) for rows in values]
    points, aims = tallies[VALUE], tallies[goal(question)]
    manche = (aims.estimate(0, 1), aims.mean(1)) if goal(question) == MANCHE else None
    comparison = Comparison(
        question,
        best,
        choice,
        cost_of_gaps(best, points.estimate(0, 1), manche, point_worth(simulation.payoffs)),
        points.estimate(0, 1),
        _chances(simulation, outcomes, deals.weights),
        _trump_counts(deals, question.seat),
        chances_of_cards(deals.hands[partner(question.seat)], deals.weights) if history else [],
        tuple(Fates.of(of_card, deals.weights, history, Card(choice)) for of_card in tricks if history),
        best == PASS and choice in SUITS and _is_best_with_one_more(simulation, choice),
    )
    ours, theirs = values[MANCHE if comparison.cost.point_worth else VALUE]
    return comparison, PlayedPair(deals, ours - theirs, tricks)
