"""Finding problems in self-play: positions with one clearly best choice, and a tempting one that is clearly wrong."""

import itertools
import random
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from manille.arena.dealing import SelfPlay
from manille.coach.coaching import lesson_against, second_look
from manille.coach.comparison import compare
from manille.coach.ideas import theme_and_idea
from manille.coach.lesson import Lesson
from manille.coach.paired_run import PairedRun
from manille.engine.arrays import suit_strengths
from manille.engine.play.dealing import Purpose
from manille.engine.watch import stop_if_asked
from manille.game.auction import PASS
from manille.game.cards import SUITS, Card, rank_of, suit_of
from manille.game.deal import DealState
from manille.game.play_models import DEFAULT_PLAY
from manille.game.players import BEGINNER, Player
from manille.game.question import Question
from manille.game.rules import Rules
from manille.game.standing import Standing
from manille.practice.kinds import kind_of, may_have
from manille.search.findings import Findings
from manille.search.moves import call_chances, choose_card
from manille.search.settings import Settings
from manille.search.simulation import simulation
from manille.search.stakes import point_worth
from manille.search.values import analyse_quietly
from manille.text.errors import SettingError

# In points: how far the best choice must lead every other, and what the tempting one must lose.
_CLEARLY_BEST, _TEMPTING_COSTS = 1.0, 1.5
_A_GLANCE, _A_LOOK = Settings(deals=768), Settings(deals=3840)
_DEALS_A_BATCH = 32
# After so many deals any card of the right suits will do, then any answer, and at last the search gives up.
_DEALS_FOR_A_SORT, _DEALS_FOR_A_SUIT, _MOST_DEALS = 150, 1500, 6000
# Problems on the score are set with one side within this share of the target.
_LATE = 0.85
_HABITS_OF_BIDDING = (BEGINNER, *(Player(DEFAULT_PLAY, style) for style in ("bold", "timid", "points")))
_CARD_SORTS = ("trump, highest", "trump, lower", "side suit, highest", "side suit, lower")
# Problems take their sorts of answer in turn, so that no rule of thumb solves most of them.
SORTS_OF_ANSWER = {
    "naming": (PASS, "longest suit", "another contract"),
    "doubling": (PASS, "double"),
    "lead": _CARD_SORTS,
    "cards": _CARD_SORTS,
}


class Problem(NamedTuple):
    """A position to solve, and the lesson on the tempting wrong choice in it, which also names the best."""

    deal: DealState
    lesson: Lesson


class Wanted(NamedTuple):
    """What one problem should be: its kind, and either its theme or its sort of answer."""

    kind: str
    theme: str | None
    sort: str  # empty for any
    seed: int


def wanted_problems(count: int, theme: str | None, kinds: Sequence[str], rng: random.Random) -> list[Wanted]:
    """Plan `count` problems in a random order, with the kinds in equal shares, and each kind's sorts of answer too."""
    sorts = {kind: itertools.cycle(rng.sample(SORTS_OF_ANSWER[kind], len(SORTS_OF_ANSWER[kind]))) for kind in kinds}
    in_turn = itertools.islice(itertools.cycle(rng.sample(kinds, len(kinds))), count)
    wanted = [Wanted(kind, theme, "" if theme else next(sorts[kind]), rng.getrandbits(64)) for kind in in_turn]
    return rng.sample(wanted, count)


def _sort_of(question: Question, choice: str) -> str:
    """Which of the `SORTS_OF_ANSWER` this choice is."""
    if question.history:
        card = Card(choice)
        is_highest = card == max(each for each in map(Card, question.choices) if each.suit == card.suit)
        return _CARD_SORTS[2 * (suit_of(card) != question.history.contract) + (not is_highest)]
    if choice == PASS or question.auction.contract is not None:
        return PASS if choice == PASS else "double"
    is_longest = choice == SUITS[suit_strengths(np.array([question.hand])).argmax()]
    return "longest suit" if is_longest else "another contract"


