"""Finding problems in self-play: positions with one clearly best choice, and a tempting one that is clearly wrong."""

import itertools
import random
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple, TypeVar

import numpy as np

from manille.arena.dealing import SelfPlay
from manille.coach.coaching import lesson_against, second_look
from manille.coach.comparison import compare
from manille.coach.ideas import theme_and_idea
from manille.coach.lesson import Lesson
from manille.coach.paired_run import PairedRun
from manille.coach.themes import OTHER
from manille.engine.play.dealing import Purpose
from manille.engine.watch import stop_if_asked
from manille.game.auction import PASS
from manille.game.cards import CONTRACTS, NO_TRUMP, SOUTH, SUITS, Card, holding, partner, rank_of, suit_of
from manille.game.deal import DealState
from manille.game.history import replay
from manille.game.play_models import DEFAULT_PLAY
from manille.game.players import BEGINNER, Player
from manille.game.question import Question
from manille.game.rules import Rules, first_leader
from manille.game.standing import Standing
from manille.models.fitted import models_for
from manille.models.registry import table_player
from manille.practice.kinds import kind_of, may_come_after
from manille.practice.maxims import is_near_miss, likeliest_call, longest_suit, maxim_in
from manille.search.findings import Findings
from manille.search.moves import choose_card
from manille.search.play_outs import CardPlayOuts
from manille.search.settings import Settings
from manille.search.simulation import Simulation, belief_of, simulation
from manille.search.stakes import goal, payoffs, point_worth
from manille.search.values import analyse_quietly
from manille.text.errors import SettingError

Item = TypeVar("Item")

# In points: how far the best choice must lead every other, and what the tempting one must lose.
_CLEARLY_BEST, _TEMPTING_COSTS = 1.0, 1.5
_A_GLANCE, _A_LOOK = Settings(deals=384), Settings(deals=3840)
_DEALS_A_BATCH, _MOST_DEALT = 1920, 1_920_000
# After so many deals with a fitting auction, any card of the right suits will do; then any sort of answer and any
# namer; then a near miss or none, since some rules leave room for only one of them; and at last the search gives up.
_DEALS_FOR_A_SORT, _DEALS_FOR_A_SUIT, _DEALS_FOR_A_VERDICT, _MOST_DEALS = 150, 1500, 20_000, 30_000
# Problems on the score are set with one side within this share of the target.
_LATE = 0.85
_A_FAIR_SUIT = 3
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
    """What one problem should be."""

    kind: str
    theme: str | None
    sort: str  # of answer; empty for any
    seed: int
    near_miss: bool | None = False  # whether the theme's own move is the tempting one, and wrong; None for either
    partner_named: bool | None = None  # for an opening lead; None for either


def _in_turn(items: Sequence[Item], rng: random.Random) -> Iterator[Item]:
    """The items without end, each round in a new order."""
    while True:
        yield from rng.sample(items, len(items))


def wanted_problems(count: int, theme: str | None, kinds: Sequence[str], rng: random.Random) -> list[Wanted]:
    """Plan `count` problems in a random order.

    The kinds come in equal shares, and so do each kind's sorts of answer, a theme's near misses and its other
    problems, and the leads after partner has named and after one's own call.
    """
    # Any other theme's maxim says what sort the answer is.
    sorts = {kind: _in_turn(SORTS_OF_ANSWER[kind] if theme in (None, "score") else [""], rng) for kind in kinds}
    near_misses, namers = _in_turn([False, bool(theme)], rng), _in_turn([False, True], rng)
    wanted = [
        Wanted(
            kind,
            theme,
            next(sorts[kind]),
            rng.getrandbits(64),
            next(near_misses),
            next(namers) if kind == "lead" else None,
        )
        for kind in itertools.islice(_in_turn(kinds, rng), count)
    ]
    return rng.sample(wanted, count)


def _sort_of(question: Question, choice: str) -> str:
    """Which of the `SORTS_OF_ANSWER` this choice is."""
    if question.history:
        card = Card(choice)
        is_highest = card == max(each for each in map(Card, question.choices) if each.suit == card.suit)
        return _CARD_SORTS[2 * (suit_of(card) != question.history.contract) + (not is_highest)]
    if choice == PASS or question.auction.contract is not None:
        return PASS if choice == PASS else "double"
    return "longest suit" if choice == longest_suit(question.hand) else "another contract"


