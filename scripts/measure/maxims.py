"""The lore of the game, as bots. Each narrows the cards that `club` may choose from, or leaves them alone."""

import functools
from collections.abc import Callable

from manille import Card, View

Cards = list[Card]
# The cards that follow a maxim; None or nothing where it has nothing to say.
Maxim = Callable[[View], Cards | None]
SEATS = ("south", "west", "north", "east")
RANKS = ("7", "8", "9", "J", "Q", "K", "A", "10")
SUIT_SIZE = len(RANKS)


def height(card: Card) -> int:
    return RANKS.index(card.rank)


def holder(trick: tuple[Card, ...], trump: str) -> int:
    """The place of the card that holds a trick."""
    return max(range(len(trick)), key=lambda at: (trick[at].suit == trump, trick[at].suit == trick[0].suit, trick[at]))


def past_tricks(view: View) -> list[tuple[int, tuple[Card, ...]]]:
    """Each whole trick, with how many places after me its leader sits."""
    leader, tricks = (view.rules.leader == "next") - SEATS.index(view.seat), []
    for start in range(0, len(view.played) - len(view.trick), len(SEATS)):
        tricks.append((leader % len(SEATS), cards := view.played[start : start + len(SEATS)]))
        leader += holder(cards, view.trump)
    return tricks


def of_suit(view: View, suit: str | None) -> Cards:
    return [card for card in view.choices if card.suit == suit]


def length(view: View, suit: str) -> int:
    return sum(card.suit == suit for card in view.hand)


def trump_leads(view: View) -> Cards:
    """The trumps that he could lead, while others still have some."""
    seen = sum(card.suit == view.trump for card in (*view.played, *view.hand))
    return of_suit(view, view.trump) if not view.trick and seen < SUIT_SIZE else []


def declares(view: View) -> bool:
    return view.seat in ("south", "north")


def side_manilles(view: View) -> Cards:
    return [card for card in view.choices if card.rank == "10" and card.suit != view.trump]


def is_discarding(view: View) -> bool:
    return bool(view.trick) and not of_suit(view, view.trick[0].suit)


def lowest(cards: Cards) -> Cards:
    return [card for card in cards if height(card) == min(map(height, cards))]


def highest(cards: Cards) -> Cards:
    return [card for card in cards if height(card) == max(map(height, cards))]


def never(maxim: Maxim) -> Maxim:
    """Any card but the maxim's."""
    return lambda view: (cards := maxim(view)) and [card for card in view.choices if card not in cards]


def draw_trumps(view: View) -> Cards | None:
    return trump_leads(view) if declares(view) else None


def defender_leads_trumps(view: View) -> Cards | None:
    return None if declares(view) else trump_leads(view)


def trumps_after_a_coinche(view: View) -> Cards | None:
    return trump_leads(view) if "coinche" in view.after else None


def manille_without_its_ace(view: View) -> Cards | None:
    aces = {card.suit for card in (*view.hand, *view.played) if card.rank == "A"}
    return None if view.trick else [card for card in side_manilles(view) if card.suit not in aces]


def singleton(view: View) -> Cards | None:
    """Lead a side suit's singleton, with a trump left to ruff its return."""
    if view.trick or not of_suit(view, view.trump):
        return None
    return [card for card in view.choices if card.suit != view.trump and length(view, card.suit) == 1]


def partners_suit(view: View) -> Cards | None:
    led = [] if view.trick else [cards[0].suit for leader, cards in past_tricks(view) if leader == 2]
    return of_suit(view, led[-1]) if led else None


def in_place(place: int, pick: Callable[[Cards], Cards], view: View) -> Cards | None:
    """The cards that `pick` takes from the suit led, when he plays at this place in the trick."""
    return pick(of_suit(view, view.trick[0].suit)) if len(view.trick) == place else None


