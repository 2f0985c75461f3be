"""Many hands at one decision, each valued by an analysis of its own."""

import dataclasses
import functools
import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from manille.engine.beliefs.layouts import fewest_that_clash, of_whole_deals, random_deals, weight_of
from manille.engine.beliefs.posterior import STRANGE_CALLS
from manille.engine.bidding.bidders import Bidders, FittedBidder, likelihood
from manille.engine.bidding.styles import states_of
from manille.engine.play.dealing import Purpose, random_bits, stream
from manille.engine.stats.estimate import Estimate, with_both_errors
from manille.engine.stats.tally import mean_of
from manille.engine.watch import stop_if_asked, watched_by, watcher
from manille.game.auction import Auction
from manille.game.cards import dotted
from manille.game.facts import Fact
from manille.game.players import DEFAULT_PLAYER
from manille.game.question import Question
from manille.kernels.arrays import Array
from manille.models.fitted import Models
from manille.search.races import ChoiceRace, run_together
from manille.search.simulation import simulation
from manille.search.stakes import MANCHE, VALUE
from manille.search.totals import appraisal_of, ranking
from manille.search.values import until_values_are_precise
from manille.surveys.hand_classes import class_sizes, hand_classes
from manille.surveys.plan import HANDS_A_SHARD, Row, SurveyPlan, decider
from manille.text.errors import IllegalError

_DEALS_A_DRAW, _DRAWS_FOR_CHANCE = 32_768, 16
# Each of those may take dozens of tries.
_DEALS_A_DRAW_WITH_TOTALS = 2048
# A hand whose two best calls lie so many points apart is drawn e times less often. Other players move the doubt, so
# every hand keeps a share.
_NEAR_NAMING, _NEAR_DOUBLING, _LEAST_FOCUS = 2.5, 8.0, 0.08


class HandBatch(NamedTuple):
    """A few hands of a survey for one worker to value, with the shard, or file, that their rows will go in."""

    plan: SurveyPlan
    shard: int
    hands: Array
    weights: Array
    seeds: Array


def bidders_of(plan: SurveyPlan) -> Bidders:
    """The four bidders who bring the hands to a survey's decision."""
    return Models(plan.auction.rules).styles(plan.standing.score).bidders(plan.settings.players, plan.standing)


def _hands_and_chances(
    auction: Auction, facts: tuple[Fact, ...], bidders: Bidders, rng: np.random.Generator
) -> tuple[Array, Array]:
    """The deciding seat's hands in random deals that fit the facts, and each one's chance of coming to that point."""
    count = _DEALS_A_DRAW_WITH_TOTALS if any(fact.total for fact in facts) else _DEALS_A_DRAW
    hands = random_deals(rng, count, Models(auction.rules).pack(), facts)
    return hands[decider(auction)], likelihood(bidders, auction, None, hands)


def chance_of_calls(auction: Auction, facts: tuple[Fact, ...], bidders: Bidders) -> Estimate:
    """How often the simulated players come to the decision, in deals that fit the facts."""
    if not auction.calls:
        return Estimate(1.0, 0.0)
    rng = stream(0, Purpose.PILOT)
    draws = (_hands_and_chances(auction, facts, bidders, rng)[1] for _ in range(_DRAWS_FOR_CHANCE))
    return mean_of(np.array([chances.mean() for chances in draws]))


def _chance_unless_strange(auction: Auction, facts: tuple[Fact, ...], bidders: Bidders) -> Estimate:
    if (chance := chance_of_calls(auction, facts, bidders)).value < STRANGE_CALLS:
        raise IllegalError(
            "The simulated players hardly ever bid '{auction}' in such a deal, so there are no hands to survey."
            if facts
            else "The simulated players hardly ever bid '{auction}', so there are no hands to survey.",
            auction=auction,
        )
    return chance


def frequencies(plan: SurveyPlan) -> tuple[float, Estimate]:
    """How often a deal fits the facts and comes to the decision; and the share of those that come to it that fit."""
    bidders = bidders_of(plan)
    if not plan.facts:
        return _chance_unless_strange(plan.auction, (), bidders).value, Estimate(1.0, 0.0)
    pack = Models(plan.auction.rules).pack()
    if not (fitting := weight_of(of_whole_deals(plan.facts), pack) / weight_of(of_whole_deals(), pack)):
        raise IllegalError("No deal fits {facts}.", facts=fewest_that_clash(of_whole_deals(plan.facts)))
    usual, given = (_chance_unless_strange(plan.auction, facts, bidders) for facts in ((), plan.facts))
    share = min(fitting * given.value / usual.value, 1)
    error = share * math.hypot(usual.error / usual.value, given.error / given.value)
    return fitting * given.value, Estimate(share, error)


