"""Each player's bidder: the fitted one, shifted by the score and by his leanings, or another style."""

import functools
from dataclasses import dataclass
from typing import Protocol, runtime_checkable

import numpy as np

from manille.engine.arrays import dotted_hands
from manille.engine.bidding.bidders import (
    SITUATIONS,
    Bidder,
    FittedBidder,
    MixedBidder,
    situation,
    soft_chances,
    valued_calls,
)
from manille.engine.bidding.manche import Manche
from manille.engine.watch import stop_if_asked
from manille.game.auction import Auction
from manille.game.cards import CONTRACTS, NO_TRUMP, SUITS, suit_cards
from manille.game.players import LEANINGS, Player, Seating, leanings_of
from manille.game.rules import Rules
from manille.game.score import multiplier
from manille.game.standing import Pair, Standing, for_seat
from manille.game.styles import BiddingFunction
from manille.kernels.arrays import Array
from manille.kernels.bidding.naive import NAMING, fancied_calls
from manille.kernels.bidding.thresholds import PASSING
from manille.notation.calls import chances_from

_NAMING, _DOUBLING, _NO_TRUMP = range(len(LEANINGS))
# People make about this share of their calls as if there were no score. It is a guess, not a measurement.
FORGOTTEN_SHARE = 0.1
# Even a user's function slips, so that a call that it never makes can still be answered.
_USERS_SLIP = 1e-7
# What a naive player's other calls fall short by, in points: enough that only a slip makes them.
_NEVER = -8.0
_TRUMPS_TO_COINCHE, _TRUMPS_TO_SURCOINCHE, _TRUMPS_TO_BACK_PARTNER = 4, 5, 3


@functools.cache
def _chances_by_fancy(choices: int, likes: int) -> Array:
    sets = np.arange(1 << likes)
    values = np.full((choices, len(sets)), _NEVER, np.float32)
    values[:likes][sets >> np.arange(likes)[:, None] & 1 == 1] = values[-1, 0] = 0
    return soft_chances(values)


def naive_chances(auction: Auction) -> Array:
    """The naive bidder's chances [choice, set], by the set of first calls he fancies. With none, he makes the last."""
    return _chances_by_fancy(len(auction.choices), len(SUITS) if auction.contract is None else 1)


def naive_needs(auction: Auction) -> tuple[int, int]:
    """The trumps, and how many of them the naive bidder needs to double."""
    if auction.contract is None:
        return 0, NAMING
    to_surcoinche = _TRUMPS_TO_SURCOINCHE if auction.seat == auction.namer else _TRUMPS_TO_BACK_PARTNER
    return suit_cards(auction.contract), to_surcoinche if auction.doublings else _TRUMPS_TO_COINCHE


class _NaiveBidder:
    """A beginner's bidding: he names his longest suit, never passes, and doubles on the length of his trumps."""

    def chances(self, hands: Array, auction: Auction) -> Array:
        fancied_calls(np.ascontiguousarray(hands), *naive_needs(auction), fancied := np.empty(len(hands), np.uint8))
        return naive_chances(auction).take(fancied, axis=1)


NAIVE = _NaiveBidder()


@runtime_checkable
class _HasABidder(Protocol):
    """A bidding function that can also answer for many hands at once, as a crib sheet can under its own rules."""

    def bidder_under(self, rules: Rules) -> Bidder | None: ...


@dataclass(frozen=True)
class _UsersBidder:
    """Bids by a function that the user gave, which is mostly asked about one hand at a time."""

    function: BiddingFunction
    states: Array | None

    def chances(self, hands: Array, auction: Auction) -> Array:
        own = self.function.bidder_under(auction.rules) if isinstance(self.function, _HasABidder) else None
        chances = own.chances(hands, auction) if own else self._hand_by_hand(hands, auction)
        return np.ascontiguousarray(chances * (1 - _USERS_SLIP * len(auction.choices)) + _USERS_SLIP)

    def _hand_by_hand(self, hands: Array, auction: Auction) -> Array:
        scores: list[Pair | None] = [None] * len(hands)
        if self.states is not None:
            pairs = np.broadcast_to(self.states[:2], (2, len(hands))).T.tolist()
            scores = [for_seat((dealers, others), auction.seat) for dealers, others in pairs]

        @functools.cache
        def ask(hand: str, score: Pair | None) -> list[float]:
            stop_if_asked()
            return chances_from(self.function, hand, auction, score)

        return np.array(list(map(ask, dotted_hands(hands), scores)), np.float32).reshape(-1, len(auction.choices)).T


@functools.cache
def _a_point_of_each_leaning(rules: Rules) -> Array:
    """What one point of naming, of doubling and of no-trump adds to a call's value, [situation, leaning]."""
    points = np.zeros((SITUATIONS, len(LEANINGS)), np.float32)
    points[PASSING, _NAMING] = -1
    for auction in Auction(rules).decisions:
        if auction.contract is not None:
            stake = multiplier(rules, auction.contract == NO_TRUMP, auction.doublings)
            points[situation(auction, auction.choices[0])[0], _DOUBLING] = stake
        elif CONTRACTS[NO_TRUMP] in auction.choices:
            points[situation(auction, CONTRACTS[NO_TRUMP])[0], _NO_TRUMP] = 1
    return points


@functools.lru_cache(maxsize=64)
def _points_added(rules: Rules, leanings: tuple[float, ...]) -> Array:
    """What these leanings add to the value of each situation's call, as a column."""
    return _a_point_of_each_leaning(rules) @ np.array(leanings, np.float32)[:, None]


def leaning_effects(auction: Auction) -> Array:
    """What one point of each leaning adds to the value of each choice at this decision, [choice, leaning]."""
    effects, calls = np.zeros((len(auction.choices), len(LEANINGS)), np.float32), valued_calls(auction)
    effects[: len(calls)] = _a_point_of_each_leaning(auction.rules)[[situation(auction, call)[0] for call in calls]]
    return effects


@dataclass(frozen=True)
class BidderFactory:
    """Makes the simulated bidder for any style of bidding. To bid at a score it needs the model of the `manche`."""

    rules: Rules
    fitted: FittedBidder
    manche: Manche | None = None

    def bidder(self, player: Player, states: Array | None = None) -> Bidder:
        """The bidder for one player, at the scores `states` as `Manche` has them; without any, he bids for points."""
        if callable(player.style):
            return _UsersBidder(player.style, states)
        if player.style == "naive":
            return NAIVE
        leanings = _points_added(self.rules, leanings_of(player))
        if states is not None and player.style != "points":
            assert self.manche is not None
            leanings = leanings + self.manche.leanings_at(states)
        return FittedBidder(self.fitted.tables, np.ascontiguousarray(leanings))

    def bidders(self, players: Seating, standing: Standing, own_seat: int | None = None) -> list[Bidder]:
        """A bidder for each seat. Whoever asks for advice has the score in mind, but the others sometimes forget it."""
        states = states_of(standing)
        bidders = [self.bidder(player, states) for player in players]
        for seat, style in enumerate(player.style for player in players):
            if states is not None and seat != own_seat and not callable(style) and style not in ("naive", "points"):
                bidders[seat] = MixedBidder(
                    ((1 - FORGOTTEN_SHARE, bidders[seat]), (FORGOTTEN_SHARE, self.bidder(players[seat])))
                )
        return bidders


def states_of(standing: Standing) -> Array | None:
    """The score and the carried tie as the column [3, 1] that `Manche` takes; None without a score."""
    return None if standing.score is None else np.array([*standing.score, standing.carried])[:, None]
