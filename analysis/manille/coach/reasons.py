"""Why one choice beats another: the facts about the hidden hands on which the gap between them turns.

Hundreds of facts are tried, and some will fit by chance. So they are picked on one set of deals, and measured on
another, where each has to prove itself again.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from manille.engine.arrays import EVERY_HOLDING, LENGTHS, holdings, points_held
from manille.engine.beliefs.posterior import Deals
from manille.engine.play.referee import next_cards
from manille.engine.play.table import table_at
from manille.engine.stats.estimate import Estimate
from manille.engine.stats.tally import Tally
from manille.engine.watch import stop_if_asked
from manille.game.cards import MANILLE, RANKS, SEATS, SUIT_SIZE, bit, card_at
from manille.game.facts import Fact
from manille.kernels.arrays import Array
from manille.search.simulation import Simulation
from manille.search.stakes import MANCHE, VALUE, point_worth

_KING = RANKS.index("K")
# A fact that is rarer, or that moves the gap by fewer points or by a smaller share of it, is not worth a sentence.
_RAREST, _LEAST_SWING, _LEAST_SHARE = 0.05, 1.0, 0.5
# In intervals: about four standard errors.
_PROOF = 2
# A further fact must explain this share of what the first does, and be no more like an earlier one than this.
_LEAST_STRENGTH, _MOST_CORRELATION = 0.2, 0.4
_MOST_REASONS = 3


@dataclass(frozen=True)
class Reason:
    """A fact about a hidden hand, its chance, and the advised choice's lead over its rival if it holds and if not."""

    fact: Fact
    chance: Estimate
    gain_if: Estimate
    gain_else: Estimate


@dataclass(frozen=True)
class TrickReason:
    """How the advised card and its rival compare on the trick under way: who takes it, and with how many points."""

    wins: Estimate  # the chance that the player's side takes it after the advised card
    rival_wins: Estimate
    gain: Estimate  # in the points that his side gets from this trick


@dataclass(frozen=True)
class Reasons:
    """Why one choice beats another: the facts about hidden hands on which the gap turns, and the current trick."""

    best: str
    rival: str
    by_manche: bool  # whether gains are chances of the manche, or points
    facts: tuple[Reason, ...]  # strongest first
    trick: TrickReason | None


class _Candidate(NamedTuple):
    """A fact about one suit of a hidden hand that might explain a gap, with the holdings of which it is true."""

    fact: Fact
    suit: int
    fits: Array  # [holding]

    def holds(self, deals: Deals) -> Array:
        return self.fits.take(holdings(deals.hands[self.fact.seat])[:, self.suit])


def _candidates(seat: int, suit: int, weights: Array) -> Iterator[_Candidate]:
    """`weights` is each holding's share of the deals. Of `at least` and `at most`, a length takes the rarer."""
    for rank in range(MANILLE, _KING - 1, -1):
        yield _Candidate(Fact(seat, has=bit(card_at(suit, rank))), suit, EVERY_HOLDING >> rank & 1 == 1)
    for length in range(1, SUIT_SIZE):
        long = length <= LENGTHS
        if weights[long].sum() <= 0.5:
            yield _Candidate(Fact(seat, suit=suit, lengths=range(length, SUIT_SIZE + 1)), suit, long)
        else:
            yield _Candidate(Fact(seat, suit=suit, lengths=range(length)), suit, ~long)


def _promising(own_seat: int, deals: Deals, gains: Array) -> list[_Candidate]:
    """The facts that explain most of the variance of the gains, leaving out those that say the same again."""
    weights, found = deals.weights / deals.weights.sum(), []
    surprises = weights * (gains - (weights * gains).sum())
    for seat in sorted(set(range(len(SEATS))) - {own_seat}):
        for suit, held in enumerate(holdings(deals.hands[seat]).T):
            shares, sums = (np.bincount(held, terms, len(EVERY_HOLDING)) for terms in (weights, surprises))
            for candidate in _candidates(seat, suit, shares):
                if _RAREST <= (chance := shares[candidate.fits].sum()) <= 1 - _RAREST:
                    found.append((sums[candidate.fits].sum() ** 2 / (chance * (1 - chance)), candidate))
    found.sort(key=lambda entry: -entry[0])
    picked: list[_Candidate] = []
    for strength, candidate in found:
        if len(picked) == _MOST_REASONS or strength < _LEAST_STRENGTH * found[0][0]:
            break
        if not any(_alike(candidate, other, deals, weights) for other in picked):
            picked.append(candidate)
    return picked


