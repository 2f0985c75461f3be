"""Legal cards that nothing can tell apart: whichever is played, the rest of the deal is the same."""

from collections.abc import Hashable

from manille.game.cards import PACK, SUIT_SIZE, Card, bit, mask_of, suit_cards, suit_of
from manille.game.question import Question
from manille.game.trick import holder


def _role(card: Card, question: Question) -> Hashable:
    """All that matters about a card: its suit, its points, and how many cards of its suit can still beat it."""
    assert question.history is not None
    trick, contract, played = question.history.trick, question.history.contract, mask_of(question.history.played)
    suit = suit_cards(suit_of(card))
    unseen = PACK & ~question.hand & ~played
    rivals = unseen | (bit(trick[holder(trick, contract)]) if trick else 0)
    standing = card.points, (rivals & suit & -bit(card)).bit_count()
    if suit_of(card) != contract:
        # Side suits are interchangeable once nobody else has any, or while they are untouched and held alike.
        if not unseen & suit:
            return "exhausted", standing
        if not played & suit and not question.facts:
            return "untouched", (question.hand & suit) >> SUIT_SIZE * suit_of(card), standing
    return card.suit, standing


def lowest_equals(question: Question) -> dict[str, Card]:
    """For each legal card, the one that stands for all its equals: the lowest."""
    cards = sorted(map(Card, question.choices))
    lowest: dict[Hashable, Card] = {}
    return {card: lowest.setdefault(_role(card, question), card) for card in cards}
