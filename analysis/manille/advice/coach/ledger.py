"""The ledger: what becomes of every card after each of two choices, on the same layouts."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from manille.engine.arrays import RANKS_HELD, holdings, points_held
from manille.engine.estimate import Estimate
from manille.engine.players.player import CardPlayer
from manille.engine.posterior import Deals
from manille.engine.referee import play_card_by_card
from manille.engine.table import Table, table_at
from manille.engine.tally import Tally
from manille.game.cards import SEATS, SUIT_SIZE, Card, bit, partner
from manille.game.history import History
from manille.game.rules import TRICKS
from manille.kernels.arrays import Array

_PLAYERS = len(SEATS)


class PlayedTricks(NamedTuple):
    """The eight tricks of many finished deals. Each array is [trick, deal]."""

    cards: Array  # the trick's four cards, as a set
    winners: Array  # seats
    is_ruffed: Array  # whether a trump took it although another suit was led

    def cards_where(self, tricks: Array) -> Array:
        """[deal]: the set of all cards in the tricks that are marked."""
        return np.bitwise_or.reduce(self.cards * tricks)  # type: ignore[no-any-return]


def played_on(
    history: History, cards: Sequence[str], deals: Deals, player: CardPlayer
) -> tuple[list[Table], list[PlayedTricks]]:
    """The deals played to their end after each card. Card by card gives the same cards as the plain play-out."""
    start = table_at(history, deals.hands, deals.tie_breaks)
    tables = [start.copy() for _ in cards]
    for card, table in zip(cards, tables, strict=True):
        table.play(bit(Card(card)))
        play_card_by_card(player, table)
    return tables, [_tricks_of(table, history) for table in tables]


def _tricks_of(table: Table, history: History) -> PlayedTricks:
    cards = np.array(table.played)[:, : table.size].reshape(TRICKS, _PLAYERS, -1)
    suits, ranks = np.divmod(np.bitwise_count(cards - 1), SUIT_SIZE)
    is_trump = suits == history.contract
    # A trump beats the suit led, which beats any other.
    strengths = ranks + np.uint8(SUIT_SIZE) * (np.uint8(2) * is_trump + (suits == suits[:, :1]))
    holds = strengths == strengths.max(axis=1, keepdims=True)
    places = holds[:, 1] + np.uint8(2) * holds[:, 2] + np.uint8(3) * holds[:, 3]
    winners = (history.leaders[0] + places.cumsum(axis=0, dtype=np.uint8)) % _PLAYERS
    return PlayedTricks(np.bitwise_or.reduce(cards, axis=1), winners, is_trump.any(axis=1) & ~is_trump[:, 0])


def chances_of_cards(sets: Array, weights: Array) -> list[float]:
    """For each of the 32 cards, the weighted share of the deals in whose set it is."""
    shares = [np.bincount(held, weights, len(RANKS_HELD)) @ RANKS_HELD for held in holdings(sets).T]
    return [float(share) for share in np.concatenate(shares) / weights.sum()]


@dataclass(frozen=True)
class Fates:
    """One column of the ledger: what happens on average after one card, for the side that plays it.

    Lists have a chance for each of the 32 cards. `later` counts the trick under way too.
    """

    taken: list[float]  # the card ends in one of our tricks
    lost: list[float]  # or in one of theirs
    ruffed: list[float]  # and that because they ruffed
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
    def of(cls, tricks: PlayedTricks, weights: Array, history: History, choice: Card) -> "Fates":
        """`history` is the position before the card."""
        seat, now, total = history.on_turn, history.trick_number - 1, weights.sum()
        ours, partners = tricks.winners % 2 == seat % 2, tricks.winners == partner(seat)
        trick_points = history.auction.rules.trick_points

        def mean(values: Array) -> float:
            return float(values @ weights / total)

        def chances(marked: Array) -> list[float]:
            return chances_of_cards(tricks.cards_where(marked), weights)

        theirs, mine, of_partner = ((tricks.is_ruffed & by)[now:] for by in (~ours, tricks.winners == seat, partners))
        taken, count = chances(ours), ours.sum(axis=0)
        its_trick = tricks.cards_where(ours & (tricks.cards & bit(choice) > 0))
        return cls(
            taken=taken,
            lost=[1 - chance for chance in taken],
            ruffed=chances(tricks.is_ruffed & ~ours),
            points=mean(points_held(tricks.cards_where(ours)) + trick_points * count),
            we_win_trick=mean(ours[now]),
            they_win_trick=mean(~ours[now]),
            i_win_trick=mean(tricks.winners[now] == seat),
            partner_wins_trick=mean(partners[now]),
            they_ruff_trick=mean(theirs[0]),
            partner_ruffs_trick=mean(of_partner[0]),
            from_trick=mean(np.where(ours[now], 1, -1) * (points_held(tricks.cards[now]) + trick_points)),
            with_choice=Tally.of([points_held(its_trick) + trick_points * (its_trick > 0)], weights).estimate(0),
            they_ruff_later=mean(theirs.any(axis=0)),
            i_ruff_later=mean(mine.any(axis=0)),
            we_ruff_later=mean((mine | of_partner).any(axis=0)),
            their_ruffs=mean(theirs.sum(axis=0)),
            own_ruffs=mean(mine.sum(axis=0)),
            partners_ruffs=mean(of_partner.sum(axis=0)),
        )
