"""What calls are worth on average, by the few things that a player sees at a glance."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from manille.engine.arrays import TOP_TRICKS, holdings, suit_lengths, suit_strengths
from manille.engine.estimate import Estimate
from manille.engine.tally import Tally
from manille.game.auction import DECISIONS, PASS
from manille.game.cards import CONTRACTS, HAND_SIZE, MANILLE, NO_TRUMP, RANKS, SUIT_SIZE, SUITS
from manille.kernels.arrays import Array
from manille.surveys.leads import LEADERS, leader_of
from manille.surveys.survey_data import SurveyData

# What a map shows: the value of naming the longest suit, or what a call gains over the alternative.
TRUMPS, NAMING, GOING_NO_TRUMP, DOUBLING, DOUBLING_NO_TRUMP, LEADING_TRUMPS, LEADING_SIDE_SUIT, LEADING_NO_TRUMP = (
    TOPICS
) = (
    "trumps",
    "naming",
    "no-trump",
    "doubling",
    "doubling no-trump",
    "leading trumps",
    "leading a side suit",
    "leading at no-trump",
)
# A suit's top cards are its 10, ace and king: the three highest bits of its holding.
_LOWEST_TOP_CARD = RANKS.index("K")
_TOP_CARDS = range(MANILLE, _LOWEST_TOP_CARD - 1, -1)
_MOST_TOP_TRICKS = 7
_FEWEST_HANDS = 5


class HeatMapCell(NamedTuple):
    points: Estimate
    share: float  # of the hands at this decision
    hands: int


@dataclass(frozen=True)
class HeatMap:
    """Rows are a suit's length and columns its top cards. For a call at no-trump: manilles and top tricks."""

    decision: str
    topic: str
    cells: dict[tuple[int, int], HeatMapCell]
    share_gaining: Estimate  # of the hands, those whose figure is above zero
    hands: int

    @property
    def by_trumps(self) -> bool:
        return self.topic not in (GOING_NO_TRUMP, DOUBLING_NO_TRUMP)

    def column_name(self, column: int) -> str:
        if self.by_trumps:
            return " ".join(RANKS[rank] for rank in _TOP_CARDS if column << _LOWEST_TOP_CARD >> rank & 1) or "-"
        return f"{column}+" if column == _MOST_TOP_TRICKS else str(column)


def _trump_places(hands: Array, suits: Array | int) -> Array:
    trumps = holdings(hands)[np.arange(len(hands)), suits]
    return np.array([np.bitwise_count(trumps), trumps >> _LOWEST_TOP_CARD])


def _no_trump_places(hands: Array) -> Array:
    held = holdings(hands)
    return np.array([(held >> MANILLE).sum(axis=1), np.minimum(TOP_TRICKS[held].sum(axis=1), _MOST_TOP_TRICKS)], int)


def _figures(survey: SurveyData) -> Iterator[tuple[str, Array, Array]]:
    """Each topic that a survey speaks to, with every hand's place on the map and its figure."""
    auction, hands, values = survey.auction, survey.hands, survey.values
    if auction.contract == NO_TRUMP:
        yield DOUBLING_NO_TRUMP, _no_trump_places(hands), values[0] - values[1]
    elif auction.contract is not None:
        yield DOUBLING, _trump_places(hands, auction.contract), values[0] - values[1]
    else:
        longest = suit_strengths(hands).argmax(axis=1)
        places, worth = _trump_places(hands, longest), values[longest, np.arange(len(hands))]
        yield TRUMPS, places, worth
        if PASS in auction.choices:
            yield NAMING, places, worth - survey.value_of(PASS)
        if CONTRACTS[NO_TRUMP] in auction.choices:
            yield GOING_NO_TRUMP, _no_trump_places(hands), values[NO_TRUMP] - np.delete(values, NO_TRUMP, 0).max(axis=0)


def _lead_figures(survey: SurveyData) -> Iterator[tuple[str, Array, Array, Array]]:
    """For each suit, and the hands that have a choice of it: what its best card gains over the other suits' best."""
    best = np.nan_to_num(survey.values, nan=-np.inf).reshape(len(SUITS), SUIT_SIZE, -1).max(axis=1)
    contract, lengths = survey.auction.contract, suit_lengths(survey.hands)
    for suit in range(len(SUITS)):
        topic = LEADING_NO_TRUMP if contract == NO_TRUMP else LEADING_TRUMPS if suit == contract else LEADING_SIDE_SUIT
        if (some := (lengths[:, suit] > 0) & (lengths[:, suit] < HAND_SIZE)).any():
            gains = best[suit, some] - np.delete(best, suit, axis=0)[:, some].max(axis=0)
            yield topic, _trump_places(survey.hands[some], suit), gains, survey.weights[some]


def _heat_map(decision: str, topic: str, places: Array, figures: Array, weights: Array) -> HeatMap:
    cells = {}
    for row, column in np.unique(places, axis=1).T.tolist():
        there = (places[0] == row) & (places[1] == column)
        if (count := int(there.sum())) >= _FEWEST_HANDS:
            tally = Tally.of([figures[there]], weights[there])
            cells[row, column] = HeatMapCell(tally.estimate(0), tally.weight / weights.sum(), count)
    return HeatMap(decision, topic, cells, Tally.of([figures > 0], weights).share(0), len(weights))


def heat_maps(surveys: Sequence[SurveyData]) -> list[HeatMap]:
    """Situations of one kind of decision share a map, each weighed by how often it comes up."""
    parts: dict[tuple[str, str], list[tuple[Array, Array, Array]]] = {}
    for survey in surveys:
        if survey.auction.choices:
            for topic, places, figures in _figures(survey):
                parts.setdefault((survey.auction.decision, topic), []).append((places, figures, survey.weights))
        else:
            for topic, *part in _lead_figures(survey):
                parts.setdefault((leader_of(survey.auction), topic), []).append((part[0], part[1], part[2]))
    return [
        _heat_map(decision, topic, *(np.concatenate(arrays, axis=-1) for arrays in zip(*some, strict=True)))
        for decision in (*DECISIONS, *LEADERS)
        for topic in TOPICS
        if (some := parts.get((decision, topic)))
    ]
