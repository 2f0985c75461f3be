"""How far two whole trainings with different seeds differ, and whether the ± on a screen covers that."""

import multiprocessing
import os
import subprocess
import sys
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
from common import RESULTS, SEED, decisions_met, in_processes, markdown_table, write_page
from mistakes import AT_NO_TRUMP, IN_A_SUIT, mistakes_in

from manille.engine.stats.estimate import Appraisal, Estimate
from manille.engine.stats.tally import mean_of
from manille.game.auction import DECISIONS
from manille.game.question import Question
from manille.game.rules import DEFAULT_PRESET, Rules
from manille.models import store
from manille.models.fitted import Models
from manille.reviews.calls import REVIEW_PRECISION
from manille.reviews.grades import SCALE
from manille.search.costs import MadeChoice, checked_costs
from manille.search.findings import Cost, Findings
from manille.search.settings import Settings
from manille.search.values import analyse_quietly

TWIN_SEED, HANDS, DEALS, MISTAKES = 20_001, 150, 92_160, 300
NEAR = 5
TWIN = Path(os.environ.get("MANILLE_TWIN", RESULTS.parent / "build" / "twin"))

METHOD = f"""
The twin is the default preset's card play and auction, trained from nothing by `scripts/train --seed {TWIN_SEED}`.
Both answer the same questions with the same seed. The calls are those of {HANDS} hands that reach each decision in
self-play, on {DEALS:,} deals. The mistakes are {MISTAKES} cards of each sort that cost two points or more,
whatever their interval, in contracts that are really bid, and each is graded again as a review does. The
differences include what sampling noise the two don't share.

With most hands a coinche is absurd, and loses some 25 points. How much depends on how often it is surcoinched, which
two fits of the auction settle differently, above all against a slam. The model error doesn't cover that.

The last column counts how often the twin's figure lies within the ± that a screen shows, which has both errors.
"""


def train_twin() -> None:
    parts = [word for part in ("club", "auction", "dealer") for word in ("--part", part)]
    options = ["--preset", DEFAULT_PRESET, *parts, "--seed", str(TWIN_SEED), "--out", TWIN]
    TWIN.parent.mkdir(exist_ok=True)
    subprocess.run([sys.executable, RESULTS.parent / "scripts" / "train.py", *options], check=True)


def use_twin() -> None:
    store.SHIPPED = TWIN


def by_both(work: Callable, pieces: Sequence, label: str) -> list[tuple]:
    """For each piece, the result of the work with the shipped models and with the twin."""
    with multiprocessing.get_context("spawn").Pool(initializer=use_twin) as pool:
        twins = pool.map(work, pieces, chunksize=1)
    return list(zip(in_processes(work, pieces, label), twins, strict=True))


def analysed(question: Question) -> Findings:
    return analyse_quietly(question, Settings(deals=DEALS, seed=SEED))


def near_a_coinche() -> list[Question]:
    """Defenders' decisions in which the fitted bidder values a coinche about as he does a pass."""
    bidder, met = Models(Rules()).bidder(), decisions_met(Rules(), DECISIONS[2:4], 20 * HANDS)[HANDS:]
    return [each for each in met if abs(bidder.values(np.array([each.hand]), each.auction)[0, 0]) < NEAR][:HANDS]


def graded(choice: tuple[Question, str]) -> Appraisal:
    ((cost, _),) = checked_costs(
        [MadeChoice(choice[0], Settings(precision=REVIEW_PRECISION, seed=SEED + 1), choice[1])]
    )
    return cost.lost


def costs_two_points(cost: Cost) -> bool:
    return cost.points.value >= SCALE["mistake"]


def leads(own: Findings, twin: Findings) -> tuple[Appraisal, float]:
    """The best choice's lead over the runner-up, and what the twin makes of the same two."""
    best, second = own.options[:2]
    return second.appraisal("gap"), twin.option(best.choice).value - twin.option(second.choice).value


def row(name: str, pairs: Sequence[tuple[Appraisal, float]]) -> list[object]:
    differences = np.array([own.value - twins for own, twins in pairs])
    shown, (square, error) = np.array([own.overall.error for own, _ in pairs]), mean_of(differences**2)
    root = Estimate(square**0.5, error / (2 * square**0.5))
    covered = mean_of(100.0 * (abs(differences) <= shown))
    return [name, len(pairs), f"{root:.2f}", f"{np.median(shown):.2f}", f"{covered:.0f}%"]


def main() -> None:
    if not TWIN.exists():
        train_twin()
    dealers = by_both(analysed, decisions_met(Rules(), DECISIONS[:1], HANDS), "dealers")
    defenders = by_both(analysed, decisions_met(Rules(), DECISIONS[2:4], HANDS), "defenders")
    values = [
        (own.options[0].appraisal("value"), twin.option(own.options[0].choice).value)
        for own, twin in dealers + defenders
    ]
    rows = [
        row("the dealer's lead over his runner-up", [leads(*both) for both in dealers]),
        row("coinche less pass, with any hand", [leads(*both) for both in defenders]),
        row(
            f"the same where it is within {NEAR} points",
            [leads(*both) for both in by_both(analysed, near_a_coinche(), "near")],
        ),
        row("the best call's value, for the first two rows' hands", values),
    ]
    for sort, where in ((IN_A_SUIT, "in a suit"), (AT_NO_TRUMP, "at no-trump")):
        found = mistakes_in(sort, [DEFAULT_PRESET], MISTAKES, SEED, costs_two_points)
        costs = by_both(graded, [(each.question, each.choice) for each in found], "costs")
        rows.append(row(f"a mistake's cost, {where}", [(own, twins.value) for own, twins in costs]))
    headings = ["figure", "cases", "root mean square of the difference", "median ± shown", "twin within the ±"]
    write_page("whims", "How far two trainings differ", METHOD, markdown_table(headings, rows))


if __name__ == "__main__":
    main()
