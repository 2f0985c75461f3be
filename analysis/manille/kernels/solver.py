"""The exact value of a deal with open cards: null-window alpha-beta, with a table of bounds at trick starts."""

from typing import Any

from manille.game.cards import HAND_SIZE, ONE_SUIT, PACK_SIZE, SUIT_SIZE
from manille.kernels import table as rows
from manille.kernels.compiler import Array, helper, kernel, routine, signed
from manille.kernels.duties import Laws
from manille.kernels.lanes import count_bits, lowest_bit_number, pointer_to
from manille.kernels.move_order import list_moves, touching
from manille.kernels.open_cards import Position, after, playable, points_in, sure_points, worth
from manille.kernels.table import PLAYERS, TURNS, read_one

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
_NO_CARD = -1 & ONE_SUIT
_HASH = 0x2545F4914F6CDD1D


@helper
def _table_bits(tricks: int) -> int:
    """Endgames use a small corner of the table, so that clearing it for a new deal is quick."""
    return min(2 * tricks, _TABLE_BITS)


@helper
def _slot(key: int, tricks: int) -> int:
    return _TABLE + (key * _HASH >> 40 & (1 << _table_bits(tricks)) - 1)


@helper
def _last_trick(position: Position, trumps: int, laws: Laws) -> int:
    end = position
    for _ in range(PLAYERS):
        end = after(end, lowest_bit_number(end.hand), trumps, laws)
    return 0 if (end.seat ^ position.seat) & 1 else position.stake


@helper
def _bound_from_touching(position: Position, memory: Any, first: int, move: int, need: int) -> int:
    """A card can't beat a touching one by more than their difference in points. −1 if that settles nothing."""
    card = memory[move] % PACK_SIZE
    for earlier in range(first, move):
        other = memory[earlier] % PACK_SIZE
        bound = memory[earlier + _VALUES] + abs(worth(card) - worth(other))
        if bound < need and touching(position, min(card, other)) >> max(card, other) & 1:
            return bound  # type: ignore[no-any-return]
    return -1


@routine
def _search(position: Position, need: int, trumps: int, laws: Laws, memory: Any, first_tricks: int) -> int:
    """Can the side on turn win `need` of the stake? An answer of `need` or more is a lower bound on what
    it wins; a smaller one is an upper bound.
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
            return _last_trick(position, trumps, laws)
        key = (hand | left | partner | right) * PLAYERS + seat
        slot = _slot(key, first_tricks)
        entry = memory[slot]
        if entry >> _KEY_SHIFT == key:
            lower, upper, lead = (entry & ONE_SUIT, entry >> _UPPER_SHIFT & ONE_SUIT, entry >> _LEAD_SHIFT & ONE_SUIT)
        else:
            lower = sure_points(hand, partner, left, right, trumps, laws)
            upper = stake - sure_points(left, right, hand, partner, trumps, laws)
        if lower >= need:
            return lower
        if upper < need:
            return upper

    killer = _KILLERS + tricks * PLAYERS + seat
    first = _MOVES + (tricks * PLAYERS - place) * HAND_SIZE
    best = card = -1
    for move in range(first, list_moves(position, lead, memory[killer], trumps, laws, memory, first)):
        card = memory[move] % PACK_SIZE
        value = _bound_from_touching(position, memory, first, move, need)
        if value < 0:
            child = after(position, card, trumps, laws)
            if (child.seat ^ seat) & 1:
                value = child.stake - _search(child, child.stake - need + 1, trumps, laws, memory, first_tricks)
            else:
                won = stake - child.stake
                value = won + _search(child, need - won, trumps, laws, memory, first_tricks)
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
def _value(position: Position, guess: int, trumps: int, laws: Laws, memory: Any, first_tricks: int) -> int:
    """What the side on turn wins of the stake: steps out from the guess that double, then bisection."""
    lower, upper, step = 0, position.stake, 1
    while lower < upper:
        need = guess if lower < guess <= upper else (lower + upper + 1) // 2
        bound = _search(position, need, trumps, laws, memory, first_tricks)
        if bound >= need:
            lower, guess = bound, bound + step
        else:
            upper, guess = bound, bound + 1 - step
        step *= 2
    return lower


@helper
def _set_out(hands: Array, public: Array, turn: int, column: int, laws: Laws, memory: Array) -> Position:
    """A column's position, with the memory cleared for it."""
    place = turn % PLAYERS

    def held(steps: int) -> int:
        return signed(hands[(place + steps) % PLAYERS, column])

    def seen(row: int) -> int:
        return read_one(public, row, column)

    tricks = HAND_SIZE - turn // PLAYERS
    for word in range(_TABLE + (1 << _table_bits(tricks))):
        memory[word] = 0
    stake = points_in(held(0) | held(1) | held(2) | held(3)) + seen(rows.POT) + tricks * laws.trick_points
    seat = (seen(rows.LEADER) + place) % PLAYERS
    trick = seen(rows.LED), seen(rows.BEATERS), seen(rows.HOLDER), seen(rows.POT)
    return Position(held(0), held(1), held(2), held(3), seat, place, trick[0], trick[1], trick[2], trick[3], stake)


