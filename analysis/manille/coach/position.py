"""What a card player sees at a glance in a position, beside the ledger of two of his cards."""

from manille.coach.comparison import Comparison
from manille.coach.sentences import Idea, Odds, Sentence, contrast, sentence
from manille.game.cards import PACK, Card, bit, cards_in, mask_of, partner, suit_cards, suit_of
from manille.game.trick import holder

# A card bears an idea out if it changes sides this much more often, and if its points make up these shares of the
# gap and of the ledger's top line.
_LEAST_SWING, _SHARE_OF_GAP, _SHARE_OF_TOP = 0.1, 0.16, 0.45
_MOSTLY = 0.6


class CardChoice:
    """The best card and a worse one in a position, with what becomes of the deal `after_best` and `after_choice`."""

    def __init__(self, comparison: Comparison) -> None:
        question, history = comparison.question, comparison.question.history
        assert history is not None
        self.best, self.choice = Card(comparison.best), Card(comparison.choice)
        self.after_best, self.after_choice = comparison.fates
        self.partner_has = comparison.partner_has
        self.hand, self.trick, self.contract = question.hand, history.trick, history.contract
        self.trumps, self.unseen = suit_cards(self.contract), PACK & ~question.hand & ~mask_of(history.played)
        self.partner_named = question.auction.namer == partner(question.seat)
        # Partner sits two places before the player.
        self.partner_holds = bool(self.trick) and holder(self.trick, self.contract) == len(self.trick) - 2
        # How many trumps each side still holds, on average.
        left = [
            lengths[self.contract] - (history.played_by(seat) & self.trumps).bit_count() if self.trumps else 0
            for seat, lengths in enumerate(comparison.lengths)
        ]
        self.our_trumps, self.their_trumps = (sum(left[(question.seat + side) % 2 :: 2]) for side in (0, 1))
        self.gap = self.after_best.points - self.after_choice.points
        self.top_card = max(cards_in(PACK), key=self.gain)
        self.is_same_suit = self.best.suit == self.choice.suit
        # Whether the trick under way makes up a quarter of the gap: `from_trick` counts what changes hands twice.
        self.turns_on_this_trick = self.after_best.from_trick - self.after_choice.from_trick >= self.gap / 2

    def is_trump(self, card: Card) -> bool:
        return suit_of(card) == self.contract

    def is_master(self, card: Card) -> bool:
        """Whether no unseen card of its suit beats it."""
        return not self.unseen & suit_cards(suit_of(card)) & -bit(card)

    def highest_unseen(self, card: Card) -> Card:
        """The highest unseen card in the suit of a card that isn't master."""
        return max(cards_in(self.unseen & suit_cards(suit_of(card))))

    def takes_over(self, card: Card) -> bool:
        """Whether it would hold the trick, for now."""
        return holder((*self.trick, card), self.contract) == len(self.trick)

    def is_discard(self, card: Card) -> bool:
        return bool(self.trick) and card.suit != self.trick[0].suit and not self.is_trump(card)

    def is_ruff(self, card: Card) -> bool:
        return bool(self.trick) and card.suit != self.trick[0].suit and self.is_trump(card)

    def held_with(self, card: Card) -> int:
        """The player's other cards of its suit."""
        return self.hand & suit_cards(suit_of(card)) & ~bit(card)

    def swing(self, card: Card) -> float:
        """How much more often our side takes this card after the best choice."""
        return self.after_best.taken[card] - self.after_choice.taken[card]

    def gain(self, card: Card) -> float:
        """The points that our side gains on this card by the best choice, which is its line of the ledger."""
        return card.points * self.swing(card)

    def turns_on_suit_of(self, card: Card) -> bool:
        """Whether the cards of its suit together make up much of the gap."""
        return sum(map(self.gain, cards_in(suit_cards(suit_of(card))))) >= _SHARE_OF_TOP * max(self.gap, 1)

    def is_saved(self, card: Card) -> bool:
        """Whether the best choice wins this card often enough to explain a fair part of the gap."""
        least = max(_SHARE_OF_GAP * max(self.gap, 1), _SHARE_OF_TOP * self.gain(self.top_card))
        return self.swing(card) >= _LEAST_SWING and self.gain(card) >= least

    def most_saved(self, cards: int = PACK) -> Card | None:
        """Of these cards, the one that gains most from the best choice, if it explains a fair part of the gap."""
        return max(filter(self.is_saved, cards_in(cards)), key=self.gain, default=None)

    def saved_by_touching(self) -> Card | None:
        """Another card of its suit that is saved by playing the best card now: the second played is at risk."""
        return self.most_saved(self.held_with(self.best)) if self.best.points > self.choice.points else None

    def saved_in_suit_of(self, card: Card) -> Card | None:
        return self.most_saved(suit_cards(suit_of(card)))

    def contrast(self, message: str, more: float, less: float, **details: object) -> Sentence | None:
        """A sentence that sets one chance against another as `contrast` does, and may name `best` and `choice`."""
        return contrast(message, more, less, best=self.best, choice=self.choice, **details)

    def taken_more(self, card: Card | None) -> Sentence | None:
        """One line of the ledger, in words."""
        if card is None:
            return None
        return self.contrast(
            "If you play {card} now, it goes to your side {more}; if you play {choice}, {less}."
            if card == self.best
            else "If you keep {card}, you save it {more}; if you play it now, {less}."
            if card == self.choice
            else "That way you save your {card} {more}; after {choice}, {less}."
            if bit(card) & self.hand
            else "If you play {best}, {card} goes to your side {more}; if you play {choice}, {less}.",
            self.after_best.taken[card],
            self.after_choice.taken[card],
            card=card,
        )

    def wins_more(self) -> Sentence | None:
        """A sentence on how much more often the best card takes this trick; None if it hardly does."""
        return self.contrast(
            "With {best} your side takes this trick {more}; with {choice}, {less}.",
            self.after_best.we_win_trick,
            self.after_choice.we_win_trick,
        )

    def borne_out(self, advice: Sentence, saved: Card | None = None) -> Idea:
        """The advice, with the ledger's line on that card, or else its top line."""
        saved = saved or self.most_saved()
        return Idea(advice, self.taken_more(saved), saved)

    def lost_if_kept(self) -> Sentence:
        """Say how often the best card is lost if it stays in the hand, and whether mostly to a ruff."""
        lost, ruffed = self.after_choice.lost[self.best], self.after_choice.ruffed[self.best]
        return sentence(
            "If you keep it, you lose it {odds}, mostly to a ruff."
            if ruffed > _MOSTLY * lost and ruffed - self.after_best.ruffed[self.best] > _LEAST_SWING
            else "If you keep it, you lose it {odds}.",
            odds=Odds(lost),
        )
