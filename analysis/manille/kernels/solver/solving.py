"""Solving the deals of a table: their values, the value of each card, and best lines."""

from manille.game.cards import HAND_SIZE, ONE_SUIT, PACK_SIZE, SUIT_COUNT, SUIT_SIZE
from manille.kernels.arrays import Array
from manille.kernels.compiler import helper, kernel
from manille.kernels.play import table as rows
from manille.kernels.play.duties import TrickRules
from manille.kernels.play.table import LAST_TRICK, PLAYERS, read_one, word_at
from manille.kernels.simd.bits import count_bits, lowest_bit_number, onward
from manille.kernels.solver.open_cards import Position, after, playable, points_in
from manille.kernels.solver.search import clear_memory, search, value_of


@helper
def _position_at(
    hands: Array, public: Array, turn: int, column: int, rules: TrickRules, memory: Array
) -> tuple[Position, int]:
    """A column's position and its trumps, with the memory cleared for it."""
    place = turn % PLAYERS

    def held(steps: int) -> int:
        return word_at(hands[(place + steps) % PLAYERS], 0, column)

    def seen(row: int) -> int:
        return read_one(public, row, column)

    tricks = HAND_SIZE - turn // PLAYERS
    clear_memory(memory, tricks)
    stake = points_in(held(0) | held(1) | held(2) | held(3)) + seen(rows.POT) + tricks * rules.trick_points
    seat = (seen(rows.LEADER) + place) % PLAYERS
    led, beaters, holder, pot = seen(rows.LED), seen(rows.BEATERS), seen(rows.HOLDER), seen(rows.POT)
    position = Position(held(0), held(1), held(2), held(3), seat, place, led, beaters, holder, pot, stake)
    return position, seen(rows.TRUMPS)


@helper
def _for_parent(value: int, position: Position, child: Position) -> int:
    """What the side that just played wins, given the `value` that the side on turn in `child` wins."""
    return child.stake - value if (child.seat ^ position.seat) & 1 else position.stake - child.stake + value


@helper
def _for_child(value: int, position: Position, child: Position) -> int:
    """What the side on turn in `child` wins, given the `value` that the side that just played wins."""
    return child.stake - value if (child.seat ^ position.seat) & 1 else value - position.stake + child.stake


@helper
def _declarers_total(public: Array, column: int, position: Position, value: int) -> int:
    return read_one(public, rows.POINTS, column) + (position.stake - value if position.seat & 1 else value)


@kernel
def solve_deals(hands: Array, public: Array, turn: int, rules: TrickRules, memory: Array, points: Array) -> None:
    """Fill `points[column]` with the declarers' final points, if all play their best with open cards."""
    for column in range(len(points)):
        position, trumps = _position_at(hands, public, turn, column, rules, memory)
        value = value_of(position, 0, trumps, rules, onward(memory, 0), count_bits(position.hand))
        points[column] = _declarers_total(public, column, position, value)


@kernel
def solve_cards(hands: Array, public: Array, turn: int, rules: TrickRules, memory: Array, points: Array) -> None:
    """Fill `points[column, card]` with the declarers' final points after each legal card."""
    for column in range(len(points)):
        position, trumps = _position_at(hands, public, turn, column, rules, memory)
        legal, value = playable(position, trumps, rules), position.stake // 2
        while legal:
            card = lowest_bit_number(legal)
            legal &= legal - 1
            child = after(position, card, trumps, rules)
            guess = _for_child(value, position, child)
            found = value_of(child, guess, trumps, rules, onward(memory, 0), count_bits(position.hand))
            value = _for_parent(found, position, child)
            points[column, card] = _declarers_total(public, column, position, value)


@kernel
def solve_losses(hands: Array, public: Array, rules: TrickRules, memory: Array, cards: Array, losses: Array) -> None:
    """Fill `losses` with the points that each of the first column's `cards` gives away, from the lead on.

    All searches share one memory, and each starts from the value before it, so the later ones cost little.
    """
    position, trumps = _position_at(hands, public, 0, 0, rules, memory)
    tricks, words = count_bits(position.hand), onward(memory, 0)
    value = value_of(position, 0, trumps, rules, words, tricks)
    for turn in range(min(len(cards), LAST_TRICK)):
        child = after(position, cards[turn], trumps, rules)
        found = value_of(child, _for_child(value, position, child), trumps, rules, words, tricks)
        losses[turn] = value - _for_parent(found, position, child)
        position, value = child, found


@helper
def _cheapest(cards: int, suit_order: int) -> int:
    """The card of the lowest rank among `cards`; of equal ranks, that of the suit that wins ties."""
    best, best_cost = 0, 1 << PACK_SIZE
    while cards:
        card = lowest_bit_number(cards)
        cards &= cards - 1
        cost = card % SUIT_SIZE * SUIT_COUNT - (suit_order >> (card & -SUIT_SIZE) & ONE_SUIT)
        if cost < best_cost:
            best, best_cost = card, cost
    return best


@kernel
def solve_lines(hands: Array, public: Array, turn: int, rules: TrickRules, memory: Array, lines: Array) -> None:
    """Fill `lines[column]` with the next cards of best play: each time the cheapest that keeps the value."""
    for column in range(len(lines)):
        position, trumps = _position_at(hands, public, turn, column, rules, memory)
        tricks, words = count_bits(position.hand), onward(memory, 0)
        value = value_of(position, 0, trumps, rules, words, tricks)
        for step in range(lines.shape[1]):
            untried = playable(position, trumps, rules)
            while True:
                card = _cheapest(untried, read_one(public, rows.SUIT_ORDER, column))
                untried ^= 1 << card
                child = after(position, card, trumps, rules)
                need = _for_child(value, position, child) + ((child.seat ^ position.seat) & 1)
                if not untried:
                    break
                if _for_parent(search(child, need, trumps, rules, words, tricks), position, child) >= value:
                    break
            lines[column, step] = 1 << card
            position, value = child, _for_child(value, position, child)
