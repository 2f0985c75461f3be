"""One player's decision, as he sees it."""

from dataclasses import dataclass, field, replace
from functools import cached_property

from manille.game.auction import Auction, CallsLike, legal_part, read_auction, read_calls, read_decision
from manille.game.cards import PACK_SIZE, SEATS, Card, cards_in, mask_of
from manille.game.equal_cards import lowest_equals
from manille.game.facts import Fact, FactsLike, read_facts
from manille.game.history import History, check_own_hand, replay
from manille.game.notation import CardsLike, Unnamed, each_once, read_card, read_cards, read_hand, read_played
from manille.game.recall import Completions
from manille.game.rules import SHUFFLED, Rules
from manille.game.standing import PairLike, Standing, read_standing
from manille.text.errors import IllegalError, NotationError
from manille.text.reading import as_text


@dataclass(frozen=True)
class Question:
    """All that the player on turn knows as he picks a call or, once there is a `history`, a card."""

    hand: int
    auction: Auction
    facts: tuple[Fact, ...] = ()
    history: History | None = None
    standing: Standing = field(default_factory=Standing)

    @property
    def rules(self) -> Rules:
        return self.auction.rules

    @property
    def seat(self) -> int:
        return self.history.on_turn if self.history else self.auction.seat

    @property
    def dealt(self) -> int:
        """His eight cards."""
        return self.hand | (self.history.played_by(self.seat) if self.history else 0)

    @cached_property
    def choices(self) -> tuple[str, ...]:
        if self.history:
            return tuple(map(str, cards_in(self.history.playable(self.hand))))
        return self.auction.choices

    @cached_property
    def lowest_equals(self) -> dict[str, Card]:
        """For each legal card, the one that stands for all that nothing can tell from it. Calls have none."""
        return lowest_equals(self.hand, self.history, has_facts=bool(self.facts)) if self.history else {}

    @property
    def play_outs_a_deal(self) -> int:
        """Doubling and passing share one play-out; every other choice has its own."""
        return 1 if self.auction.contract is not None and not self.history else len(self.choices)


def call_question(hand: CardsLike, after: CallsLike, given: FactsLike, rules: Rules, lang: str) -> Question:
    cards, auction = read_hand(hand, lang), read_decision(after, rules)
    return Question(cards, auction, read_facts(given, cards, auction.seat, lang, auction.contract))


def at_score(question: Question, score: PairLike, manches: PairLike = None, carried: bool = False) -> Question:
    """The question at a given point of a match. Pairs give the asker's side first."""
    return replace(question, standing=read_standing(score, manches, carried, question.seat, question.rules))


def after_a_shuffle(question: Question) -> Question:
    """The same decision, had the pack been shuffled."""
    auction = legal_part(question.auction.calls, replace(question.rules, dealing=SHUFFLED))
    return replace(question, auction=auction, history=question.history and replay(auction, question.history.played))


def _play_and_hand(hand: CardsLike, auction: Auction, played: CardsLike, lang: str) -> tuple[History, int]:
    """Small cards that are not named are the lowest that make the record possible."""
    if not {"_", "?"} & set(as_text(played)):
        gone = read_cards(played, lang)
        cards = read_hand(hand, lang, whole=False, elsewhere=mask_of(gone))
        check_own_hand(history := replay(auction, gone), cards)
        return history, cards
    recalled = read_played(played, lang)
    if any(isinstance(card, Unnamed) and card.is_forgotten for card in recalled):
        raise NotationError("Advice needs every card played so far, so none can be forgotten.")
    each_once([card for card in recalled if isinstance(card, Card)])
    for history, _ in (completions := Completions(replay(auction, ()), recalled, [None] * len(SEATS))):
        try:
            check_own_hand(history, cards := read_hand(hand, lang, whole=False, elsewhere=mask_of(history.played)))
        except IllegalError as fault:
            completions.note(fault, PACK_SIZE)
        else:
            return history, cards
    raise completions.fault


def card_question(
    hand: CardsLike, after: CallsLike, played: CardsLike, given: FactsLike, rules: Rules, lang: str
) -> Question:
    history, cards = _play_and_hand(hand, read_auction(after, rules), played, lang)
    seat = history.on_turn
    facts = read_facts(given, cards | history.played_by(seat), seat, lang, history.contract)
    return Question(cards, history.auction, facts, history)


def read_choice(choice: object, question: Question, lang: str) -> str:
    """One of the question's legal calls or cards."""
    text = as_text(choice)
    read = str(read_card(text, lang)) if question.history else " ".join(read_calls(text))
    if read not in question.choices:
        raise IllegalError(
            "'{choice:.40}' is not possible here. The choices are {choices}.",
            choice=text,
            choices=", ".join(question.choices),
        )
    return read
