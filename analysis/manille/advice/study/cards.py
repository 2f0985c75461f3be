"""What each legal card is worth."""

import dataclasses
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from manille.advice.settings import Settings
from manille.advice.study.calls import bidders_of
from manille.advice.study.prospects import Ends
from manille.advice.study.simulation import Simulation
from manille.advice.study.stakes import payoffs
from manille.engine.inference import Reader, trump_tilt
from manille.engine.layouts import Layouts
from manille.engine.players.fast import Club
from manille.engine.players.player import CardPlayer
from manille.engine.posterior import Deals, EveryLayout, Evidence, NumberedDeals, Posterior
from manille.engine.referee import finish
from manille.engine.styles import Styles
from manille.engine.table import table_at
from manille.game.cards import SEATS, Card, bit, cards_in
from manille.game.history import History
from manille.game.question import Question
from manille.game.score import DOUBLINGS
from manille.kernels.arrays import Array
from manille.models.registry import is_fast

# Reading the cards played on one layout costs a good part of what playing each choice out does.
_DRAWS_FOR_A_DEALS_COST = 3


@dataclass(frozen=True)
class _Prospects:
    history: History
    hand: int
    player: CardPlayer

    @property
    def _cards(self) -> dict[str, Card]:
        return {str(card): card for card in cards_in(self.history.playable(self.hand))}

    def __call__(self, deals: Deals, choices: Sequence[str]) -> Ends:
        table, cards, outcomes = table_at(self.history, deals.hands, deals.tie_breaks), self._cards, []
        for choice in choices:
            trial = table.copy()
            trial.play(bit(cards[choice]))
            finish(self.player, trial)
            outcomes.append(trial.outcomes())
        doublings = np.zeros((len(choices), DOUBLINGS, table.size), np.float32)
        doublings[:, self.history.auction.doublings] = 1
        return Ends(np.array(outcomes), doublings)

    def start_of_play(self, choice: str, deal: Deals) -> History:
        return self.history.then(self._cards[choice])


def card_simulation(
    question: Question, settings: Settings, layouts: Layouts, styles: Styles, player: CardPlayer, club: Club
) -> Simulation:
    history = question.history
    assert history is not None
    reader = Reader(bidders_of(question, styles), club)

    def likelihood(hands: Array) -> Array:
        return reader.fit_of_calls(question.auction, question.seat, hands) * reader.fit_of_cards(history, hands)

    others = set(range(len(SEATS))) - {question.seat}
    posterior: NumberedDeals
    if layouts.count <= EveryLayout.MOST_LAYOUTS and is_fast(settings.play):
        posterior = EveryLayout(layouts, likelihood, settings.seed)
        settings = dataclasses.replace(settings, deals=posterior.whole_rounds(settings.deals))
    else:
        # Any long run of cards is unlikely, and their lenient reading leaves no hidden corners.
        tilt = trump_tilt(question.auction, question.seat, styles.fitted)
        evidence = Evidence(likelihood, others, _DRAWS_FOR_A_DEALS_COST, thorough=False, trump_tilt=tilt)
        posterior = Posterior(layouts, evidence, settings.seed)
    return Simulation(
        question,
        settings,
        layouts.count,
        posterior,
        _Prospects(history, question.hand, player),
        payoffs(question, styles.manche),
    )
