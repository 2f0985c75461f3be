"""Real mistakes, made by several kinds of simulated player against `club`."""

import functools
import itertools
import random
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from common import in_processes

from manille.arena.dealing import BLOCK, SelfPlay
from manille.engine.play.dealing import Purpose
from manille.game.auction import Auction
from manille.game.cards import NO_TRUMP
from manille.game.players import BEGINNER, Player, Seating
from manille.game.question import Question
from manille.game.rules import PRESETS, Rules
from manille.game.standing import Standing
from manille.reviews.grades import SCALE
from manille.reviews.grading import grade_move
from manille.search.findings import Cost
from manille.search.settings import Settings


def greedy(view):
    """Plays the card that is worth most."""
    return max(view.choices, key=lambda card: card.points)


KINDS = {
    "`novice`, bidding `naive`": BEGINNER,
    "`random`, bidding `bold`": Player("random", "bold"),
    "always his highest card, bidding `timid`": Player(greedy, "timid"),
    "`sampler:2`, bidding `naive`": Player("sampler:2", "naive"),
}
# One deal in so many is graded at a score.
_DEALS_A_SCORE, _DEALS_A_GO = 5, 4
AT_NO_TRUMP, IN_A_SUIT, DOUBLED, UNDOUBLED = "no-trump", "a suit", "a doubled suit", "an undoubled suit"


class Mistake(NamedTuple):
    """A choice that cost two points or more, and who made it."""

    kind: str
    question: Question
    choice: str
    cost: Cost


def _mistakes_in(kind: str, seed: int, number: int) -> list[Mistake]:
    """The mistakes of this kind of player in one deal. He declares in the even deals, and defends in the odd ones."""
    players = Seating.by_sides(KINDS[kind], Player("club"), number % 2)
    run = SelfPlay(Rules(), Settings(players, seed=seed + list(KINDS).index(kind)), Purpose.MEASUREMENT)
    (deal,), rng, found = run.deals(range(number, number + 1)), random.Random(f"{seed} {kind} {number}"), []
    if number % _DEALS_A_SCORE == 0:
        deal = replace(deal, standing=Standing((rng.randrange(100), rng.randrange(100))))
    for state, move in deal.steps():
        if state.has_choice and state.turn % 2 == number % 2:
            cost = grade_move(state.then(move), Settings(precision=0.3, seed=seed), state).cost
            if is_mistake(cost):
                found.append(Mistake(kind, state.question(), move, cost))
    return found


def mistakes(count: int, seed: int) -> list[Mistake]:
    """So many mistakes, in equal shares from each kind of player."""
    found = []
    for kind in KINDS:
        his, first = [], 0
        while missing := max(count // len(KINDS) - len(his), 0):
            numbers = range(first, first := first + max(missing // 3, _DEALS_A_GO))
            his += itertools.chain(*in_processes(functools.partial(_mistakes_in, kind, seed), numbers, "deals"))
        found += his[: count // len(KINDS)]
    return found


def _sorts_of(auction: Auction) -> tuple[str, ...]:
    return (AT_NO_TRUMP,) if auction.contract == NO_TRUMP else (IN_A_SUIT, DOUBLED if auction.doublings else UNDOUBLED)


def is_mistake(cost: Cost) -> bool:
    return cost.is_at_least(SCALE["mistake"])


def _mistakes_in_contracts(
    sort: str, preset: str, seed: int, number: int, counts: Callable[[Cost], bool]
) -> Iterator[Mistake]:
    """Wrong cards in contracts of this sort, as `club` bids them. Each number has its own deals and its player."""
    kind, side, rng = list(KINDS)[number % len(KINDS)], number // len(KINDS) % 2, random.Random(f"{seed} {number}")
    players = Seating.by_sides(Player(KINDS[kind].play), Player("club"), side)
    run = SelfPlay(PRESETS[preset], Settings(players, seed=rng.getrandbits(32)), Purpose.MEASUREMENT)
    for first in itertools.count(0, BLOCK):
        batch = run.batch(range(first, first + BLOCK))
        for place, end in enumerate(batch.ends, first):
            if sort not in _sorts_of(batch.auctions[end]):
                continue
            (deal,) = run.deals(range(place, place + 1))
            his = [step for step in deal.steps() if step[0].history and step[0].has_choice and step[0].turn % 2 == side]
            for state, move in rng.sample(his, len(his)):
                cost = grade_move(state.then(move), Settings(precision=0.5, seed=seed), state).cost
                if counts(cost):
                    yield Mistake(kind, state.question(), move, cost)


def _one_mistake(sort: str, presets: Sequence[str], seed: int, counts: Callable[[Cost], bool], number: int) -> Mistake:
    preset = presets[number // (2 * len(KINDS)) % len(presets)]
    return next(_mistakes_in_contracts(sort, preset, seed, number, counts))


def mistakes_in(
    sort: str, presets: Sequence[str], count: int, seed: int, counts: Callable[[Cost], bool] = is_mistake
) -> list[Mistake]:
    """Wrong cards in contracts of one sort, each from another deal. Players, sides and rules take turns."""
    return in_processes(functools.partial(_one_mistake, sort, presets, seed, counts), range(count), "mistakes")
