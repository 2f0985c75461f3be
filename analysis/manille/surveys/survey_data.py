"""A survey's rows, as arrays."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from manille.engine.arrays import hands_of, holdings
from manille.game.auction import Auction
from manille.game.cards import CONTRACTS, HAND_SIZE, NO_TRUMP, SUIT_SIZE, SUITS
from manille.kernels.arrays import Array
from manille.surveys.shards import StoredSurvey
from manille.text.errors import NotationError

# The first of a survey's hands are enough to find a rule by, and keep the memory flat.
_MOST_HANDS = 20_000


class Rows(NamedTuple):
    """Surveyed hands, with what each choice is worth in points: at a score, the chance of the manche at its rate."""

    hands: Array
    weights: Array
    best: Array  # the number of each hand's first choice
    values: Array  # [choice, hand]; for a lead, NaN where the hand lacks the card
    errors: Array
    model_errors: Array  # 0 where an earlier release measured none

    @classmethod
    def of(cls, stored: StoredSurvey, columns: Any) -> "Rows":
        """Read a frame, or a dictionary of columns. Rows that lack a figure are refused."""
        plan, (level, rate) = stored.plan, stored.rate or (0, 1)
        names = [f"{choice}_manche" if stored.rate else choice for choice in plan.choices]
        try:
            hands, weights = hands_of(columns["hand"]), np.array(columns["weight"], float)
            best = np.array(list(map(plan.choices.index, columns["best"])))
            values, errors = (np.array([columns[name + end] for name in names], float) for end in ("", "_error"))
            model_errors = np.array([columns.get(f"{name}_model_error", 0 * weights) for name in names], float)
            # A lead has a figure for each card in the hand.
            if not (np.isfinite(weights * values).sum(axis=0) == len(plan.auction.choices or range(HAND_SIZE))).all():
                raise ValueError
        except (KeyError, ValueError, TypeError, AttributeError):
            raise NotationError("The rows in {path} are not as a survey wrote them.", path=stored.folder) from None
        return cls(hands, weights, best, (values - level) / rate, errors / rate, np.nan_to_num(model_errors) / rate)


def rows_by_shard(stored: StoredSurvey) -> Iterator[Rows]:
    return (Rows.of(stored, table.to_pydict()) for table in stored.tables())


def first_rows(stored: StoredSurvey) -> Rows:
    """The rows of a survey that has some, but no more than it takes to find a rule."""
    parts: list[Rows] = []
    for rows in rows_by_shard(stored):
        parts.append(rows)
        if sum(len(part.hands) for part in parts) >= _MOST_HANDS:
            break
    return Rows(*(np.concatenate(arrays, axis=-1) for arrays in zip(*parts, strict=True)))


@dataclass(frozen=True)
class SurveyData:
    """The hands surveyed at one point of the auction and each choice's value, as arrays. Trumps are renamed hearts."""

    auction: Auction
    hands: Array
    weights: Array  # they add up to how often a deal comes to this situation, in any suit
    values: Array  # [choice, hand]; for a lead, NaN where the hand lacks the card

    @classmethod
    def of(cls, auction: Auction, chance: float, hands: Array, weights: Array, values: Array) -> "SurveyData":
        """One survey's arrays with its trumps renamed hearts, since no suit is special."""
        if auction.contract is not None and auction.contract != NO_TRUMP:
            turned = np.roll(holdings(hands), CONTRACTS.index("hearts") - auction.contract, axis=1)
            hands, chance = turned.view(np.uint32).ravel(), chance * len(SUITS)
            if not auction.choices:
                values = np.roll(values, (CONTRACTS.index("hearts") - auction.contract) * SUIT_SIZE, axis=0)
        calls = tuple("hearts" if call in SUITS else call for call in auction.calls)
        return cls(Auction(auction.rules, calls), hands, weights * (chance / weights.sum()), values)

    def value_of(self, choice: str) -> Array:
        return self.values[self.auction.choices.index(choice)]  # type: ignore[no-any-return]


def pooled(surveys: Sequence[SurveyData]) -> list[SurveyData]:
    """Merge the surveys of each situation, which count by their size, and put them in the order of the auction."""
    found = []
    points = Auction(surveys[0].auction.rules).decisions
    for point in dict.fromkeys([*points, *(survey.auction for survey in surveys)]):
        if alike := [survey for survey in surveys if survey.auction == point]:
            hands = np.concatenate([survey.hands for survey in alike])
            weights = np.concatenate([survey.weights * len(survey.hands) / len(hands) for survey in alike])
            found.append(SurveyData(point, hands, weights, np.concatenate([survey.values for survey in alike], axis=1)))
    return found
