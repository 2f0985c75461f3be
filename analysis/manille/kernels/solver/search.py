"""The exact value of a deal with open cards: null-window alpha-beta, with a table of bounds at trick starts."""

from typing import Any

from manille.game.cards import HAND_SIZE, ONE_SUIT, PACK_SIZE
from manille.kernels.arrays import Array
from manille.kernels.compiler import helper, routine
from manille.kernels.play.duties import TrickRules
from manille.kernels.play.table import PLAYERS, TURNS
from manille.kernels.simd.bits import count_bits, lowest_bit_number
from manille.kernels.solver.move_order import list_moves, touching
from manille.kernels.solver.open_cards import Position, after, sure_points, worth

# The solver's memory, in 64-bit words: a killer lead for each trick and seat, each turn's moves and
# their values, and the table.
_KILLERS = 0
_MOVES = _KILLERS + (HAND_SIZE + 1) * PLAYERS
_VALUES = (TURNS + 1) * HAND_SIZE  # counted from a move
_TABLE = _MOVES + 2 * _VALUES
_TABLE_BITS = 16
MEMORY_WORDS = _TABLE + (1 << _TABLE_BITS)

# An entry is the cards left and the leader, above a byte each for two bounds and the best lead.
_UPPER_SHIFT, _LEAD_SHIFT, _KEY_SHIFT = 8, 16, 24
_NO_CARD = PACK_SIZE
# Multiplicative hashing: the high bits of the product depend on all of the key.
_HASH, _HASH_SHIFT = 0x2545F4914F6CDD1D, 40


@helper
def _table_bits(tricks: int) -> int:
    """The binary logarithm of the table's size. Endgames use a small corner of it, which is quick to clear."""
    return min(2 * tricks, _TABLE_BITS)


@helper
def _slot(key: int, tricks: int) -> int:
    return _TABLE + (key * _HASH >> _HASH_SHIFT & (1 << _table_bits(tricks)) - 1)


@helper
def _last_trick(position: Position, trumps: int, rules: TrickRules) -> int:
    """The points that the side on lead wins in the last trick."""
    end = position
    for _ in range(PLAYERS):
        end = after(end, lowest_bit_number(end.hand), trumps, rules)
    return 0 if (end.seat ^ position.seat) & 1 else position.stake


@helper
def _bound_from_touching(position: Position, memory: Any, first: int, move: int, need: int) -> int:
    """An upper bound under `need` on a move's value, from a touching card that was already searched; or else −1."""
    card = memory[move] % PACK_SIZE
    for earlier in range(first, move):
        other = memory[earlier] % PACK_SIZE
        # A card can't beat a touching one by more than their difference in points.
        bound = memory[earlier + _VALUES] + abs(worth(card) - worth(other))
        if bound < need and touching(position, min(card, other)) >> max(card, other) & 1:
            return bound  # type: ignore[no-any-return]
    return -1


@routine
def search(position: Position, need: int, trumps: int, rules: TrickRules, memory: Any, first_tricks: int) -> int:
    """Search whether the side on turn can win `need` of the stake, and return a bound on what it wins.

    An answer of `need` or more is a lower bound, and a smaller one an upper bound.
    """
    hand, left, partner, right, seat, place, _, _, _, _, stake = position
    tricks = count_bits(hand)
    key = slot = lower = upper = 0
    lead = _NO_CARD
    if place == 0:
        if need <= 0 or tricks == 0:
            return 0
        if need > stake:
            return stake
        if tricks == 1:
            return _last_trick(position, trumps, rules)
        key = (hand | left | partner | right) * PLAYERS + seat
        slot = _slot(key, first_tricks)
        entry = memory[slot]
        if entry >> _KEY_SHIFT == key:
            lower, upper, lead = (entry & ONE_SUIT, entry >> _UPPER_SHIFT & ONE_SUIT, entry >> _LEAD_SHIFT & ONE_SUIT)
        else:
            lower = sure_points(hand, partner, left, right, trumps, rules)
            upper = stake - sure_points(left, right, hand, partner, trumps, rules)
        if lower >= need:
            return lower
        if upper < need:
            return upper

    killer = _KILLERS + tricks * PLAYERS + seat
    first = _MOVES + (tricks * PLAYERS - place) * HAND_SIZE
    best = card = -1
    for move in range(first, list_moves(position, lead, memory[killer], trumps, rules, memory, first)):
        card = memory[move] % PACK_SIZE
        value = _bound_from_touching(position, memory, first, move, need)
        if value < 0:
            child = after(position, card, trumps, rules)
            if (child.seat ^ seat) & 1:
                value = child.stake - search(child, child.stake - need + 1, trumps, rules, memory, first_tricks)
            else:
                won = stake - child.stake
                value = won + search(child, need - won, trumps, rules, memory, first_tricks)
        memory[move + _VALUES] = value
        best = max(best, value)
        if best >= need:
            break

    if place == 0:
        if best >= need:
            lower, lead, memory[killer] = best, card, card
        else:
            upper = best
        memory[slot] = key << _KEY_SHIFT | lead << _LEAD_SHIFT | upper << _UPPER_SHIFT | lower
    return best


@helper
def value_of(position: Position, guess: int, trumps: int, rules: TrickRules, memory: Any, first_tricks: int) -> int:
    """What the side on turn wins of the stake. The search moves away from the guess in doubling steps, then bisects."""
    lower, upper, step = 0, position.stake, 1
    while lower < upper:
        need = guess if lower < guess <= upper else (lower + upper + 1) // 2
        bound = search(position, need, trumps, rules, memory, first_tricks)
        if bound >= need:
            lower, guess = bound, bound + step
        else:
            upper, guess = bound, bound + 1 - step
        step *= 2
    return lower


@helper
def clear_memory(memory: Array, tricks: int) -> None:
    """Clear the memory for a new deal that has `tricks` to go."""
    for word in range(_TABLE + (1 << _table_bits(tricks))):
        memory[word] = 0
