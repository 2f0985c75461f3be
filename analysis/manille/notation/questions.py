"""Reading one player's decision from the hand, calls and cards that he typed."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from manille.game.cards import PACK_SIZE, SEATS, Card, mask_of
from manille.game.history import check_own_hand, replay
from manille.game.question import Question
from manille.game.rules import Rules
from manille.game.standing import Standing
from manille.notation.calls import CallsLike, read_auction, read_calls, read_decision
from manille.notation.cards import CardsLike, Unnamed, read_hand, read_hand_and_play
from manille.notation.facts import FactsLike, read_facts
from manille.notation.recall import Completions
from manille.notation.standing import PairLike, read_standing
from manille.text.errors import IllegalError, NotationError
from manille.text.reading import as_text


def call_question(hand: CardsLike, after: CallsLike, given: FactsLike, rules: Rules, lang: str) -> Question:
    """Reads the decision of the player who is to call."""
    cards, auction = read_hand(hand, lang), read_decision(after, rules)
    return Question(cards, auction, read_facts(given, cards, auction.seat, lang, auction.contract))


def at_score(question: Question, score: PairLike, manches: PairLike = None, carried: bool = False) -> Question:
    """The question at a given point of a match. Pairs give the asker's side first."""
    standing = read_standing(score, manches, carried, question.seat, question.rules)
    # A copy would replay the cards.
    return question if standing == question.standing else replace(question, standing=standing)


def card_questions(
    hand: CardsLike, after: CallsLike, played: CardsLike, given: FactsLike, rules: Rules, lang: str
) -> Iterator[Question]:
    """Reads the decision of the player who is to play a card: once for each way to name the small cards played."""
    auction, (held, recalled) = read_auction(after, rules), read_hand_and_play(hand, played, lang)
    if any(isinstance(card, Unnamed) and card.is_forgotten for card in recalled):
        raise NotationError("Advice needs every card played so far, so none can be forgotten.")
    completions, fits = Completions(replay(auction, ()), recalled, [None] * len(SEATS)), False
    for history, _ in completions:
        try:
            check_own_hand(history, cards := held.lowest(elsewhere=mask_of(history.played)))
            seat = history.on_turn
            facts = read_facts(given, cards | history.played_by(seat), seat, lang, history.contract)
        except IllegalError as fault:
            completions.note(fault, PACK_SIZE)
        else:
            fits = True
            yield Question.in_play(cards, history, Standing(), facts)
    if not fits:
        raise completions.fault


def card_question(
    hand: CardsLike, after: CallsLike, played: CardsLike, given: FactsLike, rules: Rules, lang: str
) -> Question:
    """The first of the `card_questions`, in which the small cards are the lowest that fit."""
    return next(card_questions(hand, after, played, given, rules, lang))


def call_or_card_question(
    hand: CardsLike, after: CallsLike, played: Sequence[Card], given: FactsLike, rules: Rules, lang: str
) -> Question:
    """Reads the decision that is due: a card once one is played or the auction is over, and else a call."""
    if played or not read_auction(after, rules).choices:
        return card_question(hand, after, played, given, rules, lang)
    return call_question(hand, after, given, rules, lang)


def read_choice(choice: object, question: Question, lang: str) -> str:
    """Reads a call or a card, which is refused unless it is one of the question's choices."""
    text = as_text(choice)
    read = str(Card(text, lang)) if question.history else " ".join(read_calls(text))
    if read not in question.choices:
        raise IllegalError(
            "'{choice:.40}' is not possible here. The choices are {choices}.",
            choice=text,
            choices=", ".join(question.choices),
        )
    return read
