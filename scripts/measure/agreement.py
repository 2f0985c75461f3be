"""Whether a review agrees with the advice for the same position, and with a table of the same calls."""

import math
import random

import pandas as pd
from common import SEED, deals_between, in_processes, markdown_table, write_page

import manille
from manille.deals.view import View
from manille.game.cards import dotted
from manille.reviews.grades import GOOD, SCALE
from manille.search.findings import SAME_CHANCE, manche_margin
from manille.search.settings import Settings
from manille.search.simulation import simulation
from manille.search.stakes import point_worth

DEALS, ADVICE_DEALS = 200, 60_000
LEAST_COSTS = {GOOD: 0.0} | dict(reversed(SCALE.items()))
MOST_COSTS = dict(zip(LEAST_COSTS, [*list(LEAST_COSTS.values())[1:], float("inf")], strict=True))
KINDS = ("no score", "any score", "a side within 15 of the target")


def advised_cost(state, choice: str) -> tuple[float, float]:
    """What the advice's table says that a choice loses, in a review's unit, and its interval."""
    row = manille.advise(View.of(state, state.turn), deals=ADVICE_DEALS, seed=SEED, threads=1).table.loc[choice]
    if state.standing.score is None:
        return max(row.gap, 0), row.gap_error
    if max(row.manche_gap, row.manche_gap_error) <= manche_margin(row.manche):
        return max(row.counted_gap, 0), row.counted_gap_error
    worth = max(point_worth(simulation(state.question(), Settings()).payoffs), SAME_CHANCE)
    return max(row.manche_gap, 0) / worth, row.manche_gap_error / worth


def checked(piece: tuple[str, manille.Deal]) -> list[tuple[str, bool, bool, bool]]:
    """For each choice: its kind of deal, whether advice contradicts its grade, and if it is a call graded otherwise."""
    kind, deal = piece
    faced, found = deal.state.choices_faced(), []
    for state, row in zip(faced, manille.review(deal, seed=SEED, threads=1).table.itertuples(), strict=True):
        cost, error = advised_cost(state, row.choice)
        slack = error + row.cost_error
        # A cost that lies within its own interval is good, however large.
        most = max(MOST_COSTS[row.grade], math.hypot(row.cost_error, row.cost_model_error))
        contradicts, differs = not LEAST_COSTS[row.grade] - slack <= cost <= most + slack, False
        if contradicts:
            print(repr(deal), row, cost, error)
        if not state.history:
            view = View.of(state, state.turn)
            cells = {"hand": dotted(state.held(state.turn)), "after": view.after, "call": row.choice}
            cells |= {"score": "{}-{}".format(*view.score)} if view.score else {}
            call = manille.analyse_many(pd.DataFrame([cells]), seed=SEED, threads=1).iloc[0]
            differs = (call.best, call.cost, pd.isna(call.mistake)) != (row.best, row.cost, row.grade == GOOD)
        found.append((kind, contradicts, not state.history, differs))
    return found


def main() -> None:
    rng, pieces = random.Random(SEED), []
    for number, deal in enumerate(deals_between("novice", "club", range(DEALS))):
        kind, score = KINDS[number % len(KINDS)], [rng.randrange(100), rng.randrange(100)]
        if kind == KINDS[-1]:
            score[rng.randrange(2)] = rng.randrange(85, 100)
        pieces.append(
            (kind, manille.Deal(deal.hands, deal.after, deal.played, score=None if kind == KINDS[0] else score))
        )
    found, rows = [choice for deal in in_processes(checked, pieces, "deals") for choice in deal], []
    for kind in KINDS:
        figures = [row[1:] for row in found if row[0] == kind]
        counts = [sum(column) for column in zip(*figures, strict=True)]
        rows.append([kind, sum(each == kind for each, _ in pieces), f"{len(figures):,}", *counts])
    write_page(
        "agreement",
        "Do grades agree with the advice?",
        f"""
`novice` declares against `club`, and each deal is reviewed at ±0.3. Every graded position is then put to `advise`, with
{ADVICE_DEALS:,} deals. The advice contradicts a grade if the cost that its table shows lies outside that grade's range
by more than both sampling errors. Every call is also graded in a table of calls, where its best call, its cost and
whether it was wrong must be exactly the same.
""",
        markdown_table(["played at", "deals", "choices", "contradicted", "calls", "graded otherwise"], rows),
    )


if __name__ == "__main__":
    main()
