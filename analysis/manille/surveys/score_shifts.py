"""How a crib sheet's thresholds move with the score.

The simulated bidder has a fitted leaning for every score. The sheet's own count is held against his values at the
sheet's score and at another, and each threshold moves by as much as his best one does.
"""

from collections.abc import Sequence
from dataclasses import replace

from manille.engine.bidding.bidders import FittedBidder
from manille.engine.bidding.styles import states_of
from manille.game.players import DEFAULT_PLAYER
from manille.game.standing import Pair, Standing, for_seat
from manille.models.fitted import Models
from manille.surveys.crib import CallKind, PointCountBidder, best_thresholds
from manille.surveys.survey_data import SurveyData

# Our points and theirs, in shares of the target.
_SCORES = (0, 0), (0.6, 0.2), (0.2, 0.6), (0.85, 0.6), (0.6, 0.85), (0.9, 0.9)


def _moved(own: int | None, here: int | None, there: int | None) -> int | None:
    """A sheet's `own` threshold, moved as the simulated bidder's moves from `here` to `there`.

    A threshold of None stands for never, and 0 for always.
    """
    if here == there:
        return own
    return max(own + there - here, 0) if own and here and there else there


def shifted_sheets(
    crib: PointCountBidder, surveys: Sequence[SurveyData], standings: Sequence[Standing], models: Models
) -> dict[Pair, PointCountBidder]:
    """The sheet with its thresholds moved to each of a few scores, which give its own side first.

    `standings` are the scores that it was made for: when its side deals, and when it defends.
    """

    def thresholds(by_side: Sequence[Standing]) -> dict[CallKind, int | None]:
        valued = []
        for survey in surveys:
            bidder = models.styles((0, 0)).bidder(DEFAULT_PLAYER, states_of(by_side[survey.auction.seat % 2]))
            assert isinstance(bidder, FittedBidder)
            valued.append(replace(survey, values=bidder.values(survey.hands, survey.auction)))
        return dict(best_thresholds(crib.weights, valued).thresholds)

    here, sheets, target = thresholds(standings), {}, models.rules.target
    for score in ((int(us * target), int(them * target)) for us, them in _SCORES):
        there = thresholds([Standing(for_seat(score, side)) for side in range(2)])
        moved = {kind: _moved(own, here[kind], there[kind]) for kind, own in crib.thresholds.items()}
        sheets[score] = replace(crib, thresholds=moved)
    return sheets
