"""The tricks of finished deals, from the order of their cards."""

from manille.game.cards import ONE_SUIT, PACK_SIZE, SUIT_SIZE
from manille.kernels.arrays import Array
from manille.kernels.compiler import helper, kernel, signed
from manille.kernels.play.table import PLAYERS, TURNS
from manille.kernels.simd.lanes import where


@helper
def _suit_of(card: int) -> int:
    suit = 0
    for shift in range(0, PACK_SIZE, SUIT_SIZE):
        suit |= where(card & ONE_SUIT << shift != 0, ONE_SUIT << shift, 0)
    return suit


@kernel
def find_tricks(gone: Array, trumps: int, leader: int, cards: Array, winners: Array, is_ruffed: Array) -> None:
    """Fill the last three [trick, deal], from the set of all cards played up to each [turn, deal]."""
    for trick in range(TURNS // PLAYERS):
        turn, earlier = trick * PLAYERS, max(trick - 1, 0)
        for deal in range(gone.shape[1]):
            before = signed(gone[turn - 1, deal]) if trick else 0
            lead, whole = gone[turn, deal] ^ before, gone[turn + PLAYERS - 1, deal] ^ before
            rivals = where(whole & trumps != 0, trumps, _suit_of(lead))
            best, holder = lead & rivals, 0
            for place in range(1, PLAYERS):
                card = (gone[turn + place, deal] ^ gone[turn + place - 1, deal]) & rivals
                best, holder = max(best, card), where(card > best, place, holder)
            cards[trick, deal], is_ruffed[trick, deal] = whole, lead & rivals == 0
            winners[trick, deal] = ((signed(winners[earlier, deal]) if trick else leader) + holder) % PLAYERS
