"""One player's decision, as he sees it."""

from dataclasses import dataclass, field, replace
from functools import cached_property

from manille.game.auction import Auction, legal_part
from manille.game.cards import Card, cards_in
from manille.game.equal_cards import lowest_equals
from manille.game.facts import Fact
from manille.game.history import History, replay
from manille.game.rules import SHUFFLED, Rules
from manille.game.standing import Standing


@dataclass(frozen=True)
class Question:
    """All that the player on turn knows as he picks a call or, once the auction is over, a card."""

    hand: int
    auction: Auction
    facts: tuple[Fact, ...] = ()
    played: tuple[Card, ...] = ()
    standing: Standing = field(default_factory=Standing)

    @classmethod
    def in_play(cls, hand: int, history: History, standing: Standing, facts: tuple[Fact, ...] = ()) -> "Question":
        """The question of a card, from a history that is at hand and so need not be replayed."""
        question = cls(hand, history.auction, facts, history.played, standing)
        vars(question)["history"] = history
        return question

    @cached_property
    def history(self) -> History | None:
        """The record of the play so far, or None during the auction."""
        return None if self.auction.choices else replay(self.auction, self.played)

    @property
    def rules(self) -> Rules:
        return self.auction.rules

    @property
    def seat(self) -> int:
        return self.history.on_turn if self.history else self.auction.seat

    @property
    def dealt(self) -> int:
        """The eight cards that he was dealt."""
        return self.hand | (self.history.played_by(self.seat) if self.history else 0)

    @cached_property
    def choices(self) -> tuple[str, ...]:
        if self.history:
            return tuple(map(str, cards_in(self.history.playable(self.hand))))
        return self.auction.choices

    @cached_property
    def lowest_equals(self) -> dict[str, Card]:
        """For each legal card, the lowest of those that nothing can tell from it. It is empty for a call."""
        return lowest_equals(self.hand, self.history, has_facts=bool(self.facts)) if self.history else {}

    def are_equal(self, one: str, other: str) -> bool:
        """Whether nothing can tell two choices apart."""
        return self.lowest_equals.get(one, one) == self.lowest_equals.get(other, other)


def after_a_shuffle(question: Question) -> Question:
    """The same decision, had the pack been shuffled."""
    auction = legal_part(question.auction.calls, replace(question.rules, dealing=SHUFFLED))
    return replace(question, auction=auction)
