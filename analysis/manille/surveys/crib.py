"""A point count that a player can do in his head, fitted to surveys.

A hand has trump points for each suit, side points for the other three, and no-trump points. Each decision
compares one of those with a threshold. The weights and the thresholds are the whole numbers that score most on the
hands surveyed, found by changing one or two weights at a time.
"""

import itertools
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from manille.engine.arrays import LENGTHS, RANKS_HELD, TOP_TRICKS, holdings, suit_strengths
from manille.game.auction import PASS, Auction, opening
from manille.game.cards import CONTRACTS, NO_TRUMP, NORTH, RANKS
from manille.game.rules import Rules
from manille.kernels.arrays import Array
from manille.surveys.survey_data import SurveyData

TRUMP, SIDE, PLAIN = COUNTS = range(3)
_HONOURS = ("10", "A", "K", "Q")
# What can be counted in one suit, [holding].
ITEMS = {rank: RANKS_HELD[:, RANKS.index(rank)] for rank in _HONOURS} | {
    "card": LENGTHS,
    "void": LENGTHS == 0,
    "top trick": TOP_TRICKS,
}
Weights = Mapping[tuple[int, str], int]
_FIRST_WEIGHTS = {
    TRUMP: {"card": 5, "10": 4, "A": 2, "K": 1, "Q": 0},
    SIDE: {"10": 4, "A": 2, "K": 1, "void": 0},
    PLAIN: {"10": 2, "A": 1, "K": 0, "top trick": 2},
}
# Small weights keep the sums easy.
_HEAVIEST = {TRUMP: 6, SIDE: 6, PLAIN: 3}
# More hands change no whole number.
_MOST_HANDS = 30_000

# A yes-or-no question: the kind of decision, whether the dealer passed, and whether the call is about no-trump.
CallKind = tuple[str, bool, bool]


def _call_kind(auction: Auction, no_trump: bool) -> CallKind:
    return auction.decision, auction.namer == NORTH, no_trump


def points_with_a_rule(rules: Rules, decision: str, no_trump: bool) -> list[Auction]:
    """The points of the auction at which a kind of decision has a threshold of its own: one for each possible namer."""
    points = [point for point in opening(rules).decisions if point.decision == decision]
    points = [point for point in points if point.contract is None or (point.contract == NO_TRUMP) == no_trump]
    return list({point.namer: point for point in points}.values())


class _HandPoints:
    """The trump points, side points and no-trump points of many hands, under one set of point-count weights."""

    def __init__(self, weights: Weights, hands: Array, contract: int | None) -> None:
        """Count the hands' points for this contract or, without one, for each hand's suit with most trump points."""
        tables = np.zeros((len(COUNTS), len(LENGTHS)), np.int16)
        for (count, item), weight in weights.items():
            tables[count] += weight * ITEMS[item]
        # [suit, hand], which numpy adds up far faster than the other way round.
        held = np.ascontiguousarray(holdings(hands).T, np.intp)
        trump, side, plain = (table.take(held) for table in tables)
        self.suit = np.full(len(hands), (contract or 0) % NO_TRUMP)
        if contract is None:
            # Of suits with equal points, the longer, and then the higher.
            self.suit = (trump.astype(int) << 16 | suit_strengths(hands).T).argmax(axis=0)
        chosen = self.suit, np.arange(len(hands))
        self.trump: Array = trump[chosen]
        self.side: Array = side.sum(axis=0) - side[chosen]
        self.plain: Array = plain.sum(axis=0)

    def for_double(self, auction: Auction) -> Array:
        """The points by which a double of this auction's contract is decided."""
        return self.plain if auction.contract == NO_TRUMP else self.trump + self.side


@dataclass(frozen=True)
class PointCountBidder:
    """Bids by a crib sheet: he counts points for his cards, and makes a call if they reach its threshold."""

    weights: Weights
    thresholds: Mapping[CallKind, int | None]  # None for a call that he never makes

    def threshold(self, auction: Auction, no_trump: bool) -> int | None:
        """The points that he needs to name or double here, in a suit or at no-trump; None if he never does.

        A double that was not surveyed takes its threshold from the same double under the other namer's contract.
        A dealer who was not surveyed always names a suit.
        """
        decision, passed, _ = situation = _call_kind(auction, no_trump)
        unsurveyed = 0 if auction.contract is None and not no_trump else None
        return self.thresholds.get(situation, self.thresholds.get((decision, not passed, no_trump), unsurveyed))

    def call(self, hand: int, auction: Auction) -> str:
        return auction.choices[self.chances(np.array([hand], np.uint32), auction).argmax()]

    def chances(self, hands: Array, auction: Auction) -> Array:
        """[choice, hand]: 1 for the call that he makes with each hand, and 0 for the others."""
        count = _HandPoints(self.weights, hands, auction.contract)

        def reaches(points: Array, no_trump: bool) -> Array:
            threshold = self.threshold(auction, no_trump)
            return np.zeros(len(hands), bool) if threshold is None else points >= threshold

        if auction.contract is None:
            calls = np.where(reaches(count.trump, False), count.suit, len(auction.choices) - 1)
            calls[reaches(count.plain, True)] = NO_TRUMP
        else:
            calls = ~reaches(count.for_double(auction), auction.contract == NO_TRUMP)
        return np.array([calls == choice for choice in range(len(auction.choices))], np.float32)