def _focus(plan: SurveyPlan, hands: Array) -> Array:
    """The chance of surveying each hand: high where the fitted bidder finds two calls close, but never none."""
    styles = Models(plan.auction.rules).styles(plan.standing.score)
    bidder = styles.bidder(DEFAULT_PLAYER, states_of(plan.standing))
    assert isinstance(bidder, FittedBidder)
    second, best = np.sort(bidder.values(hands, plan.auction), axis=0)[-2:]
    near = _NEAR_NAMING if plan.auction.contract is None else _NEAR_DOUBLING * (1 + plan.auction.doublings)
    return np.maximum(np.exp((second - best) / near), _LEAST_FOCUS).astype(float)  # type: ignore[no-any-return]


def _random_hands(plan: SurveyPlan, count: int, rng: np.random.Generator) -> Array:
    """Draw hands as the bidders bring them to the decision: who named hearts has a hand to name them on."""
    met, bidders = list[int](), bidders_of(plan)
    while len(met) < count:
        stop_if_asked()
        hands, chances = _hands_and_chances(plan.auction, plan.facts, bidders, rng)
        hands = hands[rng.random(len(hands)) < chances]
        met += (hands[rng.random(len(hands)) < _focus(plan, hands)] if plan.focused else hands)[:count].tolist()
    return np.array(met[:count], np.uint32)


def hand_batches(plan: SurveyPlan, shards: Sequence[int], size: int) -> Iterator[HandBatch]:
    """Draw the hands of these shards, each with its weight and its seed, and give them out `size` at a time."""
    # Shuffled, so that an unfinished survey is a fair sample.
    every_hand = stream(plan.settings.seed, Purpose.SURVEY).permutation(hand_classes()) if plan.every_hand else None
    for shard in shards:
        rng, numbers = stream(plan.settings.seed, Purpose.SURVEY, shard), plan.numbers(shard)
        # Each hand has its own seed, so that their errors cancel in an average.
        seeds = random_bits(rng, HANDS_A_SHARD)
        hands = _random_hands(plan, len(numbers), rng) if every_hand is None else every_hand[numbers]
        weights = class_sizes(hands) if plan.every_hand else np.ones(len(hands), int)
        weights = 1 / _focus(plan, hands) if plan.focused else weights
        for start in range(0, len(numbers), size):
            some = slice(start, min(start + size, len(numbers)))
            yield HandBatch(plan, shard, hands[some], weights[some], seeds[some])


def _figures(race: ChoiceRace) -> Row:
    """The cells of one hand's row, once its race is run: the deals played, the best choice, and every value."""
    question = race.simulation.question
    row: Row = {"deals": race.deals, "effective_deals": race.total.tallies[VALUE].effective_deals}
    row["best"] = question.choices[ranking(race, question)[0]]
    for number, choice in enumerate(question.choices):
        row |= with_both_errors(**{choice: appraisal_of(race, number)})
        if question.standing.score:
            row |= with_both_errors(**{f"{choice}_manche": appraisal_of(race, number, MANCHE)})
    return row


def valued(batch: HandBatch) -> tuple[SurveyPlan, int, list[Row]]:
    """Value the hands of the batch together, and return its plan and the number of its shard with their rows."""
    plan, shard, *columns = batch
    hands, weights, seeds = (column.tolist() for column in columns)
    facts = tuple(fact for fact in plan.facts if fact.seats != (decider(plan.auction),))
    blank = dict.fromkeys(("deals", "effective_deals", "best", *with_both_errors(**dict.fromkeys(plan.figures))))

    def race_of(hand: int, seed: int) -> ChoiceRace:
        stop_if_asked()
        settings = dataclasses.replace(plan.settings, seed=seed, threads=1)
        return ChoiceRace(simulation(Question(hand, plan.auction, facts, (), plan.standing), settings))

    # Marked as a worker, this thread does all the work itself, also in a process of its own.
    with watched_by(dataclasses.replace(watcher(), in_worker=True)):
        races = list(map(race_of, hands, seeds))
        run_together({race: functools.partial(until_values_are_precise, race) for race in races})
    rows = [
        {"hand": dotted(hand), "weight": weight, "seed": seed, **blank, **_figures(race)}
        for hand, weight, seed, race in zip(hands, weights, seeds, races, strict=True)
    ]
    return plan, shard, rows
