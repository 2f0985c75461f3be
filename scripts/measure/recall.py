"""Whether a review of half-remembered deals finds the same mistakes as one of the true deals."""

import random

from common import SEED, deals_between, in_processes, markdown_table, write_page

import manille
from manille.deals.table import RecordedDeal
from manille.reviews.grades import SCALE
from manille.reviews.grading import grade_deal
from manille.web.grades import GRADING

DEALS, UNNAMED = 200, 4


def compared(piece: tuple[int, manille.Deal]) -> tuple[bool, int, int, int]:
    """Whether several deals fit; and the true mistakes, those found, and those invented."""
    number, true = piece
    hidden = random.Random(SEED + number).sample([card for card in true.played if not card.points], UNNAMED)
    blurred = manille.Deal(None, true.after, [f"_{card[-1]}" if card in hidden else card for card in true.played]).state
    real, found = (
        {
            (each.step, each.seat)
            for each in grade_deal((1, RecordedDeal(deal)), GRADING).decisions
            if each.cost.is_at_least(SCALE["mistake"])
        }
        for deal in (true.state, blurred)
    )
    return bool(blurred.as_written.others), len(real), len(real & found), len(found - real)


def main() -> None:
    deals = [
        *deals_between("novice", "novice", range(DEALS // 2)),
        *deals_between("random", "club", range(DEALS // 2, DEALS)),
    ]
    several, real, found, invented = map(sum, zip(*in_processes(compared, enumerate(deals), "deals"), strict=True))
    share = found / real
    write_page(
        "recall",
        "What do unnamed small cards cost a review?",
        f"""
Half the deals are between `novice`s, and in the others `random` declares against `club`. In each, {UNNAMED} of the
twelve small cards are written as `_`.
A mistake is a choice that is graded as costing two points or more.
""",
        markdown_table(
            ["deals", "that more than one deal fits", "true mistakes", "found", "invented"],
            [[DEALS, several, real, f"{share:.1%} ± {1.96 * (share * (1 - share) / real) ** 0.5:.1%}", invented]],
        ),
    )


if __name__ == "__main__":
    main()
