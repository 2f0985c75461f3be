"""Whether a review's grades are true, and what the simulated players lose. It also writes the review's yardsticks."""

import collections
import itertools
import json

import numpy as np
from common import SEED, deals_between, in_processes, markdown_table, write_page

import manille
from manille.deals.table import RecordedDeal
from manille.engine.stats.estimate import Estimate
from manille.engine.stats.tally import mean_of
from manille.game.cards import side_sign
from manille.reviews.calls import REVIEW_PRECISION
from manille.reviews.grades import YARDSTICKS, losses_of
from manille.reviews.grading import grade_group
from manille.search.settings import read_settings

TRIALS = [("novice", "longest", 1000), ("novice", "fitted", 1000), ("expert", "fitted", 300)]
# Each run of cards is played from both sides.
RUN = 10


def graded(piece: tuple[str, str, int]) -> list[tuple[list, list, int]]:
    """For each deal: the decisions of the model's two seats, those of `club`'s, and the model's score."""
    model, bidding, number = piece
    settings, found = read_settings("club", None, REVIEW_PRECISION, SEED, 1), []
    for side, players in enumerate([(model, "club"), ("club", model)]):
        for deal in deals_between(*players, range(number * RUN, (number + 1) * RUN), bidding):
            (whole,) = grade_group([(1, RecordedDeal(deal.state))], settings)
            seats = [(whole, [decision for decision in whole.decisions if decision.seat == seat]) for seat in range(4)]
            found.append((seats[side::2], seats[1 - side :: 2], side_sign(side) * deal.result))
    return found


def on_cards(seats: list) -> float:
    return sum(decision.cost.points.value for _, seat in seats for decision in seat if decision.is_card)


def trial(model: str, bidding: str, count: int) -> tuple[list[str], list]:
    """A row of the page, and the graded deals."""
    runs = in_processes(graded, [(model, bidding, number) for number in range(count // RUN // 2)], model)
    # [run, side, deal, figure], and then a mean over the two sides of each deal.
    figures = np.array([[(on_cards(ours), on_cards(clubs), score) for ours, clubs, score in run] for run in runs])
    ours, clubs, scores = figures.reshape(len(runs), 2, RUN, -1).mean(axis=1).reshape(-1, 3).T.copy()
    losses = (f"{mean_of(values):.2f}" for values in (ours, clubs))
    margins = (f"{mean_of(values):+.2f}" for values in (clubs - ours, scores))
    return [f"`{model}`", bidding, f"{count:,}", *losses, *margins, duel_margin(model, bidding)], list(
        itertools.chain(*runs)
    )


def main() -> None:
    rows, seats_of = [], collections.defaultdict(list)
    for model, bidding, count in TRIALS:
        row, deals = trial(model, bidding, count)
        rows.append(row)
        for ours, clubs, _ in deals if bidding == "fitted" else ():
            seats_of[model] += ours
            seats_of["club"] += clubs
    sticks = {model: losses_of(seats_of[model]) for model in ("novice", "club", "expert")}
    rounded = {
        model: [*lost[:3], *([round(x, 3) for x in pair] for pair in lost[3:])] for model, lost in sticks.items()
    }
    YARDSTICKS.write_text(json.dumps(rounded) + "\n", "utf-8")
    write_page(
        "grades",
        "Are a review's grades true?",
        """
One side plays like the model and the other like `club`. Each deal is played from both sides, and every decision is
reviewed at ±0.3. If the costs are true, what `club`'s side loses on cards less what the model's side loses is the
model's margin. The arena's margin comes from other deals with the same `--bidding`. It is larger after the fitted
auction, whose doubles multiply every point.
""",
        markdown_table(
            [
                "model",
                "bidding",
                "deals",
                "its side loses",
                "`club`'s side loses",
                "difference",
                "margin on these deals",
                "arena margin",
            ],
            rows,
        ),
        "A review sets each player beside these figures, which are for one seat. All three bid alike.",
        markdown_table(
            ["one seat, a deal", "on calls", "on cards", "wrong decisions"],
            [
                [
                    f"`{model}`",
                    f"{lost.calls.overall:.2f}",
                    f"{lost.cards.overall:.2f}",
                    f"{lost.mistakes:,} of {lost.decisions:,}",
                ]
                for model, lost in sticks.items()
            ],
        ),
        "A cost assumes that `club` plays the rest of the deal, as `expert` does. So the table flatters him.",
    )


def duel_margin(model: str, bidding: str) -> str:
    if model == "expert":
        return ""
    duel = manille.duel(model, "club", seed=SEED, bidding=bidding)
    return f"{Estimate(duel.margin, duel.error):+.2f}"


if __name__ == "__main__":
    main()
