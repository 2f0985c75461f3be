"""Schedules for fitting the models: long ones for the presets, and brief ones that adapt a preset to other rules."""

import contextlib
import itertools
from collections.abc import Sequence
from dataclasses import dataclass

from manille.engine.bidding.bidders import FittedBidder
from manille.engine.bidding.manche import Manche
from manille.engine.play.dealing import Purpose, stream
from manille.engine.play.fast_players import Club
from manille.engine.runner import in_order
from manille.engine.watch import Report, task
from manille.game.rules import Rules
from manille.models.fitting.auction import AuctionSchedule, fit_auction
from manille.models.fitting.card_play import TrainingSchedule
from manille.models.fitting.manche import fit_manche
from manille.models.fitting.members import Course, train_member
from manille.models.weights import Member
from manille.text.language import say
from manille.text.notices import notify
from manille.text.numbers import duration

FIRST_COURSE = Course(TrainingSchedule(rounds=70, learning_rate=(0.3, 0.02), softness=(1.2, 0.6)))
MAIN_COURSE = Course(
    undoubled=TrainingSchedule(rounds=850, learning_rate=(0.15, 0.001), softness=(0.7, 0.35)),
    coinched=TrainingSchedule(rounds=170, learning_rate=(0.08, 0.001), softness=(0.5, 0.35)),
    surcoinched=TrainingSchedule(rounds=20, learning_rate=(0.04, 0.001), softness=(0.35, 0.35)),
    deals_to_bid=64_000_000,
)
# For a preset that starts from the default preset's card play.
VARIANT_COURSE = Course(
    undoubled=TrainingSchedule(rounds=150, learning_rate=(0.05, 0.001), softness=(0.5, 0.35)),
    coinched=TrainingSchedule(rounds=60, learning_rate=(0.05, 0.001), softness=(0.4, 0.35)),
    surcoinched=TrainingSchedule(rounds=8, learning_rate=(0.02, 0.001), softness=(0.35, 0.35)),
    deals_to_bid=10_000_000,
)
BRIEF_COURSE = Course(TrainingSchedule(rounds=9, learning_rate=(0.045, 0.001), softness=(0.35, 0.35)))

ROUGH_SCHEDULE = AuctionSchedule(rounds=14, first_chunks=2, last_chunks=8, fine=False)
FULL_SCHEDULE = AuctionSchedule(rounds=30, first_chunks=6, last_chunks=100)
# The survey of every hand showed that the dealer loses most by noise in his tables, where two calls are close.
DEALERS_SCHEDULE = AuctionSchedule(
    2, first_chunks=800, last_chunks=2400, chunks_for_slams=1, spread=0.4, close_dealers=True
)
BRIEF_SCHEDULE = AuctionSchedule(rounds=16, first_chunks=4, last_chunks=36, chunks_for_slams=1)
# Where a preset's values are nearly right, only the difference is fitted, which takes far fewer deals.
NEAR_SCHEDULE = AuctionSchedule(rounds=5, first_chunks=6, last_chunks=24, chunks_for_slams=1, spread=0.3)

# The chunks of deals that the manche is fitted on.
FULL_BANK, BRIEF_BANK = 16, 3

# What the steps of each fit take on one ordinary core, to tell a user how long he will wait.
_SECONDS_A_ROUND, _SECONDS_A_CHUNK, _SECONDS_A_MANCHE_CHUNK, _USEFUL_THREADS = 0.25, 0.15, 8.0, 4


@dataclass(frozen=True)
class Fitter:
    """Fits the card play, the bidding and the manche model to one set of rules, and shows its progress.

    A model that is fitted several times over gets another `stage` each time, and so other random numbers.
    """

    rules: Rules
    seed: int
    threads: int

    def _task(self, label: str, thread_seconds: float) -> contextlib.AbstractContextManager[Report]:
        """A progress bar, with a notice of the wait, since a log or a notebook shows no bar."""
        seconds = thread_seconds / min(self.threads, _USEFUL_THREADS)
        notify(say("{task}. That happens once, and takes roughly {wait}.", task=label, wait=duration(seconds)))
        return task(label)

    def train(
        self, members: Sequence[Member], bidder: FittedBidder | None, course: Course, stage: int = 0
    ) -> list[Member]:
        """Train the members of an ensemble side by side. Each has deals of his own, so that their errors differ."""
        rounds, done = len(members) * course.rounds, itertools.count(1)

        def trained(number: int) -> Member:
            rng = stream(self.seed, Purpose.CARD_PLAY_FIT, stage, number)
            return train_member(self.rules, members[number], bidder, course, rng, lambda: report(next(done) / rounds))

        with (
            self._task(say("Fitting the card play to these rules"), _SECONDS_A_ROUND * rounds) as report,
            in_order(trained, range(len(members)), self.threads) as results,
        ):
            return list(results)

    def fit_auction(self, club: Club, bidder: FittedBidder, schedule: AuctionSchedule, stage: int = 0) -> FittedBidder:
        rng = stream(self.seed, Purpose.AUCTION_FIT, stage)
        with self._task(say("Fitting the auction to these rules"), _SECONDS_A_CHUNK * schedule.sizes.sum()) as report:
            return fit_auction(self.rules, club, bidder, schedule, rng, self.threads, report)

    def fit_manche(self, club: Club, bidder: FittedBidder, chunks: int) -> Manche:
        rng = stream(self.seed, Purpose.MANCHE_FIT)
        with self._task(say("Fitting the manche to these rules"), _SECONDS_A_MANCHE_CHUNK * chunks) as report:
            return fit_manche(self.rules, club, bidder, chunks, rng, self.threads, report)
