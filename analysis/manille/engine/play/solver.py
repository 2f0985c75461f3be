"""Solving a table's deals with open cards."""

from collections.abc import Callable, Sequence

import numpy as np

from manille.engine.play.table import Table
from manille.game.cards import PACK_SIZE, Card, numbers_of
from manille.kernels.arrays import Array
from manille.kernels.solver.search import MEMORY_WORDS
from manille.kernels.solver.solving import solve_cards, solve_deals, solve_lines, solve_losses


def _run_solver(solve: Callable[..., None], table: Table, answers: Array) -> Array:
    solve(table.hands, table.public, table.turn, table.trick_rules, np.empty(MEMORY_WORDS, np.int64), answers)
    return answers


def final_points(table: Table) -> Array:
    """The declarers' final points in each deal, with best play by both sides."""
    return _run_solver(solve_deals, table, np.empty(table.size, np.int64))


def points_after_each_card(table: Table) -> Array:
    """The declarers' final points after each legal card, [deal, card], and zero for the other cards."""
    return _run_solver(solve_cards, table, np.zeros((table.size, PACK_SIZE), np.int64))


def best_lines(table: Table, cards: int) -> Array:
    """The next so many cards of best play, [deal, step]."""
    return _run_solver(solve_lines, table, np.empty((table.size, cards), np.uint32))


def points_lost(table: Table, cards: Sequence[Card]) -> list[int]:
    """What each of these cards gives away for its side. The table has one deal, before its lead."""
    memory, losses = np.empty(MEMORY_WORDS, np.int64), np.zeros(len(cards), np.int64)
    solve_losses(table.hands, table.public, table.trick_rules, memory, np.array(numbers_of(cards), np.int64), losses)
    return losses.tolist()
