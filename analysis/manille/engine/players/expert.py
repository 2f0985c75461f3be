"""`expert`"""

from dataclasses import dataclass

import numpy as np

from manille.engine.dealing import random_bits
from manille.engine.inference import Reader
from manille.engine.layouts import Knowledge, Layouts
from manille.engine.players.search import Searcher
from manille.engine.posterior import thinned
from manille.engine.referee import finish
from manille.engine.scoring import declarers_worth
from manille.engine.table import table_at
from manille.game.question import Question
from manille.kernels.arrays import Array

# The expert draws many layouts, reads the cards played on fewer, and plays out the best of those.
_DRAWN, _READ, _PLAYED_OUT = 48_000, 16_000, 6_000
# How often one possible layout may be played out, on average.
_REPEATS = 30


def _about(count: float, hands: Array, weights: Array, rng: np.random.Generator) -> tuple[Array, Array]:
    """At most about `count` layouts that stand for them all."""
    return thinned(hands, weights, weights.sum() / count, rng)


@dataclass(frozen=True)
class Expert(Searcher):
    """Plays each card out with `club`, over layouts weighted by how well they explain the calls and cards."""

    reader: Reader
    cost = 400_000
    heeds_namer = True

    def _declarers_totals(self, question: Question, cards: Array, rng: np.random.Generator) -> Array:
        assert question.history is not None
        layouts = Layouts(Knowledge.of(question))
        # Late in a deal there are few layouts, and no use in drawing each hundreds of times.
        share = min(1, _REPEATS * layouts.count / _PLAYED_OUT)
        hands = layouts.draw(rng, int(share * _DRAWN))
        weights = self.reader.fit_of_calls(question.auction, question.seat, hands)
        hands, weights = _about(share * _READ, hands, weights, rng)
        weights *= self.reader.fit_of_cards(question.history, hands)
        hands, weights = _about(share * _PLAYED_OUT, hands, weights, rng)
        table = table_at(question.history, hands, random_bits(rng, len(weights)))
        totals = []
        for card in cards:
            trial = table.copy()
            trial.play(1 << int(card))
            finish(self.reader.club, trial)
            totals.append((declarers_worth(trial) * weights).sum())
        return np.array(totals)
