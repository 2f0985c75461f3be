"""`expert`, who chooses each card by a small simulation of his own."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from manille.engine.beliefs.kinds import PARTNER, kinds_of
from manille.engine.beliefs.layouts import Knowledge, Layouts
from manille.engine.beliefs.play_belief import PlayBelief
from manille.engine.bidding.manche import WINS
from manille.engine.bidding.styles import BidderFactory, states_of
from manille.engine.play.fast_players import Club, candidate_cards, with_skills
from manille.engine.play.pack import Pack, pack_at
from manille.engine.play.referee import played_on
from manille.engine.play.scoring import declarers_worth
from manille.engine.play.table import Views
from manille.engine.players.searcher import Searcher
from manille.engine.stats.estimate import ROUNDING, Estimate
from manille.engine.stats.racing import Race
from manille.engine.stats.tally import Tally
from manille.engine.watch import stop_if_asked
from manille.game.cards import Card, side_sign
from manille.game.players import Player, Seating
from manille.game.question import Question
from manille.game.standing import Pair
from manille.kernels.arrays import Array

# After these shares of his layouts, he drops the cards that trail the best by this many intervals.
_LOOKS, _OUT_OF_THE_RUNNING = (0.15, 0.4, 1), 1.3
# With no more layouts than these, a share of them says too little, and he plays them all.
_FEW = 1000
# A card that trails by less than this share of its interval, about one standard error, and by so few points, ties.
_TIE, _TIE_POINTS = 0.5, 0.1
# At a score: about what a chance of the manche of 1 is in points. The points themselves still count a little.
_POINTS_A_MANCHE, _POINTS_SHARE = 200, 0.05


@dataclass(frozen=True, eq=False)
class Expert(Searcher):
    """The strongest player: he samples hidden hands that fit the calls and cards, and plays each card out on them."""

    club: Club
    styles: Callable[[Pair | None], BidderFactory]  # for a score
    pack: Pack | None
    layouts: int
    players: Seating  # of whom he knows only those that have a skill on record

    hears_auction = uses_context = True

    @property
    def cost(self) -> int:  # type: ignore[override]
        return 40_000 + 60 * self.layouts

    def _candidates(self, views: Views) -> Array:
        return candidate_cards(views)

    def _worth(self, question: Question) -> Array:
        """What each outcome is worth to his side."""
        worth = declarers_worth(question.rules)
        if (states := states_of(question.standing)) is not None:
            manche = self.styles(question.standing.score).manche
            assert manche is not None
            chances = (manche.ends_of_outcomes(states)[:, question.auction.doublings] * WINS).sum(axis=-1)
            worth = _POINTS_A_MANCHE * chances + _POINTS_SHARE * worth
        return side_sign(question.seat) * worth

    def _belief(self, question: Question) -> PlayBelief:
        known = Seating(*(Player() if player.skill is None else player for player in self.players))
        kinds = tuple(
            PARTNER if (seat - question.seat) % 2 == 0 and player.skill is None else kinds_of(player)
            for seat, player in enumerate(known)
        )
        layouts = Layouts(Knowledge.of(question), pack_at(question.standing, self.pack))
        return PlayBelief(question, layouts, known, self.styles(question.standing.score), self.club, kinds)

    def _pick(self, question: Question, cards: Array, rng: np.random.Generator) -> int:
        history = question.history
        assert history is not None
        hands, weights, tie_breaks, _ = (belief := self._belief(question)).sample(self.layouts, rng)
        # Each seat is played out as what he seems to be.
        others = with_skills(self.club, belief.skills)
        worth = self._worth(question)
        race = Race[Tally](len(cards))

        def gaps() -> dict[int, Estimate]:
            best = max(race.running, key=race.total.mean)
            return dict(zip(race.running, race.total.leads(best, race.running), strict=True))

        for share in _LOOKS if len(weights) > _FEW else [1]:
            some, running = slice(race.deals, int(share * len(weights))), list(map(Card, cards[race.running]))
            outcomes, _ = played_on(others, history, running, hands[:, some], tie_breaks[some])
            worths = np.zeros((len(cards), outcomes.shape[1]))
            worths[race.running] = worth.take(outcomes)
            race.add(Tally.of(worths, weights[some]))
            race.drop_trailing(gaps(), _OUT_OF_THE_RUNNING)
            stop_if_asked()
            if len(race.running) == 1:
                break
        ties = (card for card, gap in gaps().items() if gap.value <= min(_TIE * gap.error, _TIE_POINTS) + ROUNDING)
        return int(cards[next(ties)])
