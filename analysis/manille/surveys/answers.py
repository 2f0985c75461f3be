"""The answers that a player can repeat for many hands. Suits that differ only in name go by their length."""

import functools
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from manille.display.situation import action
from manille.display.words import doing, label
from manille.engine.arrays import suit_strengths
from manille.game.cards import HAND_SIZE, SUIT_COUNT, SUITS
from manille.game.facts import Fact
from manille.kernels.arrays import Array
from manille.surveys.leads import leads_against
from manille.surveys.plan import SurveyPlan, decider
from manille.text.language import ENGLISH, in_words, marked, say, speaking, terms

_OF_FOUR = (
    marked("your longest suit"),
    marked("your second-longest suit"),
    marked("your third-longest suit"),
    marked("your shortest suit"),
)
_OF_TWO_LONGEST = marked("the stronger of your two longest suits"), marked("the weaker of your two longest suits")
_OF_ONLY_TWO = marked("the stronger of your two suits"), marked("the weaker of your two suits")
_OF_THREE = marked("the longest of {suits}"), marked("the second-longest of {suits}"), marked("the shortest of {suits}")
_OF_TWO = marked("the longer of {suits}"), marked("the shorter of {suits}")
_OF_TWO_EQUALS = marked("the stronger of {suits}"), marked("the weaker of {suits}")


class Answer(NamedTuple):
    """A choice in words that fit any hand of a survey: a call, a suit by its length, or a kind of lead."""

    call: str | None  # if it is simply this one
    words: Callable[[], str]
    picks: Callable[[Array], Array]  # for some hands, the number of the choice, or −1 for a hand that has none such

    @property
    def name(self) -> str:
        """What data calls it, in English."""
        with speaking(ENGLISH):
            return self.call or self.words()

    @property
    def as_advice(self) -> str:
        return action(self.call) if self.call else say("Name {suit}", suit=self.words())

    @property
    def as_subject(self) -> str:
        return doing(self.call) if self.call else say("naming {suit}", suit=self.words())


def _in_any_order(facts: Sequence[Fact]) -> set[object]:
    return {frozenset(fact.any_of) or fact for fact in facts}


def alike_suits(plan: SurveyPlan) -> list[tuple[int, ...]]:
    """The groups of two or more suits of which neither the calls nor the facts tell one from another."""

    def are_alike(one: int, other: int) -> bool:
        swapped = [fact.with_suits_swapped(one, other) for fact in plan.facts]
        return plan.auction.contract not in (one, other) and _in_any_order(swapped) == _in_any_order(plan.facts)

    groups = {tuple(other for other in range(SUIT_COUNT) if are_alike(suit, other)) for suit in range(SUIT_COUNT)}
    return sorted(group for group in groups if group[1:])


def _parts_in_the_hand(suits: tuple[int, ...], plan: SurveyPlan) -> Sequence[str]:
    """The messages that name these suits by their length in the hand, from the longest to the shortest."""
    own = [fact for fact in plan.facts if fact.seats == (decider(plan.auction),)]
    if len(suits) == SUIT_COUNT:
        pairs = [fact.shape[0][0] for fact in own if fact.shape[1:2] == fact.shape[:1] != ()]
        first_two = (_OF_ONLY_TWO if 2 * pairs[0] == HAND_SIZE else _OF_TWO_LONGEST) if pairs else _OF_FOUR[:2]
        return (*first_two, *_OF_FOUR[2:])
    are_equally_long = any(fact.suit in suits and len(fact.lengths) == 1 for fact in own)
    return _OF_THREE if suits[2:] else _OF_TWO_EQUALS if are_equally_long else _OF_TWO


def _suit_by_its_part(suits: tuple[int, ...], place: int, message: str) -> Answer:
    """The answer that names whichever of these suits comes at this `place` in a hand, counting from its longest."""

    def picks(hands: Array) -> Array:
        by_strength = np.argsort(-suit_strengths(hands)[:, suits].astype(int), axis=1, kind="stable")
        return np.take(suits, by_strength[:, place])

    return Answer(None, lambda: say(message, suits=in_words([terms(SUITS[suit]) for suit in suits])), picks)


def answers_in(plan: SurveyPlan) -> list[Answer]:
    """The answers to a survey's question. For a call, each hand has just one of them for each choice."""
    auction = plan.auction
    if not auction.choices:
        assert auction.contract is not None
        return [
            Answer(None, functools.partial(say, lead.words), functools.partial(lead.cards, contract=auction.contract))
            for lead in leads_against(auction.contract)
        ]
    answers = [
        Answer(call, functools.partial(label, call), functools.partial(np.full_like, fill_value=number, dtype=int))
        for number, call in enumerate(auction.choices)
    ]
    for suits in alike_suits(plan) if auction.contract is None else ():
        for place, message in enumerate(_parts_in_the_hand(suits, plan)):
            answers[suits[place]] = _suit_by_its_part(suits, place, message)
    return answers


def for_each(answers: Sequence[Answer], hands: Array, figures: Array) -> Array:
    """Turn `figures[choice, hand]` into [answer, hand], with NaN where a hand has no such answer."""
    picks = np.array([answer.picks(hands) for answer in answers])
    return np.where(picks >= 0, np.take_along_axis(figures, picks, axis=0), np.nan)