def _usual_and_tempting(question: Question) -> tuple[str, list[str]]:
    """What `club` would do, which is a cheap guess at the best choice; and what people's habits would."""
    if not question.history:
        chances = [call_chances(question, player) for player in (Player(DEFAULT_PLAY), *_HABITS_OF_BIDDING)]
        usual, *tempting = (max(each, key=each.__getitem__) for each in chances)
    else:
        usual, novices = (str(choose_card(question, player, 0)) for player in (Player(DEFAULT_PLAY), BEGINNER))
        # People like to play their best card, or to keep it.
        by_rank = sorted(question.choices, key=lambda card: rank_of(Card(card)))
        tempting = [novices, by_rank[-1], by_rank[0]]
    return usual, [choice for choice in dict.fromkeys(tempting) if not question.are_equal(usual, choice)]


def _leads_by(findings: Findings, worth: float, choice: str, points: float, intervals: int) -> bool:
    """Whether the best choice leads this one by so many points, with so many intervals to spare."""
    gap, error = findings.option(choice).behind.overall
    return gap - intervals * error >= points * worth


def _problem_in(deal: DealState, wanted: Wanted, sort: str) -> Problem | None:
    """The problem that this position makes, or None unless it has a clear answer of this sort and a tempting one."""
    if not may_have(question := deal.question(), wanted.theme):
        return None
    best, tempting = _usual_and_tempting(question)
    if not tempting or not _sort_of(question, best).startswith(sort):
        return None
    rivals = [choice for choice in question.choices if not question.are_equal(best, choice)]
    worth = point_worth(simulation(question, _A_GLANCE).payoffs) if question.standing.score else 1
    # Most positions fail at a glance, even with the benefit of the doubt.
    for settings, intervals in ((_A_GLANCE, 0), (_A_LOOK, 1)):
        findings = analyse_quietly(question, settings)
        tempting = [each for each in tempting if _leads_by(findings, worth, each, _TEMPTING_COSTS, intervals)]
        if wanted.theme and settings is _A_GLANCE and tempting:
            ready = simulation(question, settings)
            tempting = [
                each for each in tempting if theme_and_idea(compare(PairedRun.of(ready, best, each)))[0] == wanted.theme
            ]
        if not tempting or not all(_leads_by(findings, worth, each, _CLEARLY_BEST, intervals) for each in rivals):
            return None
    lesson = lesson_against(second_look(question, Settings()), findings.options[0].choice, tempting[0])
    return Problem(deal, lesson) if wanted.theme in (None, lesson.theme) else None


def _positions(wanted: Wanted, rules: Rules) -> Iterator[tuple[int, DealState]]:
    """The positions of the kind in `club`'s own deals, each with its deal's number."""
    run, rng = SelfPlay(rules, Settings(seed=wanted.seed), Purpose.SELF_PLAY), random.Random(wanted.seed)
    batches = (range(first, first + _DEALS_A_BATCH) for first in range(0, _MOST_DEALS, _DEALS_A_BATCH))
    for number, deal in enumerate(itertools.chain.from_iterable(map(run.deals, batches))):
        if wanted.kind != "cards":
            deal = deal.at(len(deal.auction.calls) + 1)
        if wanted.theme == "score":
            late = rng.randrange(int(_LATE * rules.target), rules.target)
            first, second = rng.sample([late, rng.randrange(rules.target)], 2)
            deal = replace(deal, standing=Standing((first, second)))
        faced = [state for state in deal.choices_faced() if kind_of(state.question()) == wanted.kind]
        for state in rng.sample(faced, len(faced)):
            stop_if_asked()
            yield number, state


def find_problem(wanted: Wanted, rules: Rules) -> Problem:
    """Search self-play for a problem as it is wanted, on the calling thread."""
    for number, deal in _positions(wanted, rules):
        sort = wanted.sort if number < _DEALS_FOR_A_SORT else wanted.sort.split(",")[0] * (number < _DEALS_FOR_A_SUIT)
        if problem := _problem_in(deal, wanted, sort):
            return problem
    raise SettingError("No such problem was found in {deals:,} deals under these rules.", deals=_MOST_DEALS)
