"""What one seat knows of a deal."""

from dataclasses import dataclass

from manille.display.html import screen_html
from manille.display.screen import HandOfCards, Lines
from manille.display.words import seat_name, what_was_played, what_was_said
from manille.game.cards import CONTRACTS, PACK, SEATS, SUITS, Card, cards_in, dotted, listed, mask_of, suit_cards
from manille.game.deal import DealState
from manille.game.question import Question
from manille.game.rules import Rules
from manille.game.standing import Pair
from manille.game.trick import holder
from manille.text.errors import IllegalError


@dataclass(frozen=True, repr=False)
class View:
    """One player's cards, and what everyone has heard and seen. It holds nothing that is hidden from him."""

    _seat: int
    _known: Question  # the one that he faces, or would if it were his turn
    choices: tuple[str, ...]  # his legal calls or cards; none unless it is his turn

    @classmethod
    def of(cls, deal: DealState, seat: int) -> "View":
        """What this seat knows of the deal."""
        if not deal.hands[seat]:
            raise IllegalError("{seat}'s eight cards are not known.", seat=SEATS[seat].title())
        known = Question(deal.held(seat), deal.auction, (), deal.played, deal.standing)
        return cls(seat, known, deal.choices if seat == deal.turn else ())

    @property
    def question(self) -> Question:
        """The decision that he faces."""
        if not self.choices:
            raise IllegalError("It is not {seat}'s turn, so he has nothing to decide.", seat=self.seat.title())
        return self._known

    @property
    def seat(self) -> str:
        return SEATS[self._seat]

    @property
    def hand(self) -> tuple[Card, ...]:
        """The cards that he still holds."""
        return tuple(cards_in(self._known.hand))

    @property
    def after(self) -> str:
        """The calls so far."""
        return str(self._known.auction)

    @property
    def played(self) -> tuple[Card, ...]:
        """Every card played so far, in order."""
        return self._known.played

    @property
    def trick(self) -> tuple[Card, ...]:
        """The cards on the table."""
        return self.played[len(self.played) - len(self.played) % len(SEATS) :]

    @property
    def unseen(self) -> tuple[Card, ...]:
        """The cards that the other three still hold."""
        return tuple(cards_in(PACK & ~self._known.hand & ~mask_of(self.played)))

    @property
    def tricks(self) -> tuple[tuple[tuple[str, Card], ...], ...]:
        """Each trick so far as `(seat, card)` pairs in the order played. The last may be under way."""
        seats = self._known.history.seats if self._known.history else ()
        pairs = [(SEATS[seat], card) for seat, card in zip(seats, self.played, strict=True)]
        return tuple(tuple(pairs[first : first + len(SEATS)]) for first in range(0, len(pairs), len(SEATS)))

    @property
    def voids(self) -> dict[str, frozenset[str]]:
        """For each seat, the suits that it has shown to lack: by not following, or by not ruffing when it had to."""
        history = self._known.history
        denied = [history.denied(seat) if history else 0 for seat in range(len(SEATS))]
        return {
            seat: frozenset(name for suit, name in enumerate(SUITS) if not suit_cards(suit) & ~cards)
            for seat, cards in zip(SEATS, denied, strict=True)
        }

    @property
    def winning(self) -> str | None:
        """The seat that holds the trick; None if no card is on the table."""
        if not (self.trick and (history := self._known.history)):
            return None
        return SEATS[(history.leaders[-1] + holder(self.trick, history.contract)) % len(SEATS)]

    @property
    def trump(self) -> str | None:
        """The contract, which is a suit or `no-trump`; None until it is named."""
        return None if self._known.auction.contract is None else CONTRACTS[self._known.auction.contract]

    @property
    def score(self) -> Pair | None:
        """The score of the manche, his side's first; None if the deal is not played at a score."""
        return self._known.standing.score_for(self._seat)

    @property
    def rules(self) -> Rules:
        return self._known.auction.rules

    def __repr__(self) -> str:
        return (
            f"<View of {self.seat}: {dotted(self._known.hand)}, after {self.after!r}, played {listed(self.played)!r}>"
        )

    def _repr_html_(self) -> str:
        lines = [f"{seat_name(self._seat)}. {what_was_said(self._known.auction, self._seat)}"]
        lines += what_was_played(self._known.history) if self._known.history else []
        return screen_html([[HandOfCards(self._known.hand), Lines(lines)]])
