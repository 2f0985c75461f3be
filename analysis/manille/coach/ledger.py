"""The ledger: what becomes of every card after each of two choices, on the same layouts."""

import operator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from manille.engine.arrays import points_held
from manille.engine.beliefs.posterior import Deals
from manille.engine.stats.estimate import Estimate
from manille.engine.stats.tally import Tally
from manille.game.cards import PACK_SIZE, RANK_POINTS, SUIT_COUNT, Card, bit, partner, suit_cards
from manille.game.history import History
from manille.game.rules import TRICKS
from manille.kernels.arrays import Array
from manille.kernels.play.tricks import find_tricks
from manille.kernels.sums import weigh_bits

_POINTS = RANK_POINTS * SUIT_COUNT  # by card


class PlayedTricks(NamedTuple):
    """The eight tricks of many finished deals. Each array is [trick, deal]."""

    cards: Array  # the trick's four cards, as a set
    winners: Array  # seats
    is_ruffed: Array  # whether a trump took it although another suit was led

    @classmethod
    def of(cls, gone: Array, history: History) -> "PlayedTricks":
        """Find the tricks in the sets of cards that were played before each [turn, deal]."""
        tricks = cls(*(np.empty((TRICKS, gone.shape[1]), kind) for kind in (np.uint32, np.uint8, bool)))
        find_tricks(np.ascontiguousarray(gone), suit_cards(history.contract), history.leaders[0], *tricks)
        return tricks

    def cards_where(self, tricks: Array) -> Array:
        """For each deal, the set of all cards in the tricks that are marked."""
        return np.bitwise_or.reduce(self.cards * tricks)  # type: ignore[no-any-return]


def chances_of_cards(sets: Array, weights: Array) -> list[float]:
    """For each of the 32 cards, the weighted share of the deals in whose set it is."""
    weigh_bits(np.ascontiguousarray(sets), weights, sums := np.empty(PACK_SIZE))
    return (sums / weights.sum()).tolist()  # type: ignore[no-any-return]


@dataclass(frozen=True)
class Fates:
    """One column of the ledger: what happens on average after one card, for the side that plays it.

    Lists have a chance for each of the 32 cards. `later` counts the trick under way too.
    """

    taken: list[float]  # the card ends in one of our tricks
    lost: list[float]  # or in one of theirs
    ruffed: list[float]  # and that because they ruffed
    wins: list[float]  # it is the card that wins a trick for our side, from now on
    wins_first: list[float]  # and that trick is the first that our side takes from now on
    wins_for_them: list[float]
    regains: list[float]  # the player wins a trick with it that another led
    reaches: list[float]  # partner wins a trick with it that the player led
    points: float  # ours, over the whole deal
    we_win_trick: float  # the one under way
    they_win_trick: float
    i_win_trick: float
    partner_wins_trick: float
    they_ruff_trick: float
    partner_ruffs_trick: float
    from_trick: float  # our points from the trick under way, less theirs
    with_choice: Estimate  # the points that our side takes in the trick to which the worse card is played, now or later
    they_ruff_later: float  # the chance of at least one ruff
    i_ruff_later: float
    we_ruff_later: float
    their_ruffs: float  # how many more tricks they take by ruffing
    own_ruffs: float
    partners_ruffs: float

    @classmethod
    def of(cls, tricks: PlayedTricks, deals: Deals, history: History, choice: Card) -> "Fates":
        """Average the played-out tricks into one column of the ledger. `history` is the position before the card."""
        weights = deals.weights
        seat, now, total = history.on_turn, history.trick_number - 1, weights.sum()
        ours, partners = tricks.winners & 1 == seat % 2, tricks.winners == partner(seat)
        trick_points = history.auction.rules.trick_points

        def mean(values: Array) -> float:
            return float(values @ weights / total)

        winners = tricks.winners[now:]
        winning = tricks.cards[now:] & np.take_along_axis(deals.hands, winners, axis=0)
        i_led = np.vstack([np.full(len(weights), not history.trick), winners[:-1] == seat])

        def winning_where(marked: Array) -> list[float]:
            return chances_of_cards(np.bitwise_or.reduce(winning * marked), weights)

        theirs, mine, of_partner = (
            (tricks.is_ruffed & by)[now:].sum(axis=0, dtype=np.uint8)
            for by in (~ours, tricks.winners == seat, partners)
        )
        taken = chances_of_cards(tricks.cards_where(ours), weights)
        its_trick = tricks.cards_where(ours & (tricks.cards & bit(choice) > 0))
        return cls(
            taken=taken,
            lost=[1 - chance for chance in taken],
            ruffed=chances_of_cards(tricks.cards_where(tricks.is_ruffed & ~ours), weights),
            wins=winning_where(ours[now:]),
            wins_first=winning_where(ours[now:] & (ours[now:].cumsum(axis=0, dtype=np.uint8) == 1)),
            wins_for_them=winning_where(~ours[now:]),
            regains=winning_where((winners == seat) & ~i_led),
            reaches=winning_where(partners[now:] & i_led),
            points=sum(map(operator.mul, _POINTS, taken)) + trick_points * mean(ours.sum(axis=0, dtype=np.uint8)),
            we_win_trick=mean(ours[now]),
            they_win_trick=mean(~ours[now]),
            i_win_trick=mean(tricks.winners[now] == seat),
            partner_wins_trick=mean(partners[now]),
            they_ruff_trick=mean(tricks.is_ruffed[now] & ~ours[now]),
            partner_ruffs_trick=mean(tricks.is_ruffed[now] & partners[now]),
            from_trick=mean(np.where(ours[now], 1, -1) * (points_held(tricks.cards[now]) + trick_points)),
            with_choice=Tally.of([points_held(its_trick) + trick_points * (its_trick > 0)], weights).estimate(0),
            they_ruff_later=mean(theirs > 0),
            i_ruff_later=mean(mine > 0),
            we_ruff_later=mean(mine | of_partner > 0),
            their_ruffs=mean(theirs),
            own_ruffs=mean(mine),
            partners_ruffs=mean(of_partner),
        )
