"""A question with one card of the hand exchanged for another."""

from dataclasses import replace

from manille.engine.beliefs.layouts import Knowledge, Layouts
from manille.game.cards import Card, bit, cards_in
from manille.game.history import check_own_hand
from manille.game.question import Question
from manille.text.errors import IllegalError


def _is_possible(question: Question) -> bool:
    try:
        if question.history:
            check_own_hand(question.history, question.hand)
    except IllegalError:
        return False
    return not question.facts or Layouts(Knowledge.of(question)).count > 0


def with_card_swapped(question: Question, give: Card) -> dict[Card, Question]:
    """The question with each unseen card in the place of one that is held, where the facts and the play allow that."""
    unseen = cards_in(Knowledge.of(question).hidden)
    changed = {take: replace(question, hand=question.hand ^ bit(give) ^ bit(take)) for take in unseen}
    return {take: each for take, each in changed.items() if _is_possible(each)}