def _alike(one: _Candidate, other: _Candidate, deals: Deals, weights: Array) -> bool:
    if (one.suit, bool(one.fact.has)) == (other.suit, bool(other.fact.has)):
        return True
    first, second = one.holds(deals), other.holds(deals)
    p, q, both = (weights[holds].sum() for holds in (first, second, first & second))
    return bool((both - p * q) ** 2 > _MOST_CORRELATION**2 * p * (1 - p) * q * (1 - q))


def _measured(candidate: _Candidate, deals: Deals, gains: Array, size: int) -> Reason | None:
    if (holds := candidate.holds(deals)).all() or not holds.any():
        return None
    gain_if, gain_else = (Tally.of([gains], deals.weights * some, size).estimate(0) for some in (holds, ~holds))
    return Reason(candidate.fact, Tally.of([holds], deals.weights, size).estimate(0), gain_if, gain_else)


def _swing(reason: Reason) -> Estimate:
    return Estimate(
        abs(reason.gain_if.value - reason.gain_else.value), math.hypot(reason.gain_if.error, reason.gain_else.error)
    )


def _this_trick(simulation: Simulation, deals: Deals, cards: Sequence[str]) -> TrickReason:
    question = simulation.question
    assert question.history is not None
    table, wins, points = table_at(question.history, deals.hands, deals.tie_breaks), [], []
    for card in cards:
        trial = table.copy()
        trial.play(bit(question.lowest_equals[card]))
        while trial.turn % len(SEATS):
            trial.play(next_cards(simulation.play_outs.player, trial))
        wins.append(trial.on_turn % 2 == question.seat % 2)
        pot = sum(points_held(played) for played in trial.played[-len(SEATS) :])[: trial.size]  # type: ignore[index]
        # Each point that a side takes is one that the other doesn't, so it moves the score by a half either way.
        points.append((wins[-1] - 0.5) * (pot + question.rules.trick_points))
    rows = [*wins, points[0] - points[1]]
    tally = Tally.of(rows, deals.weights, simulation.deals_a_round)
    return TrickReason(*map(tally.estimate, range(len(rows))))


def reasons_for(simulation: Simulation, best: str, rival: str, by_manche: bool) -> Reasons:
    """Plays `simulation.settings.deals` deals twice over."""
    size = simulation.deals_a_round
    count = simulation.settings.deals + -simulation.settings.deals % size
    payoff = simulation.payoffs[MANCHE if by_manche else VALUE]
    least = _LEAST_SWING * (point_worth(simulation.payoffs) if by_manche else 1)

    def played(start: int) -> tuple[Deals, Array]:
        stop_if_asked()
        deals = simulation.posterior.deals(start, start + count)
        ours, theirs = simulation.play_outs(deals, [best, rival]).values(payoff)
        return deals, ours - theirs

    candidates, (deals, gains) = _promising(simulation.question.seat, *played(0)), played(count)
    least = max(least, _LEAST_SHARE * abs(np.average(gains, weights=deals.weights)))
    reasons = [
        reason
        for candidate in candidates
        if (reason := _measured(candidate, deals, gains, size))
        and _swing(reason).value > max(least, _PROOF * _swing(reason).error)
    ]
    reasons.sort(key=lambda reason: -reason.chance.value * (1 - reason.chance.value) * _swing(reason).value ** 2)
    trick = _this_trick(simulation, deals, [best, rival]) if simulation.question.history else None
    return Reasons(best, rival, by_manche, tuple(reasons), trick)
