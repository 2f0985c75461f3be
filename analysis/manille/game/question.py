"""One player's decision, as he sees it."""

from dataclasses import dataclass

from manille.game.auction import Auction, CallsLike, read_decision
from manille.game.cards import cards_in
from manille.game.facts import Fact, FactsLike, read_facts
from manille.game.history import History, check_own_hand, replay
from manille.game.auction import read_auction
from manille.game.notation import CardsLike, read_cards, read_hand
from manille.game.rules import Rules, RulesLike, read_rules


@dataclass(frozen=True)
class Question:
    """Which call to make or, once there is a `history`, which card to play."""

    hand: int
    auction: Auction
    facts: tuple[Fact, ...] = ()
    history: History | None = None

    @property
    def rules(self) -> Rules:
        return self.auction.rules

    @property
    def seat(self) -> int:
        return self.history.on_turn if self.history else self.auction.seat

    @property
    def choices(self) -> tuple[str, ...]:
        if self.history:
            return tuple(map(str, cards_in(self.history.playable(self.hand))))
        return self.auction.choices


def call_question(hand: CardsLike, after: CallsLike, given: FactsLike, rules: RulesLike, lang: str) -> Question:
    cards, auction = read_hand(hand, lang), read_decision(after, read_rules(rules))
    return Question(cards, auction, read_facts(given, cards, auction.seat, lang))


def card_question(
    hand: CardsLike, after: CallsLike, played: CardsLike, given: FactsLike, rules: RulesLike, lang: str
) -> Question:
    cards = read_hand(hand, lang, whole=False)
    history = replay(read_auction(after, read_rules(rules)), read_cards(played, lang))
    check_own_hand(history, cards)
    seat = history.on_turn
    return Question(cards, history.auction, read_facts(given, cards | history.played_by(seat), seat, lang), history)
