"""Why one choice beats another: the facts about the hidden hands on which the gap between them turns.

Hundreds of facts are tried, and some will fit by chance. So they are picked on one set of deals, and measured on
another, where each has to prove itself again.
"""

import math

import numpy as np

from manille.coach.lesson import Reason, Reasons, TrickReason
from manille.coach.paired_run import PairedRun
from manille.engine.arrays import points_held
from manille.engine.stats.estimate import Estimate
from manille.engine.stats.separating import separation, simple_facts, where_true
from manille.game.cards import HIGH_CARDS, SEATS
from manille.game.facts import Fact
from manille.kernels.arrays import Array
from manille.search.simulation import Simulation
from manille.search.stakes import MANCHE, counted, point_worth

# A fact that is rarer, or that moves the gap by fewer points or by a smaller share of it, is not worth a sentence.
_RAREST, _LEAST_SWING, _LEAST_SHARE = 0.05, 1.0, 0.5
# In intervals: about four standard errors.
_PROOF = 2
# A further fact must explain this share of what the first does, and be no more like an earlier one than this.
_LEAST_STRENGTH, _MOST_CORRELATION = 0.2, 0.4
_MOST_REASONS = 3


def _promising(run: PairedRun, gains: Array) -> list[Fact]:
    """The high cards and lengths that explain most of the gains' variance, without those that say the same again."""
    shares, holds = run.deals.weights / run.deals.weights.sum(), {}
    for seat in sorted(set(range(len(SEATS))) - {run.simulation.question.seat}):
        for fact in simple_facts(seat):
            if not (fact.total or fact.lacks or fact.has & ~HIGH_CARDS):
                chance = shares[(where := where_true(fact, run.deals.hands[seat]))].sum()
                # Of `at least` and `at most`, a length takes the rarer.
                if _RAREST <= chance <= (1 - _RAREST if fact.has else 0.5):
                    holds[fact] = where
    strengths = {fact: separation(where, gains, shares) ** 2 for fact, where in holds.items()}

    def are_alike(one: Fact, other: Fact) -> bool:
        correlation = separation(holds[one], holds[other], shares) / separation(holds[other], holds[other], shares)
        is_same_topic = one.named_suit == other.named_suit and bool(one.has) == bool(other.has)
        return is_same_topic or abs(correlation) > _MOST_CORRELATION

    picked: list[Fact] = []
    for fact in sorted(strengths, key=lambda fact: -strengths[fact]):
        if len(picked) == _MOST_REASONS or (picked and strengths[fact] < _LEAST_STRENGTH * strengths[picked[0]]):
            break
        if not any(are_alike(fact, other) for other in picked):
            picked.append(fact)
    return picked


def _measured(fact: Fact, run: PairedRun, gains: Array) -> Reason | None:
    """The fact's chance, and the gain where it holds and where not; None if these deals are all on one side of it."""
    if (holds := where_true(fact, run.deals.hands[fact.seat])).all() or not holds.any():
        return None
    gain_if, gain_else = (run.tally([gains], among).estimate(0) for among in (holds, ~holds))
    return Reason(fact, run.tally([holds]).estimate(0), gain_if, gain_else)


def _swing(reason: Reason) -> Estimate:
    """How far the gap moves with the fact."""
    return Estimate(
        abs(reason.gain_if.value - reason.gain_else.value), math.hypot(reason.gain_if.error, reason.gain_else.error)
    )


def _this_trick(run: PairedRun) -> TrickReason:
    """How the two cards compare on the trick under way."""
    question = run.simulation.question
    now = len(question.played) // len(SEATS)
    wins, pots = [ours[now] for ours in run.our_tricks()], [points_held(tricks.cards[now]) for tricks in run.tricks]
    # Each point that a side takes is one that the other doesn't, so it moves the score by a half either way.
    best, rival = ((won - 0.5) * (pot + question.rules.trick_points) for won, pot in zip(wins, pots, strict=True))
    return TrickReason(*map(run.tally([*wins, best - rival]).estimate, range(len(wins) + 1)))


def reasons_for(simulation: Simulation, best: str, rival: str, by_manche: bool) -> Reasons:
    """The facts that move the best choice's lead most, strongest first. It takes two runs of the simulation's deals."""
    picking, proving = (PairedRun.of(simulation, best, rival, number=number, record=number > 0) for number in (0, 1))
    measure = MANCHE if by_manche else counted(simulation.question)
    seen, gains = (np.subtract(*run.values(measure)) for run in (picking, proving))
    least = _LEAST_SWING * (point_worth(simulation.payoffs) if by_manche else 1)
    least = max(least, _LEAST_SHARE * abs(np.average(gains, weights=proving.deals.weights)))
    measured = filter(None, (_measured(fact, proving, gains) for fact in _promising(picking, seen)))
    reasons = [reason for reason in measured if _swing(reason).value > max(least, _PROOF * _swing(reason).error)]
    reasons.sort(key=lambda reason: -reason.chance.value * (1 - reason.chance.value) * _swing(reason).value ** 2)
    return Reasons(best, rival, by_manche, tuple(reasons), _this_trick(proving) if proving.tricks else None)
