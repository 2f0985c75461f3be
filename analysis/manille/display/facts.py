"""A fact about a hidden hand, in a player's words."""

from manille.display.words import CARDS_OF, seat_name
from manille.game.cards import cards_in, partner, suit_cards
from manille.game.facts import Fact
from manille.game.question import Question
from manille.text.language import capitalised, marked, say

_TOTALS = {"points": marked("{count:|point|points}"), "manilles": marked("{count:|manille|manilles}")}


def seat_in_words(seat: int, question: Question) -> str:
    """A seat as the player who asks would call it. Somebody who holds no hand has no partner."""
    return say("partner") if question.hand and seat == partner(question.seat) else seat_name(seat)


def things_counted(fact: Fact, contract: int | None, count: int) -> str:
    """The noun for so many of what a fact counts: points, manilles, trumps, or the cards of a suit."""
    trumps_or_suit = marked("{count:|trump|trumps}") if fact.suit == contract else CARDS_OF[fact.suit]
    return say(_TOTALS.get(fact.total, trumps_or_suit), count=count or 1)


def fact_text(fact: Fact, question: Question) -> str:
    """A card, or a bound on one count, in words. In the play it counts the cards left, as people do."""
    who = seat_in_words(fact.seat, question)
    if fact.has:
        return say("{who} has {card}", who=who, card=next(cards_in(fact.has)))
    if fact.shape:
        return say("{who} has a suit of {count} cards or more", who=who, count=fact.shape[0][0])
    played = question.history.played_by(fact.seat) if question.history and not fact.total else 0
    allowed, gone = fact.amounts if fact.total else fact.lengths, (played & suit_cards(fact.suit)).bit_count()
    count = (allowed[0] or allowed[-1]) - gone
    if allowed[0]:
        message = marked("{who} still has at least {count} {cards}" if gone else "{who} has at least {count} {cards}")
    elif count:
        message = marked("{who} has at most {count} {cards} left" if gone else "{who} has at most {count} {cards}")
    else:
        message = marked("{who} has no {cards} left" if gone else "{who} has no {cards}")
    return say(message, who=who, count=count, cards=things_counted(fact, question.auction.contract, count))


def fact_label(fact: Fact, question: Question) -> str:
    """The same words standing alone, as the name of a row. In some languages a clause needs a word before it."""
    return capitalised(say("{fact}", fact=fact_text(fact, question)))
