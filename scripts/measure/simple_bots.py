"""Three simple habits of play. None is among the kinds of player that `expert` reckons with."""

from manille import Card, View

RANKS = "7", "8", "9", "J", "Q", "K", "A", "10"


def _height(card: Card) -> int:
    return RANKS.index(card.rank)


def _holder(trick: list[Card], trump: str) -> Card:
    return max(trick, key=lambda card: (card.suit == trump, card.suit == trick[0].suit, _height(card)))


def _winners(view: View) -> list[Card]:
    return [card for card in view.choices if _holder([*view.trick, card], view.trump) == card]


def _partner_holds(view: View) -> bool:
    return len(view.trick) > 1 and _holder(list(view.trick), view.trump) == view.trick[-2]


def grabber(view: View) -> Card:
    """Leads his highest card, takes a trick with his highest, and else plays his lowest."""
    if not view.trick or (_winners(view) and not _partner_holds(view)):
        return max(_winners(view), key=_height)
    return min(view.choices, key=_height)


def miser(view: View) -> Card:
    """Keeps his trumps and high cards back: he leads low, wins as cheaply as he can, and loads only when last."""
    if len(view.trick) == 3 and _partner_holds(view):
        return max(view.choices, key=lambda card: (card.suit != view.trump, card.points))
    cards = view.choices if not view.trick or _partner_holds(view) else _winners(view) or view.choices
    return min(cards, key=lambda card: (card.suit == view.trump, _height(card)))


def long_suit_player(view: View) -> Card:
    """Leads the top of his longest suit, loads partner's trick at once, and throws from his shortest suit."""

    def length(card: Card) -> int:
        return sum(other.suit == card.suit for other in view.hand)

    if not view.trick:
        return max(view.choices, key=lambda card: (length(card), _height(card)))
    if _partner_holds(view):
        return max(view.choices, key=lambda card: (card.suit != view.trump, card.points))
    return min(view.choices, key=lambda card: (_height(card) > RANKS.index("J"), length(card), _height(card)))


BOTS = grabber, miser, long_suit_player
