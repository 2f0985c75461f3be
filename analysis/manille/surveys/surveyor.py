"""Many hands at one decision, each valued by an analysis of its own."""

import dataclasses
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from manille.advice import running
from manille.advice.findings import STRANGE_CALLS
from manille.engine.arrays import dotted_hands
from manille.engine.bidders import Bidder, likelihood
from manille.engine.dealing import Purpose, random_bits, stream
from manille.engine.layouts import random_deals
from manille.engine.watch import watched_by, watcher
from manille.game.auction import Auction
from manille.game.cards import SEATS
from manille.game.history import replay
from manille.game.question import Question
from manille.kernels.arrays import Array
from manille.models.fitted import Models
from manille.surveys.hand_classes import class_sizes, hand_classes
from manille.surveys.plan import HANDS_A_SHARD, Row, SurveyPlan, decider
from manille.text.errors import IllegalError

_DEALS_A_DRAW, _DRAWS_FOR_CHANCE = 32_768, 16


class HandBatch(NamedTuple):
    """A few hands of a survey for one worker to value, with the shard, or file, that their rows will go in."""

    shard: int
    hands: Array
    weights: Array
    seeds: Array


def _deals(auction: Auction, bidder: Bidder, rng: np.random.Generator) -> tuple[Array, Array]:
    """The deciding seat's hands in random deals, and each deal's chance of coming to the decision."""
    hands = random_deals(rng, _DEALS_A_DRAW, Models(auction.rules).pack())
    return hands[decider(auction)], likelihood([bidder] * len(SEATS), auction, None, hands)


def chance_of(auction: Auction, bidder: Bidder) -> float:
    """How often the simulated players come to the decision."""
    if not auction.calls:
        return 1.0
    rng = stream(0, Purpose.PILOT)
    chance = float(np.mean([_deals(auction, bidder, rng)[1].mean() for _ in range(_DRAWS_FOR_CHANCE)]))
    if chance < STRANGE_CALLS:
        raise IllegalError(
            "The simulated players hardly ever bid '{auction}', so there are no hands to survey.", auction=auction
        )
    return chance


def _random_hands(auction: Auction, bidder: Bidder, rng: np.random.Generator) -> Array:
    """A shard's hands, as self-play brings them to the decision: whoever named hearts holds a hand to name them on."""
    met: list[int] = []
    while len(met) < HANDS_A_SHARD:
        hands, chances = _deals(auction, bidder, rng)
        met += hands[rng.random(len(hands)) < chances][:HANDS_A_SHARD].tolist()
    return np.array(met, np.uint32)


def hand_batches(plan: SurveyPlan, bidder: Bidder, shards: Sequence[int], size: int) -> Iterator[HandBatch]:
    # Shuffled, so that an unfinished survey is a fair sample.
    every_hand = stream(plan.settings.seed, Purpose.SURVEY).permutation(hand_classes()) if plan.every_hand else None
    for shard in shards:
        rng, numbers = stream(plan.settings.seed, Purpose.SURVEY, shard), plan.numbers(shard)
        # Each hand has its own seed, so that their errors cancel in an average.
        seeds = random_bits(rng, HANDS_A_SHARD)
        hands = _random_hands(plan.auction, bidder, rng) if every_hand is None else every_hand[numbers]
        weights = class_sizes(hands) if plan.every_hand else np.ones(len(hands), int)
        for start in range(0, len(numbers), size):
            some = slice(start, min(start + size, len(numbers)))
            yield HandBatch(shard, hands[some], weights[some], seeds[some])


def valued(plan: SurveyPlan, batch: HandBatch) -> tuple[int, list[Row]]:
    """The batch's shard, and a row for each of its hands."""
    auction, settings = plan.auction, plan.settings
    rows, history = [], None if auction.choices else replay(auction, ())
    for hand, spelt, weight, seed in zip(batch.hands, dotted_hands(batch.hands), *batch[2:], strict=True):
        question = Question(int(hand), auction, history=history)
        # In a process of its own too, nobody is waiting for an interrupt, so a hand needs no second thread.
        with watched_by(dataclasses.replace(watcher(), in_worker=True)):
            found = running.analyse_quietly(question, dataclasses.replace(settings, seed=int(seed)))
        row: Row = {"hand": spelt, "weight": int(weight), "seed": int(seed), "deals": found.deals}
        row |= {"effective_deals": found.effective_deals, "best": found.options[0].choice}
        row |= dict.fromkeys(plan.choice_columns)
        for option in found.options:
            row |= {option.choice: option.value, f"{option.choice}_error": option.error}
        rows.append(row)
    return batch.shard, rows
