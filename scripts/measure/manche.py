"""The manche table against simulated manches, and the styles of bidding against each other."""

import numpy as np
from common import SEED, in_processes, markdown_table, write_page

import manille
from manille.arena.matches import Contest
from manille.engine.bidding.manche import WINS
from manille.engine.play.dealing import Purpose, stream
from manille.engine.stats.estimate import Estimate
from manille.engine.stats.tally import mean_of
from manille.game.players import Player
from manille.game.rules import PRESETS
from manille.models.fitted import Models

MANCHES, MATCHES = 100_000, 100_000
SCORES = [(0, 0), (50, 90), (90, 50), (95, 95), (20, 70), (99, 0)]
BOUTS = [("optimal", "points"), ("optimal", "naive"), ("points", "naive"), ("optimal", "timid"), ("optimal", "bold")]


def predicted_and_played(piece: tuple[str, tuple[int, int]]) -> list[str]:
    preset, score = piece
    models = Models(PRESETS[preset])
    contest = Contest(models, (Player(), Player()))
    points, rng = np.tile(np.array(score)[:, None], MANCHES), stream(SEED, Purpose.MEASUREMENT, *score)
    won = mean_of(contest.winners(points, np.zeros(MANCHES, int), np.arange(MANCHES), 1, rng) == 0)
    return [preset, "{}–{}".format(*score), f"{models.manche().ends[(*score, 0)] @ WINS:.2%}", f"{won:.2%}"]


def main() -> None:
    predictions = in_processes(
        predicted_and_played, [(preset, score) for preset in PRESETS for score in SCORES], "manches"
    )
    bouts = []
    for preset in PRESETS:
        for first, second in BOUTS:
            record = manille.play_matches(first, second, matches=MATCHES, seed=SEED, rules=preset)
            bouts.append([preset, f"`{first}`", f"`{second}`", f"{Estimate(record.won, record.error):.2%}"])
    costs = manille.bidding_cost("naive", deals=1_000_000, seed=SEED)
    cost_rows = [
        [row.Index, f"{row.differs:.0%}", f"{Estimate(row.cost, row.error):.3f}"] for row in costs.itertuples()
    ]
    write_page(
        "manche",
        "The manche, and the styles of bidding",
        "## The manche table",
        f"The chance that the side about to deal wins the manche, beside {MANCHES:,} manches played from that score.",
        markdown_table(["rules", "dealers–others", "table", "played"], predictions),
        "## Whole matches",
        f"A row is `manille arena FIRST SECOND --rules RULES --matches {MATCHES} --seed {SEED}`. "
        "`optimal` bids for the score, and `points` is the same bidder ignoring it.",
        markdown_table(["rules", "first", "second", "first wins"], bouts),
        "## Where `naive` loses",
        'From `manille.bidding_cost("naive")` over a million duplicate deals, under the default rules.',
        markdown_table(["decision", "calls otherwise", "points lost a deal"], cost_rows),
    )


if __name__ == "__main__":
    main()
