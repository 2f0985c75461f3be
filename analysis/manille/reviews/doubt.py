"""The benefit of the doubt: a choice in a half-remembered deal is wrong only if it is so in every version of it."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from manille.coach.coaching import lesson_against, second_look
from manille.game.cards import PACK_SIZE, Card, bit, listed, mask_of
from manille.game.deal import DealState
from manille.game.question import Question
from manille.reviews.grades import GradedChoice
from manille.search.settings import Settings
from manille.text.language import marked, say, speaking

_ONE_VERSION = marked(
    "This reason is for one way to fill the record's gaps; the choice is wrong however they are filled."
)


class Version(NamedTuple):
    """One way that a decision may have been: what its player knew, and what he chose."""

    question: Question
    move: str


def _most_different_first(deals: Sequence[DealState], seat: int, step: int) -> Iterator[DealState]:
    """The deals that a seat could tell apart once the move at this step was made, each far from those before it."""
    cards = max(step + 1 - len(deals[0].auction.calls), 0)
    seen: dict[tuple[int, tuple[Card, ...]], DealState] = {}
    for deal in deals:
        seen.setdefault((deal.hands[seat], deal.played[:cards]), deal)
    # His own hand and card count for more than all the cards before.
    own = [hand << PACK_SIZE | mask_of(played[-1:]) for hand, played in seen]
    past = [sum(bit(card) << PACK_SIZE * place for place, card in enumerate(played)) for _, played in seen]

    def distance(one: int, other: int) -> int:
        return PACK_SIZE * (own[one] ^ own[other]).bit_count() + (past[one] ^ past[other]).bit_count()

    distinct, apart = list(seen.values()), dict.fromkeys(range(len(seen)), math.inf)
    while apart:
        yield distinct[last := max(apart, key=apart.__getitem__)]
        apart = {other: min(nearest, distance(last, other)) for other, nearest in apart.items() if other != last}


def versions_of(deal: DealState, before: DealState) -> Iterator[Version]:
    """Each distinct version of the deal's next move from the position `before`. A full record has only one."""
    question, step = before.question(), len(before.moves)
    yield Version(question, deal.moves[step])
    for auction in (deal.auction, *deal.other_auctions) if deal.has_gaps else ():
        calls = auction if question.history else auction.steps[deal.step_under(auction, step) or 0][0]
        for other in _most_different_first(deal.completions, question.seat, step):
            if other is not deal or auction != deal.auction:
                played, hand = other.played[: len(before.played)], other.held_at(step, question.seat)
                yield Version(Question(hand, calls, (), played, deal.standing), other.moves[step])


def kindest_grade(deal: DealState, grades: dict[Version, GradedChoice], settings: Settings) -> GradedChoice:
    """Grade a choice by the version that cleared it, or else by the one in which it cost least.

    A wrong choice gets its lesson at once, and its `best` lists each card that is the best in some version.
    """
    first, *_ = grades.values()
    (question, move), kindest = min(grades.items(), key=lambda entry: (entry[1].is_wrong, entry[1].cost.points))
    graded = first._replace(cost=(cost := kindest.cost))
    if graded.is_wrong:
        lesson = lesson_against(second_look(question, settings), cost.best, move, with_cost=False)
        for lang in lesson.texts if len(grades) > 1 else ():
            with speaking(lang):
                lesson.texts[lang] += f" {say(_ONE_VERSION)}"
        best = listed(dict.fromkeys(each.cost.best for each in (kindest, *grades.values())))
        graded = graded._replace(cost=replace(cost, best=best), lesson=lesson)
    return graded.as_shown_in(deal)
