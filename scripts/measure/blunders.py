"""Whether a blunder is still one when a strong player makes the blamed seat's later moves."""

import numpy as np
from common import SEED, in_processes, markdown_table, write_page
from mistakes import AT_NO_TRUMP, IN_A_SUIT, Mistake, mistakes_in

from manille.engine.stats.estimate import Estimate
from manille.engine.stats.tally import Tally, mean_of
from manille.game.players import DEFAULT_SEATING, Player
from manille.game.rules import DEFAULT_PRESET
from manille.reviews.grades import SCALE
from manille.search.findings import Cost
from manille.search.settings import Settings
from manille.search.simulation import simulation

BLUNDERS, EXPERT, DEALS_A_LOOK, MOST_DEALS = 100, "expert:300", 60, 600
# A sample stops early only once it is this many intervals from the line, since it is looked at several times.
CLEAR = 1.3

METHOD = f"""
Each blunder is a card in another deal, really bid under the default rules, by one of the weak players of
[the themes' check](themes.md). It and the best card are played out again with `{EXPERT}` in the blamed seat, on
{DEALS_A_LOOK} to {MOST_DEALS} layouts, until the cost is clearly over or under {SCALE["mistake"]:g} points.
Under that, he has cleared it. With so few layouts, noise alone clears some that cost three or four.
"""


def is_blunder(cost: Cost) -> bool:
    return cost.is_at_least(SCALE["blunder"])


def cost_with_expert(blunder: Mistake) -> Estimate:
    players = DEFAULT_SEATING.with_player(blunder.question.seat, Player(EXPERT))
    ready, total = simulation(blunder.question, Settings(players, MOST_DEALS, seed=SEED + 1)), None
    for start in range(0, MOST_DEALS, DEALS_A_LOOK):
        deals = ready.posterior.deals(start, start + DEALS_A_LOOK)
        part = Tally.of(ready.values(deals, [blunder.cost.best, blunder.choice]), deals.weights)
        cost = (total := total + part if total else part).estimate(0, 1)
        # A few layouts may all end alike, and miss the slam that makes the difference.
        if cost.error and abs(cost.value - SCALE["mistake"]) > CLEAR * cost.error:
            break
    return cost


def main() -> None:
    rows = []
    for sort in (IN_A_SUIT, AT_NO_TRUMP):
        blunders = mistakes_in(sort, [DEFAULT_PRESET], BLUNDERS, SEED + 2, is_blunder)
        costs = in_processes(cost_with_expert, blunders, sort)
        cleared = [(each, cost) for each, cost in zip(blunders, costs, strict=True) if cost.value < SCALE["mistake"]]
        for each, cost in cleared:
            print(each, cost)
        shown, found = np.array([each.cost.points.value for each in blunders]), np.array(costs)[:, 0]
        surely = sum(cost.value + cost.error < SCALE["mistake"] for _, cost in cleared)
        rows.append([sort, BLUNDERS, len(cleared), surely, f"{mean_of(shown):.1f}", f"{mean_of(found):.1f}"])
    headings = ["contract", "blunders", "cleared", "beyond the interval", "mean cost shown", "with `expert` to follow"]
    write_page("blunders", "Are blunders real?", METHOD, markdown_table(headings, rows))


if __name__ == "__main__":
    main()