def _habits(question: Question) -> list[str]:
    """What people's habits would choose."""
    if not question.history:
        return [likeliest_call(question, player) for player in _HABITS_OF_BIDDING]
    # People like to play their best card, or to keep it.
    by_rank = sorted(question.choices, key=lambda card: rank_of(Card(card)))
    return [str(choose_card(question, BEGINNER, 0)), by_rank[-1], by_rank[0]]


def _rivals(question: Question, best: str, wanted: Wanted) -> list[str]:
    """The choices that would make the wanted problem if they lost to `best`, going by the position alone."""
    if not _sort_of(question, best).startswith(wanted.sort):
        return []
    if not wanted.theme:
        return [choice for choice in question.choices if not question.are_equal(best, choice)]
    if not (maxim := maxim_in(question, wanted.theme)):
        return []
    if best in maxim.advised and not wanted.near_miss:
        return list(maxim.shunned)
    return list(maxim.advised) if best in maxim.shunned and wanted.near_miss is not False else []


def _tempting(question: Question, rivals: Sequence[str], theme: str | None) -> list[str]:
    """Those of the `rivals` that someone would choose, the likeliest first.

    Any card that a theme is about may tempt. So does no-trump on a hand that looks like it, and a fair suit where
    nobody may pass. Other calls are far apart, so only one that a habit makes is near.
    """
    fair = [suit for number, suit in enumerate(SUITS) if len(holding(question.hand, number)) >= _A_FAIR_SUIT]
    near = [CONTRACTS[NO_TRUMP]] * (theme == "no-trump") + fair * (not question.rules.may_pass)
    by_habit = [choice for choice in _habits(question) if choice in rivals]
    by_theme = [choice for choice in rivals if theme and (question.history or choice in near)]
    return list({question.lowest_equals.get(each, each): each for each in (*by_habit, *by_theme)}.values())


def _glance(question: Question) -> Simulation:
    """A small simulation for a first look. It leaves the seat's later cards to `club`, since planning them is slow."""
    if not question.history:
        return simulation(question, _A_GLANCE)
    belief, player = belief_of(question, _A_GLANCE), table_player(models_for(question.rules), _A_GLANCE.players)
    play_outs = CardPlayOuts(question.history, question.lowest_equals, player)
    deals, stakes = belief.deals(_A_GLANCE.seed), payoffs(question, belief.styles.manche)
    return Simulation(question, _A_GLANCE, belief, deals, play_outs, stakes)


def _behind_at_a_glance(ready: Simulation, best: str) -> dict[str, float]:
    """By how much each choice trails `best`, in what ranks the choices."""
    question, deals = ready.question, ready.posterior.deals(0, ready.settings.deals)
    values = ready.play_outs(deals, question.choices).values(ready.payoffs[goal(question)])
    means = dict(zip(question.choices, np.average(values, axis=1, weights=deals.weights), strict=True))
    return {choice: means[best] - mean for choice, mean in means.items()}


def _leads_by(findings: Findings, worth: float, choice: str, points: float, intervals: int) -> bool:
    """Whether the best choice leads this one by so many points, with so many intervals to spare."""
    gap, error = findings.option(choice).behind.overall
    return gap - intervals * error >= points * worth


def _teaches(question: Question, lesson: Lesson, theme: str) -> bool:
    """Whether a lesson is one on the theme's maxim, or gives the reason why that is wrong here."""
    maxim = maxim_in(question, theme)
    if maxim and lesson.cost.best in maxim.advised:
        return lesson.theme == theme
    return lesson.theme != OTHER and is_near_miss(question, lesson, theme)


def _seems_to_teach(ready: Simulation, best: str, choice: str, theme: str) -> bool:
    """Whether the small simulation already gives a lesson that `_teaches` the theme."""
    both = compare(PairedRun.of(ready, best, choice))
    return _teaches(ready.question, Lesson(choice, both.cost, theme_and_idea(both)[0], {}), theme)


