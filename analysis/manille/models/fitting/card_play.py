"""Training `club` by self-play.

At every turn of a deal each card worth a thought is played out by the current network, and the network
steps towards the cards that did better. It sees its own seat's view only, so the luck of the hidden
cards averages out.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from manille.engine.arrays import card_bits, each_card
from manille.engine.players.fast import RANDOM, Club, choices_noted, notes_on
from manille.engine.referee import finish
from manille.engine.runner import Piece, Result, in_order
from manille.engine.scoring import declarers_worth
from manille.engine.table import Table
from manille.kernels.arrays import Array
from manille.kernels.network.features import CHOICES, FEATURE_VALUES, FEATURES, PAGES, PAGES_A_PLACE
from manille.kernels.network.gradient import CEILING, Learner, learn, new_buffers
from manille.kernels.network.neurons import HALF, NEURONS, WEIGHT_SCALE
from manille.kernels.network.options import OPTIONS
from manille.kernels.play.table import LAST_TRICK, PLAYERS

TABLES_A_ROUND = 4
DEALS_A_TABLE = 2048
# Stray cards show the network positions that its own play would never reach, as people do.
_STRAY_CHANCE = 0.04
# What is left each round of the summed squares of gradients, so that steps don't shrink for ever.
_DECAY = 0.97
# Neurons start just alive, and pull in turn for and against their options.
_FIRST_ROW, _FIRST_ROW_SPREAD, _FIRST_HEAD = 0.2, 0.1, 0.3


@dataclass(frozen=True)
class Course:
    """A run of training. The learning rate and the softness (in points) go from their first value to their second."""

    rounds: int
    learning_rate: tuple[float, float]
    softness: tuple[float, float]


class _Batch(NamedTuple):
    """One turn of one table, with what each card turned out to be worth."""

    notes: Array
    columns: Array
    cards: Array
    worth: Array


def _learner(club: Club) -> Learner:
    rows, heads = (weights.astype(np.float32) / WEIGHT_SCALE for weights in (club.rows, club.heads))
    return Learner(rows, heads, np.zeros(rows.shape[:-1], np.float32), np.zeros(heads.shape[:-1], np.float32))


def untrained(rng: np.random.Generator) -> Club:
    """One random table is enough to make the neurons differ. Rows never met stay zero, and compress."""
    rows = np.zeros((PAGES, FEATURES, FEATURE_VALUES, NEURONS))
    rows[:, CHOICES] = rng.normal(_FIRST_ROW, _FIRST_ROW_SPREAD, rows[:, CHOICES].shape)
    return Club(_in_bytes(rows), _in_bytes(np.resize([_FIRST_HEAD, -_FIRST_HEAD], (PAGES, OPTIONS, HALF))))


def _in_bytes(weights: Array) -> Array:
    return np.rint(np.clip(weights, -CEILING, CEILING) * WEIGHT_SCALE).astype(np.int8)  # type: ignore[no-any-return]


def _batches(club: Club, table: Table, rng: np.random.Generator) -> list[_Batch]:
    batches = []
    while table.turn < LAST_TRICK:
        choices = choices_noted(notes := notes_on(views := table.views()))
        columns, cards = each_card(np.where(np.bitwise_count(choices) > 1, choices, 0))
        trials = table.copies(columns)
        declaring = trials.on_turn % 2 == 0
        trials.play(card_bits(cards))
        finish(club, trials)
        worth = declarers_worth(trials)
        batches.append(_Batch(notes, columns, cards, np.where(declaring, worth, -worth)))
        strays = rng.random(table.size) < _STRAY_CHANCE
        table.play(np.where(strays, RANDOM.choose(views), club.choose(views)))
    return batches


def train(
    club: Club,
    deal: Callable[[np.random.Generator, int], Table],
    course: Course,
    rng: np.random.Generator,
    threads: int,
    report: Callable[[float], None],
) -> Club:
    """A better `club`, from the tables that `deal` gives. The result doesn't depend on `threads`."""
    learner = _learner(club)
    learning_rates, softnesses = (
        np.linspace(*course.learning_rate, course.rounds),
        np.geomspace(*course.softness, course.rounds),
    )

    def gather(rng: np.random.Generator) -> list[_Batch]:
        return _batches(club, deal(rng, DEALS_A_TABLE), rng)

    def revise(place: int) -> Array:
        # The four places share no weights, so they learn side by side.
        buffers = new_buffers()
        for batches in tables:
            for batch in reversed(batches[place::PLAYERS]):
                learn(learner, *batch, learning_rates[number], softnesses[number], buffers)
        return _in_bytes(learner.rows[place * PAGES_A_PLACE : (place + 1) * PAGES_A_PLACE])

    def each(work: Callable[[Piece], Result], pieces: Iterable[Piece]) -> list[Result]:
        with in_order(work, pieces, threads) as results:
            return list(results)

    for number in range(course.rounds):
        tables = each(gather, rng.spawn(TABLES_A_ROUND))
        club = Club(np.concatenate(each(revise, range(PLAYERS))), _in_bytes(learner.heads))
        for squares in (learner.row_squares, learner.head_squares):
            squares *= _DECAY
        report((number + 1) / course.rounds)
    return club
