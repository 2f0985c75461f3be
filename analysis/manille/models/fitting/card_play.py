"""Training one of `club`'s networks by self-play.

At every turn of a deal each candidate card is played out by the current network, and the network
steps towards the cards that did better. It sees its own seat's view only, so the luck of the hidden
cards averages out.
"""

import itertools
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from manille.engine.arrays import card_bits, each_card
from manille.engine.play.fast_players import RANDOM, Club, candidates_in, features_of
from manille.engine.play.referee import finish
from manille.engine.play.scoring import declarers_worth
from manille.engine.play.table import Table
from manille.engine.watch import stop_if_asked
from manille.kernels.arrays import Array
from manille.kernels.network.features import CHOICES, FEATURE_VALUES, FEATURES, SUBNETS
from manille.kernels.network.gradient import CEILING, Examples, TrainingState, learn, new_activations
from manille.kernels.network.neurons import HALF, NEURONS, WEIGHT_SCALE
from manille.kernels.network.options import OPTIONS
from manille.kernels.play.table import LAST_TRICK, PLAYERS
from manille.models.weights import Network, club_of

TABLES_A_ROUND, DEALS_A_TABLE = 2, 4096
# A card is random with this chance. That shows the network positions that its own play would never reach, as people do.
_EXPLORATION = 0.04
# What is left each round of the summed squares of gradients, so that steps don't shrink for ever.
_DECAY = 0.97
# Neurons start just alive, and pull in turn for and against their options.
_FIRST_ROW, _FIRST_ROW_SPREAD, _FIRST_HEAD = 0.2, 0.1, 0.3


@dataclass(frozen=True)
class TrainingSchedule:
    """How long the card-play network is trained by self-play, and how its hyperparameters are annealed."""

    rounds: int
    learning_rate: tuple[float, float]  # in the first round, and in the last
    softness: tuple[float, float]  # the weight of the entropy bonus, in points


def _training_state(network: Network) -> TrainingState:
    rows, heads = (weights.astype(np.float32) / WEIGHT_SCALE for weights in network)
    return TrainingState(rows, heads, np.zeros(rows.shape[:-1], np.float32), np.zeros(heads.shape[:-1], np.float32))


def untrained(rng: np.random.Generator) -> Network:
    """A network with random weights in one table, so that its neurons differ. Rows never met stay zero."""
    rows = np.zeros((SUBNETS, FEATURES, FEATURE_VALUES, NEURONS))
    rows[:, CHOICES] = rng.normal(_FIRST_ROW, _FIRST_ROW_SPREAD, rows[:, CHOICES].shape)
    return Network(_quantised(rows), _quantised(np.resize([_FIRST_HEAD, -_FIRST_HEAD], (SUBNETS, OPTIONS, HALF))))


def _quantised(weights: Array) -> Array:
    return np.rint(np.clip(weights, -CEILING, CEILING) * WEIGHT_SCALE).astype(np.int8)  # type: ignore[no-any-return]


def _examples(club: Club, table: Table, rng: np.random.Generator) -> list[Examples]:
    """Play a table's deals, and at each turn play every candidate card out, as examples to learn from."""
    batches = []
    while table.turn < LAST_TRICK:
        choices = candidates_in(features := features_of(views := table.views()))
        columns, cards = each_card(np.where(np.bitwise_count(choices) > 1, choices, 0))
        trials = table.copies(columns)
        declaring = trials.on_turn % 2 == 0
        trials.play(card_bits(cards))
        finish(club, trials)
        worth = declarers_worth(trials.rules)[trials.outcomes()]
        batches.append(Examples(features, columns, cards, np.where(declaring, worth, -worth)))
        explores = rng.random(table.size) < _EXPLORATION
        table.play(np.where(explores, RANDOM.choose(views), club.choose(views)))
    return batches


def train(
    network: Network,
    tables: Iterator[Table],
    schedule: TrainingSchedule,
    rng: np.random.Generator,
    after_round: Callable[[], None],
) -> Network:
    """Improve a network by self-play, on `TABLES_A_ROUND` of the `tables` in each round."""
    state, activations = _training_state(network), new_activations()
    learning_rates = np.linspace(*schedule.learning_rate, schedule.rounds)
    for learning_rate, softness in zip(learning_rates, np.geomspace(*schedule.softness, schedule.rounds), strict=True):
        stop_if_asked()
        club = club_of([[network]])
        for table in itertools.islice(tables, TABLES_A_ROUND):
            batches = _examples(club, table, rng)
            # Each place in the trick has its own weights, which stay in cache through its batches.
            for place in range(PLAYERS):
                for batch in reversed(batches[place::PLAYERS]):
                    learn(state, batch, learning_rate, softness, activations)
        network = Network(_quantised(state.rows), _quantised(state.heads))
        for squares in (state.row_squares, state.head_squares):
            squares *= _DECAY
        after_round()
    return network
