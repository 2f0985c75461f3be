"""How much a best reply gains over the fitted bidding, for each preset and each kind of decision."""

import numpy as np
from common import SEED, decisions_met, in_processes, markdown_table, two_sets, write_page

from manille.engine.stats.tally import mean_of
from manille.game.auction import DECISIONS, Auction
from manille.game.players import Player
from manille.game.question import Question
from manille.game.rules import DEFAULT_PRESET, PRESETS
from manille.search.moves import call_chances
from manille.search.settings import Settings
from manille.search.simulation import simulation

HANDS, DEALERS, DEALS = 1000, 6000, 8196

METHOD = f"""
Each row takes {HANDS:,} hands that reach the decision in self-play, or {DEALERS:,} for the dealer under the default
rules. It values every choice on two separate sets of {DEALS:,} deals, with `club` playing. The gain is the best
choice's value less that of the fitted chances, in points a decision. Choosing and valuing on the same deals (both
sets) overstates it; choosing on one set and valuing on the other understates it. The truth lies between.

This shows that no single seat gains more by changing one call, under this play model. It does not show that
two partners could gain nothing by agreeing on a convention.
"""


def gains(piece: tuple[int, Question]) -> tuple[float, float]:
    number, question = piece
    ready = simulation(question, Settings(deals=0, seed=SEED + number))
    halves = two_sets(ready, 0, DEALS)
    values = np.array([np.average(ready.values(half), 1, half.weights) for half in halves])
    values -= values @ np.array([*call_chances(question, Player("club")).values()])[:, None]
    return values[[0, 1], values.argmax(axis=1)[::-1]].mean(), values.mean(axis=0).max()


def main() -> None:
    rows = []
    for name, rules in PRESETS.items():
        for kind in (kind for kind in DECISIONS if any(point.decision == kind for point in Auction(rules).decisions)):
            count = DEALERS if (name, kind) == (DEFAULT_PRESET, DECISIONS[0]) else HANDS
            found = in_processes(gains, enumerate(decisions_met(rules, [kind], count)), f"{name}: {kind}")
            rows.append([name, kind, *(f"{mean_of(np.array(end)):.3f}" for end in zip(*found, strict=True))])
    table = markdown_table(["rules", "decision", "gain, at least", "gain, at most"], rows)
    write_page("best_reply", "What a best reply gains over the fitted bidding", METHOD, table)


if __name__ == "__main__":
    main()
