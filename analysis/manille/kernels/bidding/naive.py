"""What a beginner fancies: to name a longest suit, and to double with enough trumps."""

from manille.game.cards import ONE_SUIT, SUIT_COUNT, SUIT_SIZE
from manille.kernels.arrays import Array
from manille.kernels.compiler import helper, kernel, signed
from manille.kernels.simd.bits import count_bits

# In place of the trumps that a double needs, while no contract is named.
NAMING = 0


@helper
def _strength(hand: int, suit: int) -> int:
    """A number that ranks a hand's suits by length, and equally long ones by their highest cards."""
    holding = hand >> suit * SUIT_SIZE & ONE_SUIT
    return signed(count_bits(holding)) << SUIT_SIZE | holding


@kernel
def fancied_calls(hands: Array, trumps: int, enough: int, fancied: Array) -> None:
    """Give each hand a bit for each call that a beginner fancies: his best suit, or a double with `enough` trumps."""
    if enough != NAMING:
        for deal in range(len(hands)):
            fancied[deal] = count_bits(signed(hands[deal]) & trumps) >= enough
        return
    for deal in range(len(hands)):
        hand, best, suits = signed(hands[deal]), 0, 0
        for suit in range(SUIT_COUNT):
            best = max(best, _strength(hand, suit))
        for suit in range(SUIT_COUNT):
            suits |= (_strength(hand, suit) == best) << suit
        fancied[deal] = suits