def _best_threshold(points: Array, gains: Array) -> tuple[int | None, float]:
    """The threshold that gains most when every hand that reaches it says yes, and that gain."""
    above = np.append(np.bincount(points, gains)[::-1].cumsum()[::-1], 0)
    threshold = int(above.argmax())
    return (threshold if threshold < len(above) - 1 else None), float(above[threshold])


def _fit_naming(survey: SurveyData, count: _HandPoints, thresholds: dict[CallKind, int | None]) -> float:
    """Fit the threshold for naming a suit, and then the one for no-trump. Returns what the hands score by them."""
    auction = survey.auction
    worth = survey.values[count.suit, np.arange(len(count.suit))] * survey.weights
    if PASS in auction.choices:
        passing = survey.value_of(PASS) * survey.weights
        threshold = thresholds[_call_kind(auction, False)] = _best_threshold(count.trump, worth - passing)[0]
        worth = passing if threshold is None else np.where(count.trump >= threshold, worth, passing)
    gain = 0.0
    if CONTRACTS[NO_TRUMP] in auction.choices:
        thresholds[_call_kind(auction, True)], gain = _best_threshold(
            count.plain, survey.values[NO_TRUMP] * survey.weights - worth
        )
    return float(worth.sum()) + gain


def _best_bidder(weights: Weights, surveys: Sequence[SurveyData]) -> tuple[float, PointCountBidder]:
    """The best thresholds for these weights, as a bidder, after what he scores a deal (but for a constant)."""
    total, thresholds = 0.0, dict[CallKind, int | None]()
    for survey in surveys:
        auction = survey.auction
        count = _HandPoints(weights, survey.hands, auction.contract)
        if auction.contract is None:
            total += _fit_naming(survey, count, thresholds)
        else:
            gains = (survey.values[0] - survey.values[1]) * survey.weights
            thresholds[_call_kind(auction, auction.contract == NO_TRUMP)], gain = _best_threshold(
                count.for_double(auction), gains
            )
            total += gain
    return total, PointCountBidder(weights, thresholds)


def _by_rule(surveys: Sequence[SurveyData]) -> list[SurveyData]:
    """Join the surveys that one threshold must serve: a surcoinche is the same whoever coinched."""
    alike: dict[CallKind, list[SurveyData]] = {}
    for survey in surveys:
        alike.setdefault(_call_kind(survey.auction, survey.auction.contract == NO_TRUMP), []).append(survey)
    return [
        SurveyData(
            some[0].auction,
            np.concatenate([survey.hands for survey in some]),
            np.concatenate([survey.weights for survey in some]),
            np.concatenate([survey.values for survey in some], axis=1),
        )
        for some in alike.values()
    ]


def best_thresholds(weights: Weights, surveys: Sequence[SurveyData]) -> PointCountBidder:
    """The bidder who counts by these weights, with the thresholds that score most on the surveyed hands."""
    return _best_bidder(weights, _by_rule(surveys))[1]


def _follows_the_ranks(weights: Weights) -> bool:
    """Whether no card outweighs a higher one, as the noise in a few hands could make it."""
    pairs = itertools.product(COUNTS, itertools.pairwise(_HONOURS))
    return all(weights.get((count, high), 0) >= weights.get((count, low), 0) for count, (high, low) in pairs)


def _neighbours(weights: Weights, changes: int) -> Iterator[Weights]:
    """Every allowed set of weights that differs from these by one point in so many of them."""
    for keys in itertools.combinations(weights, changes):
        # No-trump points are never added to the others, so changing both at once finds nothing new.
        if len({count == PLAIN for count, _ in keys}) == 1:
            for steps in itertools.product((-1, 1), repeat=changes):
                changed = {key: weights[key] + step for key, step in zip(keys, steps, strict=True)}
                in_range = all(0 <= weight <= _HEAVIEST[count] for (count, _), weight in changed.items())
                if in_range and _follows_the_ranks(neighbour := {**weights, **changed}):
                    yield neighbour


def _thinned(survey: SurveyData) -> SurveyData:
    """An even sample of a large survey's hands, with the same total weight."""
    some = slice(None, None, -(-len(survey.hands) // _MOST_HANDS))
    weights = survey.weights[some] * (survey.weights.sum() / survey.weights[some].sum())
    return SurveyData(survey.auction, survey.hands[some].copy(), weights, survey.values[:, some])


def fit_crib(surveys: Sequence[SurveyData]) -> PointCountBidder:
    """Find the point count that scores most on the surveyed hands."""
    surveys = list(map(_thinned, _by_rule(surveys)))
    first = {(count, item): weight for count, items in _FIRST_WEIGHTS.items() for item, weight in items.items()}
    (score, crib), changes = _best_bidder(first, surveys), 1
    while changes <= 2:
        tried = (_best_bidder(weights, surveys) for weights in _neighbours(crib.weights, changes))
        if (best := max(tried, key=lambda found: found[0]))[0] > score:
            (score, crib), changes = best, 1
        else:
            changes += 1
    return crib
