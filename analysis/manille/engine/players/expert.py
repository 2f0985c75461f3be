"""`expert`"""

import itertools
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from manille.engine.arrays import card_bits
from manille.engine.dealing import random_bits
from manille.engine.inference import Reader
from manille.engine.layouts import Knowledge, Layouts
from manille.engine.manche import WINS
from manille.engine.players.fast import Club, tidy_choices
from manille.engine.players.search import Searcher
from manille.engine.posterior import thinned
from manille.engine.referee import finish
from manille.engine.scoring import declarers_worth
from manille.engine.styles import Styles, states_of
from manille.engine.table import Table, Views, table_at
from manille.engine.tally import Tally
from manille.game.cards import SEATS, side_sign
from manille.game.question import Question
from manille.kernels.arrays import Array
from manille.kernels.network.reading import Leniency

# For each layout that he plays out, he draws and weighs by the calls this many, and by the cards this many.
_DRAWN, _READ = 14, 7
# He trusts the cards that he sees more than an analysis does; but his partner may think as hard as he.
_OF_OPPONENTS, _OF_PARTNER = Leniency(trust=5.0, whim=0.02), Leniency(trust=1.5, whim=0.08)
# The shares of his layouts after which he drops the cards that trail by this many intervals.
_LOOKS, _OUT_OF_THE_RUNNING = (0, 0.15, 0.4, 1), 1.3
_FEW = 1000
# A card that trails by less than this share of its interval, about one standard error, and by so few points, ties.
_TIE, _TIE_POINTS, _ROUNDING = 0.5, 0.1, 1e-9
# At a score: about what a chance of the manche of 1 is in points. The points themselves still count a little.
_POINTS_A_MANCHE, _POINTS_SHARE = 200, 0.05


def _about(count: float, hands: Array, weights: Array, rng: np.random.Generator) -> tuple[Array, Array]:
    """At most about `count` layouts that stand for them all."""
    return thinned(hands, weights, weights.sum() / count, rng) if len(weights) > count else (hands, weights)


@dataclass(frozen=True)
class Expert(Searcher):
    """Plays each card out with `club`, over layouts weighted by how well they explain the calls and cards."""

    club: Club
    styles: Callable[[bool], Styles]  # given whether there is a score
    layouts: int

    uses_namer = uses_context = True

    @property
    def cost(self) -> int:  # type: ignore[override]
        return 40_000 + 60 * self.layouts

    def _candidates(self, views: Views) -> Array:
        return tidy_choices(views)

    def _likely_layouts(self, question: Question, rng: np.random.Generator) -> tuple[Array, Array]:
        assert question.history is not None
        states, layouts = states_of(question.standing), Layouts(Knowledge.of(question))
        leniencies = [_OF_OPPONENTS if (seat - question.seat) % 2 else _OF_PARTNER for seat in range(len(SEATS))]
        reader = Reader([self.styles(states is not None).person(None, states)] * len(SEATS), self.club, leniencies)
        few = layouts.count <= _READ * self.layouts
        hands = layouts.splits.every() if few else layouts.draw(rng, _DRAWN * self.layouts)
        weights = reader.fit_of_calls(question.auction, question.seat, hands)
        hands, weights = _about(_READ * self.layouts, hands, weights, rng)
        hands, weights = _about(self.layouts, hands, weights * reader.fit_of_cards(question.history, hands), rng)
        order = rng.permutation(len(weights))
        return hands.take(order, axis=1), weights[order]

    def _worth(self, question: Question, table: Table) -> Array:
        """Of finished deals, to him."""
        worth = declarers_worth(table)
        if (states := states_of(question.standing)) is not None:
            manche = self.styles(True).manche
            assert manche is not None
            chances = (manche.ends_of_outcomes(states)[:, question.auction.doublings] * WINS).sum(axis=-1)
            worth = _POINTS_A_MANCHE * chances[table.outcomes()] + _POINTS_SHARE * worth
        return side_sign(question.seat) * worth

    def _pick(self, question: Question, cards: Array, rng: np.random.Generator) -> int:
        assert question.history is not None
        hands, weights = self._likely_layouts(question, rng)
        start = table_at(question.history, hands, random_bits(rng, len(weights)))
        worths, running = np.zeros((len(cards), len(weights))), list(range(len(cards)))
        # Where the layouts are few, a share of them says too little.
        looks = [int(share * len(weights)) for share in _LOOKS] if len(weights) > _FEW else [0, len(weights)]
        for first, stop in itertools.pairwise(looks):
            table = start.copies(np.tile(np.arange(first, stop), len(running)))
            table.play(card_bits(cards[running]).repeat(stop - first))
            finish(self.club, table)
            worths[running, first:stop] = self._worth(question, table).reshape(len(running), -1)
            tally = Tally.of(worths[:, :stop], weights[:stop])
            best = max(running, key=tally.mean)
            gaps = {card: tally.estimate(best, card) for card in running}
            running = [card for card, gap in gaps.items() if gap.value <= _OUT_OF_THE_RUNNING * gap.error + _ROUNDING]
            if len(running) == 1:
                break
        ties = (card for card in running if gaps[card].value <= min(_TIE * gaps[card].error, _TIE_POINTS) + _ROUNDING)
        return int(cards[next(ties)])