def _problem_in(deal: DealState, played: str, wanted: Wanted) -> Problem | None:
    """The wanted problem, if this position makes one. The card `played`, or `club`'s call, is taken for the best."""
    question, theme = deal.question(), wanted.theme
    best = str(played) if question.history else likeliest_call(question, Player())
    if not (rivals := _rivals(question, best, wanted)) or not (question.history or _tempting(question, rivals, theme)):
        return None
    others = [choice for choice in question.choices if not question.are_equal(best, choice)]
    ready = _glance(question)
    worth, behind = point_worth(ready.payoffs) if question.standing.score else 1, _behind_at_a_glance(ready, best)
    if any(behind[each] < _CLEARLY_BEST * worth for each in others):
        return None
    costly = (each for each in _tempting(question, rivals, theme) if behind[each] >= _TEMPTING_COSTS * worth)
    tempting = next((each for each in costly if not theme or _seems_to_teach(ready, best, each, theme)), None)
    if tempting is None:
        return None
    findings = analyse_quietly(question, _A_LOOK)
    margins = dict.fromkeys(others, _CLEARLY_BEST) | {tempting: _TEMPTING_COSTS}
    if not all(_leads_by(findings, worth, each, points, 1) for each, points in margins.items()):
        return None
    lesson = lesson_against(second_look(question, Settings()), best, tempting)
    return Problem(deal, lesson) if not theme or _teaches(question, lesson, theme) else None


def _deals(wanted: Wanted, rules: Rules) -> Iterator[DealState]:
    """Those of `club`'s own deals whose auction leaves room for the theme."""
    run = SelfPlay(rules, Settings(seed=wanted.seed), Purpose.SELF_PLAY)
    for first in range(0, _MOST_DEALT, _DEALS_A_BATCH):
        table = (batch := run.batch(range(first, first + _DEALS_A_BATCH))).played(run.player)
        fits = np.array([may_come_after(auction, wanted.theme) for auction in batch.auctions])
        for place in np.flatnonzero(fits[batch.ends]).tolist():
            stop_if_asked()
            auction = batch.auctions[batch.ends[place]]
            cards = table.cards_played(place)[: None if wanted.kind == "cards" else 1]
            yield DealState(tuple(batch.hands[:, place].tolist()), auction, replay(auction, cards))


def _positions(deal: DealState, wanted: Wanted, rng: random.Random) -> Iterator[tuple[DealState, str]]:
    """The deal's choices of the wanted kind in a random order, each with the move that was made."""
    rules, calls, moves = deal.rules, len(deal.auction.calls), deal.moves
    # Where a defender leads, his partner has never named.
    has_other_namer = (deal.auction.namer == partner(SOUTH)) != wanted.partner_named
    if wanted.partner_named is not None and first_leader(rules) == SOUTH and has_other_namer:
        return
    if wanted.theme == "score":
        late = rng.randrange(int(_LATE * rules.target), rules.target)
        first, second = rng.sample([late, rng.randrange(rules.target)], 2)
        deal = replace(deal, standing=Standing((first, second)))
    steps = {"lead": range(calls, calls + 1), "cards": range(calls + 1, len(moves))}.get(wanted.kind, range(calls))
    for step in rng.sample(steps, len(steps)):
        if (position := deal.at(step)).has_choice and kind_of(position.question()) == wanted.kind:
            yield position, moves[step]


def _settled_for(wanted: Wanted, deals: int) -> Wanted:
    """The wanted problem with its demands eased, once the search has gone through so many deals in vain."""
    if deals >= _DEALS_FOR_A_SUIT:
        near_miss = wanted.near_miss if deals < _DEALS_FOR_A_VERDICT else None
        return wanted._replace(sort="", near_miss=near_miss, partner_named=None)
    return wanted if deals < _DEALS_FOR_A_SORT else wanted._replace(sort=wanted.sort.split(",")[0])


def find_problem(wanted: Wanted, rules: Rules) -> Problem:
    """Search self-play for a problem as it is wanted, on the calling thread."""
    rng = random.Random(wanted.seed)
    for number, deal in enumerate(itertools.islice(_deals(wanted, rules), _MOST_DEALS)):
        will_do = _settled_for(wanted, number)
        for position, played in _positions(deal, will_do, rng):
            if problem := _problem_in(position, played, will_do):
                return problem
    raise SettingError("No such problem was found in {deals:,} deals under these rules.", deals=_MOST_DEALS)
