"""What each legal card is worth."""

import numpy as np

from manille.engine.inference import Reader
from manille.engine.layouts import Layouts
from manille.engine.players import Player
from manille.engine.posterior import Deals, Evidence, Posterior
from manille.engine.scoring import outcomes
from manille.engine.table import table_at
from manille.game.cards import SEATS, bit, cards_in
from manille.game.question import Question
from manille.game.settings import Settings
from manille.kernels.compiler import Array
from manille.study.simulation import Simulation
from manille.study.stakes import payoffs

# Reading the cards played on one layout costs a good part of what playing each choice out does.
_DRAWS_FOR_A_DEALS_COST = 3


def card_simulation(
    question: Question, settings: Settings, layouts: Layouts, reader: Reader, player: Player
) -> Simulation:
    history = question.history
    assert history is not None
    payoff = payoffs(question)[:, question.auction.doublings]

    def likelihood(hands: Array) -> Array:
        return reader.fit_of_calls(question.auction, question.seat, hands) * reader.fit_of_cards(history, hands)

    def prospects(deals: Deals) -> Array:
        table, rows = table_at(history, deals.hands, deals.luck), []
        for card in cards_in(history.playable(question.hand)):
            trial = table.copy()
            trial.play(bit(card))
            player.finish(trial)
            rows.append(payoff.T.take(outcomes(trial), axis=1))
        return np.array(rows)

    others = set(range(len(SEATS))) - {question.seat}
    # Any long run of cards is unlikely, and their lenient reading leaves no hidden corners.
    posterior = Posterior(layouts, Evidence(likelihood, others, _DRAWS_FOR_A_DEALS_COST, thorough=False), settings.seed)
    return Simulation(question, settings, layouts.count, posterior, prospects, player.deals_a_chunk)
