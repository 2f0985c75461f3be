"""What would change the verdict on a call: another score, or one other card."""

import dataclasses
import itertools
from typing import NamedTuple

from manille.engine.stats.estimate import Appraisal
from manille.game.cards import Card, cards_in, rank_of, suit_of
from manille.game.question import Question
from manille.game.standing import Pair, for_seat
from manille.search.findings import Findings
from manille.search.settings import Settings
from manille.search.swaps import with_card_swapped
from manille.search.values import value_all

_SHARES_OF_TARGET = (0, 0.2, 0.4, 0.6, 0.75, 0.88, 0.97)


def verdicts_by_score(question: Question, settings: Settings) -> dict[Pair, Findings]:
    """The call analysed again at each score (us, them) of a grid."""
    points = sorted({int(share * question.rules.target) for share in _SHARES_OF_TARGET})
    scores = list(itertools.product(points, points))
    standings = (dataclasses.replace(question.standing, score=for_seat(score, question.seat)) for score in scores)
    questions = [dataclasses.replace(question, standing=standing) for standing in standings]
    return dict(zip(scores, value_all(questions, settings), strict=True))


class Flip(NamedTuple):
    """An exchange of one card of the hand for another, after which a different call would be best."""

    give: Card
    take: Card
    best: str
    gain: Appraisal  # over the former best call: in points or, with a score, in the chance of the manche


def one_card_flips(findings: Findings, settings: Settings) -> list[Flip]:
    """The swaps after which the best choice is clearly best no longer, smallest change first."""
    question, flips = findings.question, []
    swaps = {
        (give, take): each
        for give in cards_in(question.hand)
        for take, each in with_card_swapped(question, give).items()
    }
    for (give, take), changed in zip(swaps, value_all(list(swaps.values()), settings), strict=True):
        former = changed.option(findings.options[0].choice)
        if not former.ties_with_best:
            flips.append(Flip(give, take, changed.options[0].choice, former.behind))
    return sorted(
        flips, key=lambda flip: (suit_of(flip.give) != suit_of(flip.take), abs(rank_of(flip.give) - rank_of(flip.take)))
    )
