"""For a kind of hand: the choice to make as a rule, and what marks the hands that are exceptions to it."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from manille.engine.stats.estimate import DECIMALS, Appraisal
from manille.engine.stats.separating import separation, simple_facts, where_true
from manille.game.cards import HAND_SIZE
from manille.game.facts import Fact
from manille.kernels.arrays import Array
from manille.search.findings import NEAR_TIE
from manille.surveys.answers import Answer, alike_suits, for_each
from manille.surveys.plan import SurveyPlan, decider
from manille.surveys.survey_data import Rows

# A few hands have some feature in common by chance, so one must have this many on either side, and this share.
_FEWEST_ON_A_SIDE, _LEAST_SHARE = 5, 0.02
# A hand that is so many points from being an exception counts as 1/e of one.
_NEARLY = 3


class Example(NamedTuple):
    """A surveyed hand, its best choice, and how many points that is ahead of the next."""

    hand: int
    best: str
    lead: Appraisal


class Exceptions(NamedTuple):
    """The surveyed hands of a kind on which the usual answer is clearly not the best."""

    flags: Array  # for each hand, whether it is one
    answer: Answer | None  # the one that is best on most of them; None if there are none
    feature: Fact | None  # that best tells them from the rest
    has_feature: Array  # for each hand
    examples: tuple[Example, ...]  # one that keeps to the rule and one that doesn't, where there are such


def _features(plan: SurveyPlan) -> Iterator[Fact]:
    """The facts that may mark a hand. One about a suit is about any of those that differ from it only in name."""
    seat, group_of = decider(plan.auction), {suit: suits for suits in alike_suits(plan) for suit in suits}
    for fact in simple_facts(seat):
        if (suit := fact.named_suit) not in group_of:
            yield fact
        elif suit == group_of[suit][0] and not fact.lacks:
            yield Fact(seat, any_of=tuple(fact.with_suits_swapped(suit, other) for other in group_of[suit]))
    yield from (Fact(seat, shape=(range(length + 1),)) for length in range(2, HAND_SIZE))


def _best_feature(hands: Array, plan: SurveyPlan, shortfalls: Array) -> Fact | None:
    """The fact that best marks the hands on which another choice falls least short."""
    nearness, shares = np.exp(-shortfalls.clip(0) / _NEARLY), np.full(len(hands), 1 / len(hands))
    fewest = max(_FEWEST_ON_A_SIDE, _LEAST_SHARE * len(hands))
    holds = {fact: where_true(fact, hands) for fact in _features(plan)}
    common = (fact for fact in holds if fewest <= holds[fact].sum() <= len(hands) - fewest)
    return max(common, key=lambda fact: round(separation(holds[fact], nearness, shares), DECIMALS), default=None)


def exceptions_to(usual: int, answers: Sequence[Answer], rows: Rows, plan: SurveyPlan) -> Exceptions:
    """Find the hands on which another call clearly beats the answer numbered `usual`, what marks them, and examples."""
    hands = rows.hands
    values, errors, model_errors = (
        for_each(answers, hands, each).T for each in (rows.values, rows.errors, rows.model_errors)
    )
    numbers, ranked = np.arange(len(hands)), np.argsort(-values, axis=1)

    def leads_over(others: Array | int) -> list[Appraisal]:
        # The two values share their deals and their judge, so these intervals are on the wide side.
        best, other = (numbers, ranked[:, 0]), (numbers, others)
        intervals = (np.hypot(each[best], each[other]).tolist() for each in (errors, model_errors))
        return list(map(Appraisal, (values[best] - values[other]).tolist(), *intervals))

    losses, leads = leads_over(usual), leads_over(ranked[:, 1])
    are_exceptions = np.array([loss.exceeds(NEAR_TIE) for loss in losses])
    keep_to_the_rule = np.array([loss.value == 0 for loss in losses])
    shortfalls = values[:, usual] - np.delete(values, usual, axis=1).max(axis=1)
    feature = _best_feature(hands, plan, shortfalls) if are_exceptions.any() else None
    if feature and are_exceptions[where_true(feature, hands)].mean() <= are_exceptions.mean():
        feature = None
    has_it = where_true(feature, hands) if feature else are_exceptions

    def typical(among: Array) -> Example:
        number = sorted(numbers[among].tolist(), key=leads.__getitem__)[among.sum() // 2]
        return Example(int(hands[number]), plan.choices[rows.values[:, number].argmax()], leads[number])

    examples = tuple(typical(among) for among in (keep_to_the_rule & ~has_it, are_exceptions & has_it) if among.any())
    commonest = answers[int(np.bincount(ranked[are_exceptions, 0]).argmax())] if are_exceptions.any() else None
    return Exceptions(are_exceptions, commonest, feature, has_it, examples)
