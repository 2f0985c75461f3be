"""Legal cards that nothing can tell apart: whichever is played, the rest of the deal is the same."""

from collections.abc import Hashable

from manille.game.cards import PACK, RANK_POINTS, SUIT_SIZE, Card, bit, cards_in, mask_of, numbers_of, suit_cards
from manille.game.history import History
from manille.game.trick import holder


def lowest_equals(hand: int, history: History, *, has_facts: bool) -> dict[str, Card]:
    """For each legal card, the one that stands for all its equals: the lowest."""
    trick, contract, played = history.trick, history.contract, mask_of(history.played)
    unseen = PACK & ~hand & ~played
    rivals = unseen | (bit(trick[holder(trick, contract)]) if trick else 0)

    def role(number: int) -> Hashable:
        """All that matters about a card: its suit, its points, and how many cards of its suit can still beat it."""
        suit, rank = divmod(number, SUIT_SIZE)
        cards = suit_cards(suit)
        standing = RANK_POINTS[rank], ((rivals & cards) >> number).bit_count()
        if suit != contract:
            # Side suits are interchangeable once nobody else has any, or while they are untouched and held alike.
            if not unseen & cards:
                return "exhausted", standing
            if not played & cards and not has_facts:
                return "untouched", (hand & cards) >> SUIT_SIZE * suit, standing
        return suit, standing

    lowest: dict[Hashable, Card] = {}
    legal = list(cards_in(history.playable(hand)))
    return {
        card: lowest.setdefault(role(number), card)
        for number, card in sorted(zip(numbers_of(legal), legal, strict=True))
    }
