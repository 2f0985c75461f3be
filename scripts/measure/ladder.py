"""Every play model against its neighbours."""

from common import SEED, markdown_table, write_page

import manille
from manille.engine.stats.estimate import Estimate

BOUTS = [
    ("coinchee", "novice", "random", 100_000),
    ("coinchee", "club", "random", 100_000),
    ("coinchee", "club", "novice", 100_000),
    ("coinchee", "club", "sampler:10", 800),
    ("coinchee", "open", "club", 2000),
    *((preset, "club", weaker, 100_000) for preset in ("tournoi", "manillen") for weaker in ("random", "novice")),
]

METHOD = f"""
A row is `manille arena FIRST SECOND --bidding longest --rules RULES --deals DEALS --seed {SEED}`.
Each deal is played twice with the sides swapped; the dealer names his longest suit, and nobody doubles.
The margin is half the difference between the declarers' two totals, in points a deal out of 68 (60 under
`manillen`). It is the mean of what the first player
gains when declaring and when defending, both measured against the quicker player meeting himself. `open` is
clairvoyant, and `expert` has [a page of his own](reading.md).
"""


def main() -> None:
    rows = []
    for preset, first, second, deals in BOUTS:
        found = manille.duel(first, second, deals, SEED, bidding="longest", rules=preset)
        gains = (
            f"{Estimate(*pair):+.2f}"
            for pair in (
                (found.margin, found.error),
                (found.declaring, found.declaring_error),
                (found.defending, found.defending_error),
            )
        )
        rows.append([preset, f"`{first}`", f"`{second}`", f"{found.deals:,}", *gains])
        print(*rows[-1], flush=True)
    table = markdown_table(["rules", "first", "second", "deals", "margin", "declaring", "defending"], rows)
    write_page("ladder", "The ladder of play models", METHOD, table)


if __name__ == "__main__":
    main()
