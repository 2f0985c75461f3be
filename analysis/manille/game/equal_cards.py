"""Legal cards that nothing can tell apart: whichever is played, the rest of the deal is the same."""

from collections.abc import Hashable

from manille.game.cards import PACK, SUIT_SIZE, Card, bit, cards_in, mask_of, suit_cards, suit_of
from manille.game.history import History
from manille.game.trick import holder


def lowest_equals(hand: int, history: History, *, has_facts: bool) -> dict[str, Card]:
    """For each legal card, the one that stands for all its equals: the lowest."""
    trick, contract, played = history.trick, history.contract, mask_of(history.played)
    unseen = PACK & ~hand & ~played
    rivals = unseen | (bit(trick[holder(trick, contract)]) if trick else 0)

    def role(card: Card) -> Hashable:
        """All that matters about a card: its suit, its points, and how many cards of its suit can still beat it."""
        cards = suit_cards(suit := suit_of(card))
        standing = card.points, (rivals & cards & -bit(card)).bit_count()
        if suit != contract:
            # Side suits are interchangeable once nobody else has any, or while they are untouched and held alike.
            if not unseen & cards:
                return "exhausted", standing
            if not played & cards and not has_facts:
                return "untouched", (hand & cards) >> SUIT_SIZE * suit, standing
        return suit, standing

    lowest: dict[Hashable, Card] = {}
    return {card: lowest.setdefault(role(card), card) for card in sorted(cards_in(history.playable(hand)), key=bit)}
