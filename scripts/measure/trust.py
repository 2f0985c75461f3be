"""How the values move, and what `club`'s advice loses, when the table plays otherwise."""

import functools
import itertools
from collections.abc import Iterator

import numpy as np
from common import SEED, decisions_met, in_processes, markdown_table, two_sets, write_page

from manille.engine.beliefs.posterior import Deals
from manille.engine.stats.estimate import Estimate
from manille.engine.stats.tally import mean_of
from manille.game.auction import DECISIONS
from manille.game.players import Player, Seating
from manille.game.question import Question
from manille.game.rules import Rules
from manille.models.fitted import Models
from manille.search.settings import Settings
from manille.search.simulation import simulation

KINDS = {"dealer": DECISIONS[:1], "North": DECISIONS[1:2], "coinche": DECISIONS[2:4], "surcoinche": DECISIONS[4:]}
# For each table: decisions of each kind, and deals for each decision.
EFFORT = {"novice": (300, 8192), "open": (100, 160)}
# To spare play-outs, contracts this many points behind under `club` are left out.
HOPELESS = 8
ADVICE_DEALS = 19_200
EXPERT, CLOSE, DEALS_A_DECISION, WIDEST = "expert:300", 2, 6, 0.5
DECISIONS_MET = 40_000
GAPS = {
    "dealer": "his best suit over passing",
    "North": "his best contract over the next",
    "coinche": "coinching over passing",
    "surcoinche": "surcoinching over passing",
}

EXPERT_METHOD = f"""
`{EXPERT}` is too slow to value one decision well. So each of many close decisions, where the fitted values of the two
best calls are within {CLOSE} points, gets {DEALS_A_DECISION} deals. Both calls are played on them by `club` and by a
table of `{EXPERT}`, with the same bidding. The figure is how far the gap between the two moves on average, in points.
Decisions are added until its interval is within ±{WIDEST}, or until all the close ones among {DECISIONS_MET:,} are
used. [The ladder](ladder.md) has his strength.
"""

METHOD = f"""
Decisions are drawn from self-play under the default rules, and `club` gives its advice from {ADVICE_DEALS:,} deals.
Then the choices are played on other deals, both by `club` and by the other model, with the same bidding. A
choice's value under the other model is `club`'s value plus their mean difference. Contracts more than {HOPELESS} points
behind under `club` are left out. All figures are points.

- **Shift** is the mean change in the advised choice's value.
- **Values move** is the root mean square of that change, and **gaps move** that of the advised choice's lead over the
  runner-up. Sampling noise is taken out of both, by multiplying the changes seen on two separate halves of the deals.
- **Loss** is what the other model's best choice gains over `club`'s advice. Choosing and valuing it on the same deals
  counts noise as loss (**at most**); choosing on one half and valuing on the other can only miss a gain (**at least**).
  Where the two are far apart, the deals are too few to say more.
"""


def compared(play: str, piece: tuple[int, Question]) -> tuple[float, ...]:
    number, question = piece
    by_club, by_other = (
        simulation(question, Settings(Seating.of(Player(each)), 0, seed=SEED + number)) for each in ("club", play)
    )

    def values(simulation, deals: Deals, *calls: list[str]) -> np.ndarray:
        return np.average(simulation.values(deals, *calls), 1, deals.weights)

    advice = values(by_club, by_club.posterior.deals(0, ADVICE_DEALS))
    ranking = np.argsort(-advice)
    kept = ranking[: max(2, (advice > advice.max() - HOPELESS).sum())]
    calls, advice = [question.choices[choice] for choice in kept], advice[kept]
    halves = two_sets(by_club, ADVICE_DEALS, EFFORT[play][1] // 2)
    changes = np.array([values(by_other, half, calls) - values(by_club, half, calls) for half in halves])
    leads = advice + changes - (advice + changes)[:, :1]
    at_least = leads[[0, 1], leads.argmax(axis=1)[::-1]].mean()
    return (
        changes[:, 0].mean(),
        changes[:, 0].prod(),
        (changes[:, 0] - changes[:, 1]).prod(),
        at_least,
        leads.mean(axis=0).max(),
    )


def root(square: Estimate) -> str:
    middle, low, high = np.sqrt(np.maximum(square.value + square.error * np.array([0, -1, 1]), 0))
    return f"{middle:.1f} ({low:.1f} to {high:.1f})"


def close_decisions(kind: str) -> Iterator[tuple[Question, list[str]]]:
    """The decisions of this kind whose two best calls are close, each with those calls in the order of `GAPS`."""
    bidder = Models(Rules()).bidder()
    for question in decisions_met(Rules(), KINDS[kind], DECISIONS_MET):
        values = bidder.values(np.array([question.hand], np.uint32), question.auction)[:, 0]
        two = np.argsort(-values)[:2]
        calls = [question.choices[choice] for choice in (two if kind == "North" else sorted(two))]
        if np.ptp(values[two]) <= CLOSE and (kind == "North" or calls[1] == "pass"):
            yield question, calls


def gap_moved(piece: tuple[int, tuple[Question, list[str]]]) -> float:
    number, (question, calls) = piece
    by_expert, by_club = (
        simulation(question, Settings(Seating.of(Player(play)), 0, seed=SEED + number)) for play in (EXPERT, "club")
    )
    deals = by_club.posterior.deals(0, DEALS_A_DECISION)
    first, second = np.average(by_expert.values(deals, calls) - by_club.values(deals, calls), 1, deals.weights)
    return first - second


def expert_row(kind: str) -> list[str]:
    decisions, moves = enumerate(close_decisions(kind)), []
    while some := list(itertools.islice(decisions, 20 if moves else 100)):
        moves += in_processes(gap_moved, some, f"{EXPERT}: {kind}")
        if mean_of(np.array(moves)).error <= WIDEST:
            break
    return [kind, GAPS[kind], f"{len(moves):,}", f"{mean_of(np.array(moves)):+.2f}"]


def main() -> None:
    rows = []
    for play, (count, deals) in EFFORT.items():
        for name, kinds in KINDS.items():
            found = in_processes(
                functools.partial(compared, play), enumerate(decisions_met(Rules(), kinds, count)), f"{play}: {name}"
            )
            shift, moves, gaps, at_least, at_most = map(mean_of, np.array(found).T)
            rows.append(
                [
                    f"`{play}`",
                    name,
                    f"{count} × {deals:,}",
                    f"{shift:+.2f}",
                    root(moves),
                    root(gaps),
                    f"{at_least:.2f}",
                    f"{at_most:.2f}",
                ]
            )
            print(*rows[-1], flush=True)
    headings = [
        "table",
        "decision",
        "decisions × deals",
        "shift",
        "values move",
        "gaps move",
        "loss, at least",
        "loss, at most",
    ]
    write_page(
        "trust",
        "How the advice stands up to other card play",
        METHOD,
        markdown_table(headings, rows),
        "## At a table of experts",
        EXPERT_METHOD,
        markdown_table(["decision", "the gap of", "decisions", "moves by"], map(expert_row, KINDS)),
    )


if __name__ == "__main__":
    main()
