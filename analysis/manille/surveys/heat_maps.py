"""What calls are worth on average, by the few things that a player sees at a glance."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

import numpy as np

from manille.engine.arrays import TOP_TRICKS, holdings, suit_lengths, suit_strengths
from manille.engine.stats.estimate import Estimate
from manille.engine.stats.tally import Tally
from manille.game.auction import DECISIONS, PASS, Auction
from manille.game.cards import CONTRACTS, HAND_SIZE, MANILLE, NO_TRUMP, RANKS, SUIT_SIZE, SUITS
from manille.kernels.arrays import Array
from manille.surveys.leads import LEADERS, leader_of
from manille.surveys.survey_data import SurveyData

# A suit's top cards are its 10, ace and king: the three highest bits of its holding.
_LOWEST_TOP_CARD = RANKS.index("K")
_TOP_CARDS = range(MANILLE, _LOWEST_TOP_CARD - 1, -1)
_MOST_TOP_TRICKS = 7
_FEWEST_HANDS = 5


class Topic(StrEnum):
    """What a heat map shows: the value of naming the longest suit, or what a call or a lead gains over the others."""

    TRUMPS = "trumps"
    NAMING = "naming"
    GOING_NO_TRUMP = "no-trump"
    DOUBLING = "doubling"
    DOUBLING_NO_TRUMP = "doubling no-trump"
    LEADING_TRUMPS = "leading trumps"
    LEADING_SIDE_SUIT = "leading a side suit"
    LEADING_NO_TRUMP = "leading at no-trump"


class HeatMapCell(NamedTuple):
    """The mean points of the surveyed hands that fall in one cell of a heat map, and how many they are."""

    points: Estimate
    share: float  # of the hands at this decision
    hands: int


@dataclass(frozen=True)
class HeatMap:
    """A grid of what one call or lead scores or gains over its alternative, by two features of the hand.

    Rows are a suit's length, and columns its top cards. For a call at no-trump they are manilles and top tricks.
    """

    decision: str
    topic: Topic
    cells: dict[tuple[int, int], HeatMapCell]
    share_gaining: Estimate  # of the hands, those whose figure is above zero
    hands: int

    @property
    def by_trumps(self) -> bool:
        """Whether the axes are a suit's length and top cards, and not manilles and top tricks."""
        return self.topic not in (Topic.GOING_NO_TRUMP, Topic.DOUBLING_NO_TRUMP)

    @property
    def counts_suits(self) -> bool:
        """Whether a hand is on the map once for each suit that it could lead."""
        return self.topic in (Topic.LEADING_SIDE_SUIT, Topic.LEADING_NO_TRUMP)

    def column_name(self, column: int) -> str:
        """A column's heading: its top cards, such as `10 K`, or its number of top tricks."""
        if self.by_trumps:
            return " ".join(RANKS[rank] for rank in _TOP_CARDS if column << _LOWEST_TOP_CARD >> rank & 1) or "-"
        return f"{column}+" if column == _MOST_TOP_TRICKS else str(column)


def _trump_places(hands: Array, suits: Array | int) -> Array:
    """Each hand's row and column on a map: the length of this suit, and its top cards."""
    trumps = holdings(hands)[np.arange(len(hands)), suits]
    return np.array([np.bitwise_count(trumps), trumps >> _LOWEST_TOP_CARD])


def _no_trump_places(hands: Array) -> Array:
    """Each hand's row and column on a map of no-trump: its manilles, and its top tricks."""
    held = holdings(hands)
    return np.array([(held >> MANILLE).sum(axis=1), np.minimum(TOP_TRICKS[held].sum(axis=1), _MOST_TOP_TRICKS)], int)


def _call_figures(survey: SurveyData) -> Iterator[tuple[Topic, Array, Array]]:
    """Each topic that a survey of a call bears on, with every hand's row and column on the map, and its figure."""
    auction, hands, values = survey.auction, survey.hands, survey.values
    if auction.contract == NO_TRUMP:
        yield Topic.DOUBLING_NO_TRUMP, _no_trump_places(hands), values[0] - values[1]
    elif auction.contract is not None:
        yield Topic.DOUBLING, _trump_places(hands, auction.contract), values[0] - values[1]
    else:
        longest = suit_strengths(hands).argmax(axis=1)
        places, worth = _trump_places(hands, longest), values[longest, np.arange(len(hands))]
        yield Topic.TRUMPS, places, worth
        if PASS in auction.choices:
            yield Topic.NAMING, places, worth - survey.value_of(PASS)
        if CONTRACTS[NO_TRUMP] in auction.choices:
            best_other = np.delete(values, NO_TRUMP, 0).max(axis=0)
            yield Topic.GOING_NO_TRUMP, _no_trump_places(hands), values[NO_TRUMP] - best_other


def _lead_figures(survey: SurveyData) -> Iterator[tuple[Topic, Array, Array, Array]]:
    """For each suit, and the hands that have a choice of it: what its best card gains over the other suits' best."""
    best = np.nan_to_num(survey.values, nan=-np.inf).reshape(len(SUITS), SUIT_SIZE, -1).max(axis=1)
    contract, lengths = survey.auction.contract, suit_lengths(survey.hands)
    for suit in range(len(SUITS)):
        topic = {NO_TRUMP: Topic.LEADING_NO_TRUMP, suit: Topic.LEADING_TRUMPS}.get(
            contract or 0, Topic.LEADING_SIDE_SUIT
        )
        if (some := (lengths[:, suit] > 0) & (lengths[:, suit] < HAND_SIZE)).any():
            gains = best[suit, some] - np.delete(best, suit, axis=0)[:, some].max(axis=0)
            yield topic, _trump_places(survey.hands[some], suit), gains, survey.weights[some]


def _heat_map(decision: str, topic: Topic, places: Array, figures: Array, weights: Array) -> HeatMap:
    cells = {}
    for row, column in np.unique(places, axis=1).T.tolist():
        there = (places[0] == row) & (places[1] == column)
        if (count := int(there.sum())) >= _FEWEST_HANDS:
            tally = Tally.of([figures[there]], weights[there])
            cells[row, column] = HeatMapCell(tally.estimate(0), tally.weight / weights.sum(), count)
    return HeatMap(decision, topic, cells, Tally.of([figures > 0], weights).share(0), len(weights))


def decision_of(auction: Auction) -> str:
    """The kind of decision that is surveyed after these calls: one of the `DECISIONS` or of the `LEADERS`."""
    return auction.decision if auction.choices else leader_of(auction)


def heat_maps(surveys: Sequence[SurveyData]) -> list[HeatMap]:
    """Make a map for each kind of decision and topic, weighing its situations by how often they come up."""
    parts: dict[tuple[str, Topic], list[Sequence[Array]]] = {}
    for survey in surveys:
        if survey.auction.choices:
            for topic, places, figures in _call_figures(survey):
                parts.setdefault((survey.auction.decision, topic), []).append((places, figures, survey.weights))
        else:
            for topic, places, figures, weights in _lead_figures(survey):
                parts.setdefault((leader_of(survey.auction), topic), []).append((places, figures, weights))
    return [
        _heat_map(decision, topic, *(np.concatenate(arrays, axis=-1) for arrays in zip(*some, strict=True)))
        for decision in (*DECISIONS, *LEADERS)
        for topic in Topic
        if (some := parts.get((decision, topic)))
    ]