@helper
def _turned(value: int, position: Position, child: Position) -> int:
    """From what the side on turn in `child` wins, to what the side that just played wins."""
    return child.stake - value if (child.seat ^ position.seat) & 1 else position.stake - child.stake + value


@helper
def _carried(value: int, position: Position, child: Position) -> int:
    """The inverse of `_turned`."""
    return child.stake - value if (child.seat ^ position.seat) & 1 else value - position.stake + child.stake


@kernel
def solve_deals(hands: Array, public: Array, turn: int, laws: Laws, memory: Array, points: Array) -> None:
    """Fill `points[column]` with the declarers' final points."""
    for column in range(len(points)):
        position, trumps = (_set_out(hands, public, turn, column, laws, memory), read_one(public, rows.TRUMPS, column))
        value = _value(position, signed(0), trumps, laws, pointer_to(memory), count_bits(position.hand))
        points[column] = read_one(public, rows.POINTS, column) + (
            position.stake - value if position.seat & 1 else value
        )


@kernel
def solve_cards(hands: Array, public: Array, turn: int, laws: Laws, memory: Array, points: Array) -> None:
    """Fill `points[column, card]` with the declarers' final points after each legal card."""
    for column in range(len(points)):
        position, trumps = (_set_out(hands, public, turn, column, laws, memory), read_one(public, rows.TRUMPS, column))
        legal, value = playable(position, trumps, laws), position.stake // 2
        while legal:
            card = lowest_bit_number(legal)
            legal &= legal - 1
            child = after(position, card, trumps, laws)
            guess = _carried(value, position, child)
            value = _turned(
                _value(child, guess, trumps, laws, pointer_to(memory), count_bits(position.hand)), position, child
            )
            points[column, card] = read_one(public, rows.POINTS, column) + (
                position.stake - value if position.seat & 1 else value
            )


@helper
def _cheapest(cards: int, suit_order: int) -> int:
    """The lowest rank, and of equal ranks the suit that wins ties."""
    best, best_cost = 0, 1 << PACK_SIZE
    while cards:
        card = lowest_bit_number(cards)
        cards &= cards - 1
        cost = card % SUIT_SIZE * PLAYERS - (suit_order >> (card & -SUIT_SIZE) & ONE_SUIT)
        if cost < best_cost:
            best, best_cost = card, cost
    return best


@kernel
def solve_lines(hands: Array, public: Array, turn: int, laws: Laws, memory: Array, lines: Array) -> None:
    """Fill `lines[column]` with the next cards of best play: each time the cheapest that keeps the value."""
    for column in range(len(lines)):
        position, trumps = (_set_out(hands, public, turn, column, laws, memory), read_one(public, rows.TRUMPS, column))
        tricks, words = count_bits(position.hand), pointer_to(memory)
        value = _value(position, signed(0), trumps, laws, words, tricks)
        for step in range(lines.shape[1]):
            untried = playable(position, trumps, laws)
            while True:
                card = _cheapest(untried, read_one(public, rows.SUIT_ORDER, column))
                untried ^= 1 << card
                child = after(position, card, trumps, laws)
                need = _carried(value, position, child) + ((child.seat ^ position.seat) & 1)
                if not untried or _turned(_search(child, need, trumps, laws, words, tricks), position, child) >= value:
                    break
            lines[column, step] = 1 << card
            position, value = child, _carried(value, position, child)
