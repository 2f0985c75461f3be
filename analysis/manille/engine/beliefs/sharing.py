"""One run of deals for several beliefs, so that the luck of the cards cancels in the differences between them.

A few candidates for each deal are drawn from the mixture of the beliefs, and each belief picks one by its own weights
(importance resampling, with common random numbers). Where the player's own hands differ, the cards that one hand lacks
trade places with those that the other lacks.
"""

import functools
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from manille.engine.beliefs.belief import Belief
from manille.engine.beliefs.posterior import BLOCK, Deals, NumberedDeals, Posterior
from manille.engine.play.dealing import Purpose, stream
from manille.game.cards import bit, cards_in
from manille.kernels.arrays import Array

# The beliefs take turns at the same stretch of deals, which is kept meanwhile.
BLOCKS_KEPT = 32
# With more, the weights are more even, and fewer of the deals are the same for two beliefs.
_CANDIDATES = 4


class Sharer(NamedTuple):
    """A belief that takes part, with the player's own hand, and roughly how likely the calls are under it."""

    belief: Belief
    hand: int
    chance: float


def _exchanged(hands: Array, given: int, taken: int) -> Array:
    """The layouts with each card `given` in the place of one that is `taken`, and the other way round."""
    for one, other in zip(map(bit, cards_in(given)), map(bit, cards_in(taken)), strict=True):
        both = np.uint32(one | other)
        hands = hands ^ both * (np.bitwise_count(hands & both) == 1)
    return hands


class _Reweighed(NumberedDeals):
    """The shared deals as one of the beliefs has them."""

    def __init__(self, common: NumberedDeals, own_block: Callable[[int], Deals], chance: float) -> None:
        super().__init__(0, common.deals_a_round, common.block)
        self._own_block, self.chance = own_block, chance

    def _block(self, number: int, count: int) -> Deals:
        return self._own_block(number)


def shared_deals(sharers: Sequence[Sharer], seed: int) -> list[NumberedDeals]:
    """A run of deals for each. They must have heard the same calls, seen no card, and allow the same layouts."""
    first, evidences = sharers[0], [sharer.belief.evidence for sharer in sharers]

    def as_seen(number: int, hands: Array) -> Array:
        return _exchanged(hands, first.hand & ~sharers[number].hand, sharers[number].hand & ~first.hand)

    def density(number: int, hands: Array) -> Array:
        return evidences[number].likelihood(as_seen(number, hands)) / sharers[number].chance

    def mixture(hands: Array) -> Array:
        return functools.reduce(np.add, (density(number, hands) for number in range(len(sharers)))) / len(sharers)

    common = Posterior(first.belief.layouts, evidences[0]._replace(likelihood=mixture, hand_likelihood=None), seed)

    count = _CANDIDATES if evidences[0].seats else 1

    @functools.lru_cache(maxsize=BLOCKS_KEPT + 1)
    def candidates(block: int) -> tuple[Deals, Array]:
        """Several blocks of the common deals, weighted as if no call had been made, with a random handicap each."""
        deals = common.deals(block * count * BLOCK, (block + 1) * count * BLOCK)
        handicaps = stream(seed, Purpose.SHARING, block).exponential(size=count * BLOCK // common.deals_a_round)
        weights = deals.weights / mixture(deals.hands)
        return deals._replace(weights=weights), handicaps.repeat(common.deals_a_round)

    def own_block(number: int, block: int) -> Deals:
        deals, handicaps = candidates(block)
        weights = (deals.weights * density(number, deals.hands)).reshape(count, BLOCK)
        # Each candidate wins in proportion to its weight, and under beliefs that are alike it is mostly the same one.
        picks = (weights / handicaps.reshape(count, BLOCK)).argmax(axis=0) * BLOCK + np.arange(BLOCK)
        hands = as_seen(number, deals.hands.take(picks, axis=1))
        return Deals(hands, weights.mean(axis=0), deals.tie_breaks[:BLOCK], deals.uniforms[:BLOCK])

    return [_Reweighed(common, functools.partial(own_block, n), each.chance) for n, each in enumerate(sharers)]
