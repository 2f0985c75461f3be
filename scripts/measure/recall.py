"""Whether a review of half-remembered deals charges no more than one of the true deals, and finds the same mistakes."""

import random
from typing import NamedTuple

import pandas as pd
from common import SEED, deals_between, in_processes, markdown_table, share_text, write_page

import manille
from manille.reviews.grades import SCALE

DEALS, UNNAMED = 200, (4, 6, 8, 10, 12)


class Counts(NamedTuple):
    """How the review of a half-remembered deal compares with that of its full record."""

    unnamed: int
    stops_early: bool
    graded: int
    overcharged: int
    invented: int
    mistakes: int
    found: int


def costs_in(deal: manille.Deal) -> pd.DataFrame:
    """Each choice's cost by its trick, its seat, and its place among that seat's calls."""
    table = manille.review(deal, threads=1, progress=lambda share: None).table.fillna({"trick": 0})
    table["is_mistake"] = (table.cost >= SCALE["mistake"]) & (table.grade != "good")
    return table.set_index(["trick", "seat", table.groupby(["trick", "seat"]).cumcount()])


def compared(piece: tuple[int, manille.Deal]) -> Counts:
    number, true = piece
    unnamed = UNNAMED[number % len(UNNAMED)]
    hidden = random.Random(SEED + number).sample([card for card in true.played if not card.points], unnamed)
    blurred = manille.Deal(None, true.after, [f"_{card[-1]}" if card in hidden else card for card in true.played])
    full, half = costs_in(true), costs_in(blurred)
    # A card that was forced in the true deal cost nothing.
    truth = full[["cost", "cost_error", "is_mistake"]].astype(float).reindex(half.index, fill_value=0)
    overcharged = half.cost - truth.cost - half.cost_error - truth.cost_error > 1
    found = int((half.is_mistake * truth.is_mistake).sum())
    invented = int(half.is_mistake.sum()) - found
    return Counts(unnamed, bool(blurred.turn), len(half), overcharged.sum(), invented, full.is_mistake.sum(), found)


def row_of(title: object, some: pd.DataFrame) -> list[object]:
    total = Counts(*some.sum().astype(int))
    return [title, len(some), *total[1:-1], share_text(total.found, total.mistakes)]


def main() -> None:
    deals = [
        *deals_between("novice", "novice", range(DEALS // 2)),
        *deals_between("random", "club", range(DEALS // 2, DEALS)),
    ]
    counts = pd.DataFrame(in_processes(compared, enumerate(deals), "deals"))
    headings = ["unnamed", "deals", "stop early", "choices graded", "overcharged", "invented", "true mistakes", "found"]
    write_page(
        "recall",
        "What do unnamed small cards cost a review?",
        """
Half the deals are between `novice`s, and in the others `random` declares against `club`. In each, some of the
twelve small cards are written as `_`, and its review is compared with that of the full record.

A choice is overcharged if it costs over a point more than in the full record, beyond the two intervals. A mistake is a
choice that is graded as costing two points or more, and it is invented if the full record doesn't have it. A deal stops
early where the unnamed cards leave open who took a trick.
""",
        markdown_table(headings, [*(row_of(*group) for group in counts.groupby("unnamed")), row_of("all", counts)]),
    )


if __name__ == "__main__":
    main()
