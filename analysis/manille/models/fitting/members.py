"""Training one member of `club`'s ensemble: a network for each ending of the auction, each from its parent's."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from manille.engine.bidding.bidders import Bidder
from manille.game.rules import Rules
from manille.models.fitting.card_play import DEALS_A_TABLE, TABLES_A_ROUND, TrainingSchedule, train
from manille.models.fitting.training_deals import BidDeals, Mix, training_tables
from manille.models.weights import PARENTS, Member, Network

# No-trump is one contract in fifty, but its stakes are high and its subnets learn from no other deals.
_UNDOUBLED_MIX = Mix(bid=0.78, no_trump=0.2, any_suit=0.05, any_no_trump=0.07)
_DOUBLED_MIX = Mix(bid=0.92, no_trump=0.1, any_suit=0.02, any_no_trump=0.03)
_UNBID_MIX = Mix(bid=0, no_trump=0, any_suit=0.08, any_no_trump=0.12)


@dataclass(frozen=True)
class Course:
    """How long each of a member's networks is trained, and how many deals are bid to find its training deals."""

    undoubled: TrainingSchedule
    coinched: TrainingSchedule | None = None
    surcoinched: TrainingSchedule | None = None
    deals_to_bid: int = 0

    def for_ending(self, ending: int) -> TrainingSchedule | None:
        if ending not in PARENTS:
            return self.undoubled
        return self.surcoinched if PARENTS[ending] in PARENTS else self.coinched

    @property
    def rounds(self) -> int:
        return sum(schedule.rounds for schedule in map(self.for_ending, (0, *PARENTS)) if schedule)


def train_member(
    rules: Rules,
    member: Member,
    bidder: Bidder | None,
    course: Course,
    rng: np.random.Generator,
    after_round: Callable[[], None],
) -> Member:
    """Train each of a member's networks on deals that are bid to its ending. Without a bidder, contracts are forced.

    Whatever a parent learns is first handed down to its children, even to those that the course leaves out.
    """
    most = int(course.undoubled.rounds * TABLES_A_ROUND * DEALS_A_TABLE * _UNDOUBLED_MIX.bid)
    stock = BidDeals(rules, bidder, rng, course.deals_to_bid, most) if bidder else None
    trained: list[Network] = []
    for ending, network in enumerate(member):
        if (parent := PARENTS.get(ending)) is not None:
            network = network.moved_like(member[parent], trained[parent])
        if schedule := course.for_ending(ending):
            mix = (_DOUBLED_MIX if ending else _UNDOUBLED_MIX) if stock else _UNBID_MIX
            tables = training_tables(rules, stock, ending, mix, rng, (schedule.rounds * TABLES_A_ROUND, DEALS_A_TABLE))
            network = train(network, tables, schedule, rng, after_round)
        trained.append(network)
    return trained
