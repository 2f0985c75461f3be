"""What a card player sees at a glance in a position, beside the ledger of two of his cards."""

from manille.coach.comparison import Comparison
from manille.coach.sentences import Idea, Odds, Points, Sentence, contrast, sentence
from manille.game.cards import (
    NO_TRUMP,
    PACK,
    SEATS,
    Card,
    bit,
    cards_in,
    mask_of,
    partner,
    side_sign,
    suit_cards,
    suit_of,
)
from manille.game.rules import total_points
from manille.game.score import multiplier
from manille.game.trick import holder

# A card bears an idea out if it changes sides this much more often, and if its points make up these shares of the
# gap and of the ledger's top line.
_LEAST_SWING, _SHARE_OF_GAP, _SHARE_OF_TOP = 0.1, 0.16, 0.45
_MOSTLY = 0.6
# Chances, and differences between two chances, of something in the trick under way.
SOMETIMES, OFTEN, USUALLY, LIKELY, NEARLY_ALWAYS, SURELY = 0.2, 0.4, 0.5, 0.6, 0.85, 0.999
# A card that is lost less often than this if it is played now is as good as saved.
_SELDOM = 0.04


class CardChoice:
    """The best card and a worse one in a position, with what becomes of the deal `after_best` and `after_choice`."""

    def __init__(self, comparison: Comparison) -> None:
        question, history = comparison.question, comparison.question.history
        assert history is not None
        self.best, self.choice = Card(comparison.best), Card(comparison.choice)
        self.after_best, self.after_choice = comparison.fates
        self.seat, self.has, self.suit_gains = question.seat, comparison.has, comparison.suit_gains
        self.partner_has, self.coincher = self.has[partner(question.seat)], question.auction.doublers[0]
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
        self.slams = good, bad = tuple(chances.slam for chances in comparison.chances)
        # How much likelier the best card makes it that a no-trump slam goes our way.
        is_slam = self.contract == NO_TRUMP and question.rules.no_trump == "slam"
        self.slam_gain = is_slam * side_sign(self.seat) * (good - bad)
        # A slam is worth so much that a small change in its chance can be the whole gap.
        worth = total_points(question.rules) / 2 * multiplier(question.rules, True, question.auction.doublings)
        self.turns_on_slam = self.slam_gain > 0 and self.slam_gain * worth >= comparison.gap.value / 2
        self.is_against_slam = self.turns_on_slam and bool(self.seat % 2)

    def places_after(self, seat: int) -> int:
        """How many places after the player this seat plays: 1 on his left, 2 for partner, 3 on his right."""
        return (seat - self.seat) % len(SEATS)

    def is_trump(self, card: Card) -> bool:
        return suit_of(card) == self.contract

    def is_master(self, card: Card) -> bool:
        """Whether no unseen card of its suit beats it."""
        return not self.unseen_above(card)

    def has_become_master(self, card: Card) -> bool:
        """Whether it is master, now that the last card above it lies on the table."""
        return self.is_master(card) and any(each.suit == card.suit and each > card for each in self.trick)

    def needs_its_guards(self, card: Card) -> bool:
        """Whether the player has no lower card to spare, if this one is to outlast the unseen cards above it."""
        return 0 < self.held_below(card).bit_count() <= self.unseen_above(card).bit_count()

    def highest_unseen(self, card: Card) -> Card:
        """The highest unseen card in the suit of a card that isn't master."""
        return max(cards_in(self.unseen_in_suit_of(card)))

    def takes_over(self, card: Card) -> bool:
        """Whether it would hold the trick, for now."""
        return holder((*self.trick, card), self.contract) == len(self.trick)

    def is_discard(self, card: Card) -> bool:
        return bool(self.trick) and card.suit != self.trick[0].suit and not self.is_trump(card)

    def is_ruff(self, card: Card) -> bool:
        return bool(self.trick) and card.suit != self.trick[0].suit and self.is_trump(card)

    def held_with(self, card: Card) -> int:
        """The player's other cards of its suit."""
        return self.held_in_suit_of(card) & ~bit(card)

    def held_above(self, card: Card) -> int:
        """The player's higher cards of its suit."""
        return self.held_with(card) & -bit(card)

    def held_below(self, card: Card) -> int:
        """The player's lower cards of its suit."""
        return self.held_with(card) & bit(card) - 1

    def held_in_suit_of(self, card: Card) -> int:
        """The player's cards of its suit, itself included."""
        return self.hand & suit_cards(suit_of(card))

    def unseen_in_suit_of(self, card: Card) -> int:
        return self.unseen & suit_cards(suit_of(card))

    def unseen_above(self, card: Card) -> int:
        """The unseen cards of its suit from its rank up. For a card of the player's, they are those that beat it."""
        return self.unseen_in_suit_of(card) & -bit(card)

    def unseen_below(self, card: Card) -> int:
        """The unseen cards of its suit that it beats."""
        return self.unseen_in_suit_of(card) & bit(card) - 1

    def tricks_gained(self, cards: int) -> float:
        """How many more tricks these cards win for our side after the best choice."""
        return sum(self.after_best.wins[card] - self.after_choice.wins[card] for card in cards_in(cards))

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
        """Another of the player's cards in the best card's suit that is saved by playing that one now, or None.

        It counts only where the best card has more points than the worse.
        """
        return self.most_saved(self.held_with(self.best)) if self.best.points > self.choice.points else None

    def saved_in_suit_of(self, card: Card) -> Card | None:
        """The card of this one's suit that gains most from the best choice, if it explains a fair part of the gap."""
        return self.most_saved(suit_cards(suit_of(card)))

    def contrast(self, message: str, more: float, less: float, **details: object) -> Sentence | None:
        """A sentence that sets one chance against another as `contrast` does, and may name `best` and `choice`."""
        return contrast(message, more, less, best=self.best, choice=self.choice, **details)

    def taken_more(self, card: Card | None) -> Sentence | None:
        """A sentence on how much more often our side takes this card after the best choice; None if it hardly does."""
        if card is None:
            return None
        if card == self.choice:
            return self.lost_if_played()
        return self.contrast(
            "If you play {card} now, it goes to your side {more}; if you play {choice}, {less}."
            if card == self.best
            else "That way you save your {card} {more}; after {choice}, {less}."
            if bit(card) & self.hand
            else "If you play {best}, {card} goes to your side {more}; if you play {choice}, {less}.",
            self.after_best.taken[card],
            self.after_choice.taken[card],
            card=card,
        )

    def lost_if_played(self) -> Sentence | None:
        """A sentence on how much more often the worse card is lost if it is played now; None if it hardly is."""
        return self.contrast(
            "If you play {card} now, you lose it {more}; if you wait, it is safe."
            if self.after_best.taken[self.choice] > SURELY
            else "If you play {card} now, you lose it {more}; if you wait, {less}.",
            self.after_choice.lost[self.choice],
            self.after_best.lost[self.choice],
            card=self.choice,
        )

    def more_in_suit_of(self, card: Card) -> Sentence | None:
        """A sentence on the points that the best choice gains in this card's suit; None if under a point or so."""
        gain = self.suit_gains[suit_of(card)]
        if round(gain.value - gain.error) < 1:
            return None
        return sentence("That way your side gains {points} in {suit}.", points=Points(*gain), suit=card.suit)

    def wins_more(self) -> Sentence | None:
        """A sentence on how much more often the best card takes this trick; None if it hardly does."""
        return self.contrast(
            "With {best} your side takes this trick {more}; with {choice}, {less}.",
            self.after_best.we_win_trick,
            self.after_choice.we_win_trick,
        )

    def wins_a_trick(self, card: Card) -> Sentence | None:
        """A sentence on how much more often this card wins a trick after the best choice; None if it hardly does."""
        return self.contrast(
            "After {best}, {card} wins a trick for your side {more}; after {choice}, {less}.",
            self.after_best.wins[card],
            self.after_choice.wins[card],
            card=card,
        )

    def borne_out(self, advice: Sentence, saved: Card | None = None) -> Idea:
        """The advice with its evidence: the fate of the `saved` card, or of the most saved one, or else of its suit."""
        saved = saved or self.most_saved()
        return Idea(advice, self.taken_more(saved) or self.more_in_suit_of(saved or self.top_card), saved)

    def lost_if_kept(self) -> Sentence | None:
        """Say how often the best card is lost if it stays in the hand, and whether mostly to a ruff."""
        lost, ruffed = self.after_choice.lost[self.best], self.after_choice.ruffed[self.best]
        at_once = self.after_best.lost[self.best]
        if at_once > _SELDOM and at_once > lost / 4:
            return self.contrast("If you keep it, you lose it {more}; if you play it now, {less}.", lost, at_once)
        return sentence(
            "If you keep it, you lose it {odds}, mostly to a ruff."
            if ruffed > _MOSTLY * lost and ruffed - self.after_best.ruffed[self.best] > _LEAST_SWING
            else "If you keep it, you lose it {odds}.",
            odds=Odds(lost),
        )
