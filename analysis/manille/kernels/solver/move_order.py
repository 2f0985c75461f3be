"""Which cards the solver tries, and in what order. The order bears on its speed alone."""

from manille.game.cards import PACK_SIZE
from manille.kernels.compiler import helper
from manille.kernels.play.duties import TrickRules
from manille.kernels.simd.bits import count_bits, highest_bit_number, lowest_bit_number
from manille.kernels.solver.open_cards import OURS, THEIRS, Position, above, fate, playable, suit_around, takes, worth

# Weights of the order, tuned for the fewest nodes on random deals.
_REMEMBERED_LEAD, _KILLER_LEAD, _PER_REPLY, _FOR_PARTNERS_RUFF, _TO_MAKE_A_VOID = 500, 10, 5, 10, 4
_WINNING_LEAD, _PER_POINT_CASHED, _PER_POINT_RISKED, _LOSING_LEAD = 6, 2, 2, 4
_PER_POINT_GIVEN, _SPENDING_A_MASTER, _SPENDING_A_TRUMP = 4, 6, 10
_WINNING_CARD = 40


@helper
def _replies(hand: int, suit: int, trumps: int) -> int:
    """Roughly how many cards a hand can answer a lead with: those of the suit, or else its trumps, or else all."""
    return count_bits(hand & suit or hand & trumps or hand)  # type: ignore[no-any-return]


@helper
def _lead_priority(position: Position, card: int, outcome: int, trumps: int) -> int:
    suit = suit_around(card)
    if outcome == OURS:
        priority = _WINNING_LEAD + _PER_POINT_CASHED * worth(card)
    else:
        priority = -_PER_POINT_RISKED * worth(card) - _LOSING_LEAD * (outcome == THEIRS)
    priority -= _PER_REPLY * (_replies(position.left, suit, trumps) + _replies(position.right, suit, trumps))
    if suit != trumps:
        priority += _FOR_PARTNERS_RUFF * ((position.partner & suit == 0) & (position.partner & trumps != 0))
        priority += _TO_MAKE_A_VOID * ((position.hand & suit == 1 << card) & (position.hand & trumps != 0))
    return priority


@helper
def _follow_priority(position: Position, card: int, outcome: int, trumps: int) -> int:
    suit = suit_around(card)
    priority = _WINNING_CARD * outcome
    if outcome != OURS:
        priority -= worth(card) * (_PER_POINT_GIVEN if outcome == THEIRS else 1)
    priority -= _SPENDING_A_MASTER * ((position.left | position.right) & above(card) == 0)
    if suit != position.led:
        priority -= _SPENDING_A_TRUMP * (suit == trumps)
        priority += _TO_MAKE_A_VOID * ((position.hand & suit == 1 << card) & (position.hand & trumps != 0))
    return priority


@helper
def touching(position: Position, card: int) -> int:
    """`card` and my cards above it that would fare alike in this trick and in any later one."""
    others = position.left | position.partner | position.right
    walls = (others if takes(position, card) else others | position.beaters) & above(card)
    return position.hand & (above(card) | 1 << card) & ((walls & -walls) - 1)


@helper
def list_moves(
    position: Position, remembered: int, killer: int, trumps: int, rules: TrickRules, moves: list[int], at: int
) -> int:
    """Write the cards worth trying from `moves[at]` on, likeliest first, and return where they end.

    Swapping two touching cards moves only their points. So a trick that is surely ours gets the highest
    of them, and one that is surely theirs the lowest. A move is its priority × 32, plus its card.
    """
    legal, end = playable(position, trumps, rules), at
    if legal & (legal - 1) == 0:
        moves[at] = lowest_bit_number(legal)
        return at + 1
    while legal:
        lowest = lowest_bit_number(legal)
        run = touching(position, lowest)
        legal &= ~run
        outcome, last_worth = fate(position, lowest, trumps), -1
        if outcome == OURS:
            run = 1 << highest_bit_number(run)
        elif outcome == THEIRS:
            run = 1 << lowest
        while run:
            card = lowest_bit_number(run)
            run &= run - 1
            if worth(card) == last_worth:
                continue
            last_worth = worth(card)
            if position.place == 0:
                priority = _lead_priority(position, card, outcome, trumps)
                priority += _REMEMBERED_LEAD * (card == remembered) + _KILLER_LEAD * (card == killer)
            else:
                priority = _follow_priority(position, card, outcome, trumps)
            move, slot = priority * PACK_SIZE + card, end
            while slot > at and moves[slot - 1] < move:
                moves[slot] = moves[slot - 1]
                slot -= 1
            moves[slot] = move
            end += 1
    return end
