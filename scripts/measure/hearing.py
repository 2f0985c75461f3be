"""What `club` gains by hearing the doubles and by his training at no-trump, and whether more is left to gain."""

import functools
import io
import itertools
import subprocess

import numpy as np
from common import RESULTS, SEED, in_processes, markdown_table, write_page

from manille.engine.bidding.bidders import FittedBidder
from manille.engine.play.card_players import Lineup
from manille.engine.play.contracts import Contracts
from manille.engine.play.dealing import Purpose, random_bits, stream
from manille.engine.play.referee import played_out
from manille.engine.play.scoring import points_taken, score_table
from manille.engine.stats.tally import mean_of
from manille.game.rules import Rules
from manille.kernels.play.table import ENDINGS
from manille.models.fitted import Models
from manille.models.fitting.card_play import DEALS_A_TABLE, TABLES_A_ROUND, TrainingSchedule, train
from manille.models.fitting.training_deals import BidDeals, Mix, training_tables
from manille.models.weights import Network, club_of, members_in

RULES, RELEASE, TODAY, DEALS_BID = Rules(), "16a3dc3", "today", 1 << 22
TUNING, DEALS_BID_TO_TUNE = TrainingSchedule(150, learning_rate=(0.05, 0.001), softness=(0.35, 0.35)), 32_000_000
KINDS = {
    "doubled suit contracts": (range(1, ENDINGS), False),
    "no-trump contracts": (range(ENDINGS), True),
    "undoubled suit contracts": (range(1), False),
}
MOST_PLAYED = 400_000

METHOD = f"""
A fitted bidder bids {DEALS_BID:,} deals under the default rules. Each is played twice, with the sides swapped,
by `club` and by the `club` of {RELEASE}: one network, who plays as if nobody had doubled. The margin is half the
difference between the declarers' two scores, with their multipliers. Today's bidder knows that he is heard, so he
drops the coinches that give most away.
"""
METHOD_OF_TUNING = f"""
One member's networks for the two coinches are then tuned for {TUNING.rounds} more rounds, on coinched suit
contracts alone. If he had more to learn from a coinche, the declarers' card points would move.
"""


def released(part: str) -> np.lib.npyio.NpzFile:
    path = f"{RELEASE}:analysis/manille/models/data/coinchee-{part}.npz"
    return np.load(io.BytesIO(subprocess.check_output(["git", "show", path], cwd=RESULTS.parent)))


@functools.cache
def stock(bid_by: str) -> BidDeals:
    bidder = FittedBidder(released("auction")["tables"]) if bid_by == RELEASE else Models(RULES).bidder()
    return BidDeals(RULES, bidder, stream(SEED, Purpose.MEASUREMENT), DEALS_BID, MOST_PLAYED)


def bid_to(endings: range, no_trump: bool, bid_by: str = TODAY) -> tuple[Contracts, np.ndarray, np.ndarray]:
    """The contracts, hands and tie-breaks of the deals that were bid to these endings."""
    parts = [stock(bid_by).of(ending, no_trump=no_trump) for ending in endings]
    *hands, trumps, namers = np.hstack(parts)
    under = Contracts(RULES, trumps, namers, np.repeat(endings, [part.shape[1] for part in parts]))
    return under, np.array(hands), random_bits(stream(SEED, Purpose.MEASUREMENT, 1), len(trumps))


def margin(row: tuple[str, str]) -> list[str]:
    (kind, bid_by), weights = row, released("club")
    under, *deals = bid_to(*KINDS[kind], bid_by)
    new, old = Models(RULES).club(), club_of([[Network(weights["rows"], weights["heads"])]])
    declaring, defending, level = (
        score_table(RULES)[played_out(Lineup.of(sides * 2), under, *deals), under.doublings]
        for sides in ([new, old], [old, new], [old, old])
    )
    gains = (declaring - defending) / 2, declaring - level, level - defending
    return [*row, f"{len(level):,}", *(f"{mean_of(gain):+.3f}" for gain in gains)]


def moved_by_tuning(ending: int) -> list[str]:
    rng, network = stream(SEED, Purpose.MEASUREMENT, 2, ending), members_in(Models(RULES).club())[0][ending]
    shape = TUNING.rounds * TABLES_A_ROUND, DEALS_A_TABLE
    others = BidDeals(RULES, Models(RULES).bidder(), rng, DEALS_BID_TO_TUNE, shape[0] * shape[1])
    tables = training_tables(RULES, others, ending, Mix(bid=1, no_trump=0, any_suit=0, any_no_trump=0), rng, shape)
    tuned, deals = train(network, tables, TUNING, rng, lambda: None), bid_to(range(ending, ending + 1), False)
    before, after = (points_taken(RULES)[played_out(club_of([[each]]), *deals)] for each in (network, tuned))
    return [("West's", "East's")[ending - 1], f"{len(before):,}", f"{mean_of(after - before):+.2f}"]


def main() -> None:
    margins = in_processes(margin, itertools.product(KINDS, (RELEASE, TODAY)), "duplicate deals")
    moves = in_processes(moved_by_tuning, (1, 2), "tuning")
    write_page(
        "hearing",
        "Hearing the doubles, and playing no-trump",
        METHOD,
        markdown_table(
            ["really bid", "by the bidder of", "deals", "margin, in points of score", "declaring", "defending"], margins
        ),
        METHOD_OF_TUNING,
        markdown_table(["coinche", "deals", "the declarers' card points move by"], moves),
    )


if __name__ == "__main__":
    main()