def on_partners_trick(pick: Callable[[Cards], Cards], view: View) -> Cards | None:
    """The cards that `pick` takes when he is last to a trick that partner holds, but no trump or manille."""
    if len(view.trick) == 3 and holder(view.trick, view.trump) == 1:
        return pick([card for card in view.choices if card.suit != view.trump and card.rank != "10"])
    return None


def cash_a_manille(view: View) -> Cards | None:
    """Lead a side manille, or take a trick with one."""
    if view.trick and view.trick[holder(view.trick, view.trump)].suit != view.trick[0].suit:
        return None
    return [card for card in side_manilles(view) if not view.trick or card.suit == view.trick[0].suit]


def hold_a_manille(view: View) -> Cards | None:
    """Keep a side manille back until a trick has four points in it."""
    return never(cash_a_manille)(view) if sum(card.points for card in view.trick) < 4 else None


def ruff(pick: Callable[[Cards], Cards], view: View) -> Cards | None:
    """The trumps that `pick` takes, when he has to ruff."""
    return pick(list(view.choices)) if is_discarding(view) and of_suit(view, view.trump) == list(view.choices) else None


def discard_from(pick: Callable[..., int], view: View) -> Cards | None:
    if not is_discarding(view) or not (side := [card for card in view.choices if card.suit != view.trump]):
        return None
    wanted = pick(length(view, card.suit) for card in side)
    return [card for card in side if length(view, card.suit) == wanted]


def first_discard(view: View, places_on: int) -> Card | None:
    """The first discard of the player so many places after me, or None."""
    thrown = ((cards[0], cards[(places_on - leader) % len(SEATS)]) for leader, cards in past_tricks(view))
    return next((card for lead, card in thrown if card.suit not in (lead.suit, view.trump)), None)


def call_for_a_suit(view: View) -> Cards | None:
    """A first discard of a 7, 8 or 9 asks for that suit, and shows its manille. Partner leads it until it is gone."""
    if not view.trick:
        call = first_discard(view, 2)
        asked = (
            call
            and not call.points
            and not any(c.suit == call.suit and c.rank == "10" for c in (*view.played, *view.hand))
        )
        return of_suit(view, call.suit) if asked else None
    if not is_discarding(view) or first_discard(view, 0):
        return None
    wanted = {card.suit for card in side_manilles(view)}
    gone = {card.suit for card in view.played if card.rank == "10"} | {view.trump}
    calls = [card for card in view.choices if not card.points and card.suit in wanted]
    return calls or [card for card in view.choices if card.points or card.suit in gone]


# The maxim, and then its opposite.
MAXIMS: list[dict[str, Maxim]] = [
    {"Draw trumps when declaring": draw_trumps, "never": never(draw_trumps)},
    {"Never lead trumps when defending": never(defender_leads_trumps), "always": defender_leads_trumps},
    {"Never lead trumps after a coinche": never(trumps_after_a_coinche), "always": trumps_after_a_coinche},
    {"Don't lead a manille without its ace": never(manille_without_its_ace), "always lead it": manille_without_its_ace},
    {"Lead a singleton": singleton, "never": never(singleton)},
    {"Return partner's suit": partners_suit, "never": never(partners_suit)},
    {"Second hand low": functools.partial(in_place, 1, lowest), "high": functools.partial(in_place, 1, highest)},
    {"Third hand high": functools.partial(in_place, 2, highest), "low": functools.partial(in_place, 2, lowest)},
    {
        "Load partner's trick": functools.partial(on_partners_trick, highest),
        "give it your lowest": functools.partial(on_partners_trick, lowest),
    },
    {"Cash a manille at once": cash_a_manille, "hold it for a fatter trick": hold_a_manille},
    {"Ruff low": functools.partial(ruff, lowest), "high": functools.partial(ruff, highest)},
    {
        "Discard from your shortest suit": functools.partial(discard_from, min),
        "from your longest": functools.partial(discard_from, max),
    },
]
