"""What would change the verdict on a call: another score, or one other card."""

import dataclasses
import itertools
from collections.abc import Iterator
from typing import NamedTuple

from manille.engine.beliefs.layouts import Knowledge, Layouts
from manille.engine.stats.estimate import Appraisal
from manille.game.cards import PACK, Card, bit, cards_in, rank_of, suit_of
from manille.game.question import Question
from manille.game.standing import Pair, for_seat
from manille.search.findings import Findings
from manille.search.settings import Settings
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


def _one_card_swaps(question: Question) -> Iterator[tuple[tuple[Card, Card], Question]]:
    promised = sum(
        {bit(card) for fact in question.facts if question.seat not in fact.seats for card in cards_in(fact.has)}
    )
    for give, take in itertools.product(cards_in(question.hand), cards_in(PACK ^ question.hand ^ promised)):
        changed = dataclasses.replace(question, hand=question.hand ^ bit(give) ^ bit(take))
        if not question.facts or Layouts(Knowledge.of(changed)).count:
            yield (give, take), changed


def one_card_flips(findings: Findings, settings: Settings) -> list[Flip]:
    """The swaps after which the best choice is clearly best no longer, smallest change first."""
    swaps, flips = dict(_one_card_swaps(findings.question)), []
    for (give, take), changed in zip(swaps, value_all(list(swaps.values()), settings), strict=True):
        former = changed.option(findings.options[0].choice)
        if not former.ties_with_best:
            flips.append(Flip(give, take, changed.options[0].choice, former.behind))
    return sorted(
        flips, key=lambda flip: (suit_of(flip.give) != suit_of(flip.take), abs(rank_of(flip.give) - rank_of(flip.take)))
    )
