"""From rules to fitted models: the long way for a preset, and the short way from a preset to other rules."""

import functools
from dataclasses import dataclass

from manille.engine.bidders import FittedBidder
from manille.engine.dealing import Purpose, stream
from manille.engine.manche import Manche
from manille.engine.players.fast import Club
from manille.engine.runner import Progress
from manille.game.rules import Rules
from manille.models.fitting.auction import Schedule, fit_auction
from manille.models.fitting.card_play import Course, train
from manille.models.fitting.manche import fit_manche
from manille.models.fitting.training_deals import training_table
from manille.text.language import say

FIRST_COURSE = Course(rounds=100, learning_rate=(0.3, 0.02), softness=(1.2, 0.6))
MAIN_COURSE = Course(rounds=900, learning_rate=(0.15, 0.001), softness=(0.7, 0.35))
# For a preset that starts from the default preset's card play.
VARIANT_COURSE = Course(rounds=200, learning_rate=(0.05, 0.001), softness=(0.5, 0.35))
BRIEF_COURSE = Course(rounds=50, learning_rate=(0.015, 0.001), softness=(0.35, 0.35))

ROUGH_SCHEDULE = Schedule(rounds=14, first_chunks=2, last_chunks=8, fine=False)
FULL_SCHEDULE = Schedule(rounds=30, first_chunks=6, last_chunks=100)
BRIEF_SCHEDULE = Schedule(rounds=16, first_chunks=4, last_chunks=36)

# The size of the bank of deals for the manche.
FULL_BANK, BRIEF_BANK = 16, 3


@dataclass(frozen=True)
class Fitter:
    """Fits models for one set of rules. `stage` keeps each step's random numbers apart."""

    rules: Rules
    seed: int
    threads: int
    progress: Progress

    def train(self, club: Club, bidder: FittedBidder | None, course: Course, stage: int = 0) -> Club:
        deal = functools.partial(training_table, self.rules, bidder)
        with self.progress(say("Fitting the card play to these rules")) as report:
            return train(club, deal, course, stream(self.seed, Purpose.CARD_PLAY_FIT, stage), self.threads, report)

    def fit_auction(self, club: Club, bidder: FittedBidder, schedule: Schedule, stage: int = 0) -> FittedBidder:
        rng = stream(self.seed, Purpose.AUCTION_FIT, stage)
        with self.progress(say("Fitting the auction to these rules")) as report:
            return fit_auction(self.rules, club, bidder, schedule, rng, self.threads, report)

    def fit_manche(self, club: Club, bidder: FittedBidder, chunks: int) -> Manche:
        rng = stream(self.seed, Purpose.MANCHE_FIT)
        with self.progress(say("Fitting the manche to these rules")) as report:
            return fit_manche(self.rules, club, bidder, chunks, rng, self.threads, report)
