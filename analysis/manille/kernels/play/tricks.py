"""The tricks of finished deals, from the order of their cards."""

from manille.game.cards import ONE_SUIT, PACK_SIZE, SUIT_SIZE
from manille.kernels.arrays import Array
from manille.kernels.compiler import helper, kernel
from manille.kernels.hashing import word
from manille.kernels.play.table import PLAYERS
from manille.kernels.simd.lanes import where


@helper
def _suit_of(card: int) -> int:
    suit = 0
    for shift in range(0, PACK_SIZE, SUIT_SIZE):
        suit |= where(card & ONE_SUIT << shift != 0, ONE_SUIT << shift, 0)
    return suit


@helper
def _find_trick(gone: Array, before: Array, trumps: int, cards: Array, holders: Array, is_ruffed: Array) -> None:
    """Fill in one trick's cards, its winner's place and whether it was ruffed. `gone` starts after its lead."""
    first, second, third, last = gone[0], gone[1], gone[2], gone[3]
    # Each loop fills one array, which keeps it simple enough to vectorise.
    for deal in range(len(cards)):
        cards[deal] = last[deal] ^ before[deal]
    for deal in range(len(cards)):
        is_ruffed[deal] = (cards[deal] & trumps != 0) & ((first[deal] ^ before[deal]) & trumps == 0)
    for deal in range(len(cards)):
        lead = word(first[deal] ^ before[deal])
        rivals = word(where(cards[deal] & trumps != 0, trumps, _suit_of(lead)))
        best, holder = lead & rivals, 0
        for place, card in enumerate(
            (second[deal] ^ first[deal], third[deal] ^ second[deal], last[deal] ^ third[deal])
        ):
            best, holder = max(best, card & rivals), where(card & rivals > best, place + 1, holder)
        holders[deal] = holder


@kernel
def find_tricks(gone: Array, trumps: int, leader: int, cards: Array, winners: Array, is_ruffed: Array) -> None:
    """Fill `cards`, `winners` and `is_ruffed`, all [trick, deal], from the cards `gone[turn, deal]` before a turn."""
    for trick in range(len(cards)):
        turn = trick * PLAYERS
        _find_trick(gone[turn + 1 :], gone[turn], trumps, cards[trick], winners[trick], is_ruffed[trick])
        own, before = winners[trick], winners[trick - 1]
        for deal in range(len(own)):
            own[deal] = (own[deal] + (before[deal] if trick else leader)) % PLAYERS
