"""What one seat knows of a deal."""

import functools
from dataclasses import dataclass

from manille.display.html import screen_html
from manille.display.screen import HandOfCards, Lines
from manille.display.words import seat_name, what_was_played, what_was_said
from manille.game.auction import Auction
from manille.game.cards import CONTRACTS, PACK, SEATS, SUITS, Card, cards_in, dotted, listed, mask_of, suit_cards
from manille.game.deal import DealState
from manille.game.history import History, replay
from manille.game.question import Question
from manille.game.rules import Rules
from manille.game.standing import Pair, Standing, for_seat
from manille.game.trick import holder
from manille.text.errors import IllegalError, SettingError


@dataclass(frozen=True, repr=False)
class View:
    """One player's cards, and what everyone has heard and seen. It holds nothing that is hidden from him."""

    _seat: int
    _held: int
    _auction: Auction
    _played: tuple[Card, ...]
    _choices: tuple[str, ...]
    _standing: Standing

    @property
    def seat(self) -> str:
        return SEATS[self._seat]

    @property
    def hand(self) -> tuple[Card, ...]:
        """The cards that he still holds."""
        return tuple(cards_in(self._held))

    @property
    def after(self) -> str:
        return str(self._auction)

    @property
    def played(self) -> tuple[Card, ...]:
        """Every card so far, in order."""
        return self._played

    @property
    def trick(self) -> tuple[Card, ...]:
        """The cards on the table."""
        return self._played[len(self._played) - len(self._played) % len(SEATS) :]

    @property
    def unseen(self) -> tuple[Card, ...]:
        """The cards that the other three still hold."""
        return tuple(cards_in(PACK & ~self._held & ~mask_of(self._played)))

    @functools.cached_property
    def _history(self) -> History | None:
        return None if self._auction.choices else replay(self._auction, self._played)

    @property
    def voids(self) -> dict[str, frozenset[str]]:
        """For each seat, the suits that it has shown to lack: by not following, or by not ruffing when it had to."""
        denied = [self._history.denied(seat) if self._history else 0 for seat in range(len(SEATS))]
        return {
            seat: frozenset(name for suit, name in enumerate(SUITS) if not suit_cards(suit) & ~cards)
            for seat, cards in zip(SEATS, denied, strict=True)
        }

    @property
    def winning(self) -> str | None:
        """The seat that holds the trick; None if no card is on the table."""
        if not (self._history and self.trick):
            return None
        return SEATS[(self._history.leaders[-1] + holder(self.trick, self._history.contract)) % len(SEATS)]

    @property
    def trump(self) -> str | None:
        """A suit or `no-trump`, once it is named."""
        return None if self._auction.contract is None else CONTRACTS[self._auction.contract]

    @property
    def choices(self) -> tuple[str, ...]:
        """His legal calls or cards; none unless it is his turn."""
        return self._choices

    @property
    def score(self) -> Pair | None:
        """Us and them, if the deal is played at a score."""
        return self._standing.score and for_seat(self._standing.score, self._seat)

    @property
    def rules(self) -> Rules:
        return self._auction.rules

    def __repr__(self) -> str:
        return f"<View of {self.seat}: {dotted(self._held)}, after {self.after!r}, played {listed(self.played)!r}>"

    def _repr_html_(self) -> str:
        lines = [f"{seat_name(self._seat)}. {what_was_said(self._auction, self._seat)}"]
        lines += what_was_played(self._history) if self._history else []
        return screen_html([[HandOfCards(self._held), Lines(lines)]])


def view_of(deal: DealState, seat: int) -> View:
    if not deal.hands[seat]:
        raise IllegalError("{seat}'s eight cards are not known.", seat=SEATS[seat].title())
    choices = deal.choices if seat == deal.turn else ()
    return View(seat, deal.held(seat), deal.auction, deal.played, choices, deal.standing)


def question_of(view: object) -> Question:
    """The decision that a view faces."""
    if not isinstance(view, View):
        raise SettingError("Expected a view, such as deal.view(), not {kind}.", kind=type(view).__name__)
    if not view.choices:
        raise IllegalError("It is not {seat}'s turn, so he has nothing to decide.", seat=view.seat.title())
    return Question(view._held, view._auction, (), view._history, view._standing)
