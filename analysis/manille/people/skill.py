"""A person's skill, from how far his cards fall short of `club`'s best, against how far `novice`'s would."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from manille.engine.arrays import card_bits
from manille.engine.play.contracts import Contracts
from manille.engine.play.dealing import Purpose, random_bits, stream
from manille.engine.play.fast_players import NOVICE, Club
from manille.engine.play.table import Table, Views
from manille.engine.stats.estimate import Estimate, quantile_95
from manille.game.cards import BLANK_RANKS, PACK_SIZE, SEATS, SUIT_SIZE
from manille.game.deal import DealState
from manille.kernels.arrays import Array
from manille.kernels.network.neurons import SCORE_SCALE
from manille.kernels.network.options import COARSE
from manille.kernels.play.table import LAST_TRICK

# In the network's log-odds. One silly card then weighs no more than a plainly wrong one.
_MOST_REGRET = 4.0
# People's skills are expected to lie about so far below `club`'s.
_PRIOR_DEVIATION = 0.5


class Regrets(NamedTuple):
    """Sums over one seat's cards in one deal, of how far a card's score is below the best card's."""

    own: float
    novices: float  # of the cards that `novice` would have played in the same positions
    novices_squared: float
    differences: float  # how many of those positions there were in which `novice` falls short


def _regret_of_each_card(club: Club, views: Views) -> Array:
    """How far each card's score is below the best card's by `club`'s judgement, as [deal, card].

    The member who likes the card best is the judge, since any of them may be `club` in a deal.
    """
    is_candidate, scores = club.scores(views)
    liking = np.where(is_candidate, (scores >> COARSE << COARSE) / SCORE_SCALE, -np.inf)
    # `club` scores only the lowest of blanks that are alike.
    for card in (card for card in range(PACK_SIZE) if 0 < card % SUIT_SIZE < BLANK_RANKS):
        liking[..., card] = np.where(is_candidate[:, card], liking[..., card], liking[..., card - 1])
    best = np.nan_to_num(liking.max(axis=-1, keepdims=True), neginf=0)
    return np.minimum((best - liking).min(axis=0), _MOST_REGRET)  # type: ignore[no-any-return]


def regrets_in(deals: Sequence[DealState], club: Club) -> Array:
    """Each seat's `Regrets` as [deal, seat, field], for deals under the same rules whose auctions are over."""
    sums, numbers = np.zeros((len(deals), len(SEATS), len(Regrets._fields))), np.arange(len(deals))
    lengths, hands = np.array([len(deal.played) for deal in deals]), np.array([deal.hands for deal in deals], np.uint32)
    under = Contracts.of_each([deal.auction for deal in deals], numbers)
    tie_breaks = random_bits(stream(0, Purpose.CARD), len(deals))
    table = Table.start(under, hands.T, tie_breaks)
    for turn in range(min(LAST_TRICK, lengths.max())):
        going_on = np.flatnonzero(lengths[numbers] > turn)
        table, numbers = table.copies(going_on), numbers[going_on]
        cards, views = np.array([int(deals[number].played[turn]) for number in numbers.tolist()]), table.views()
        regrets, columns = _regret_of_each_card(club, views), np.arange(len(numbers))
        novices = regrets[columns, np.bitwise_count(NOVICE.choose(views) - 1) % PACK_SIZE]
        sums[numbers, table.on_turn] += np.transpose([regrets[columns, cards], novices, novices**2, novices > 0])
        table.play(card_bits(cards))
    return sums


def fit_skill(by_deal: Sequence[Regrets]) -> Estimate:
    """Estimates a person's skill from his regrets in each deal.

    A player who makes a share of `novice`'s choices has, on average, that share of `novice`'s regret.
    """
    own, novices, squares, differences = np.reshape(by_deal, (-1, len(Regrets._fields))).T
    looseness, variance = 0.0, _PRIOR_DEVIATION**2
    if total := novices.sum():
        ratio, count = own.sum() / total, differences.sum()
        # A few deals may all agree by chance, so the spread is at least that of such a player.
        share = (min(ratio, 1) * count + 1) / (count + 2)
        noise = max(np.square(own - ratio * novices).sum(), share * (1 - share) * squares.sum()) / total**2
        trust = variance / (variance + noise)
        looseness, variance = trust * ratio, trust * noise
    return Estimate(max(1 - float(looseness), 0.0), min(quantile_95(math.inf) * math.sqrt(variance), 1))
