"""Reading one player's decision from the hand, calls and cards that he typed."""

from dataclasses import replace

from manille.game.auction import Auction
from manille.game.cards import PACK_SIZE, SEATS, Card, mask_of
from manille.game.history import History, check_own_hand, replay
from manille.game.question import Question
from manille.game.rules import Rules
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
    return replace(question, standing=read_standing(score, manches, carried, question.seat, question.rules))


def _play_and_hand(hand: CardsLike, auction: Auction, played: CardsLike, lang: str) -> tuple[History, int]:
    """The play so far and the hand still held. Small cards that are not named are the lowest that fit."""
    held, recalled = read_hand_and_play(hand, played, lang)
    if len(named := [card for card in recalled if isinstance(card, Card)]) == len(recalled):
        check_own_hand(history := replay(auction, named), cards := held.lowest(elsewhere=mask_of(named)))
        return history, cards
    if any(isinstance(card, Unnamed) and card.is_forgotten for card in recalled):
        raise NotationError("Advice needs every card played so far, so none can be forgotten.")
    for history, _ in (completions := Completions(replay(auction, ()), recalled, [None] * len(SEATS))):
        try:
            check_own_hand(history, cards := held.lowest(elsewhere=mask_of(history.played)))
        except IllegalError as fault:
            completions.note(fault, PACK_SIZE)
        else:
            return history, cards
    raise completions.fault


def card_question(
    hand: CardsLike, after: CallsLike, played: CardsLike, given: FactsLike, rules: Rules, lang: str
) -> Question:
    """Reads the decision of the player who is to play a card."""
    history, cards = _play_and_hand(hand, read_auction(after, rules), played, lang)
    seat = history.on_turn
    facts = read_facts(given, cards | history.played_by(seat), seat, lang, history.contract)
    return Question(cards, history.auction, facts, history.played)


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
