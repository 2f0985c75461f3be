"""Cards and calls that the user picks by clicks. They are kept in the page's address, in English letters.

Nothing that he picked is ever dropped. What cannot stand is marked, and stands again once its cause is mended.
"""

import bisect
from collections.abc import Callable, Iterable, Sequence
from typing import TypeVar
from urllib.parse import urlencode

from manille.advice.draft import DraftCalls
from manille.game.auction import Auction
from manille.game.cards import PACK, SEATS, SOUTH, SYMBOLS, Card, bit, cards_in, listed, mask_of, with_letters
from manille.game.standing import Standing
from manille.notation.calls import read_calls
from manille.notation.cards import SMALL_CARDS, RecalledHand, Unnamed, each_once, read_played
from manille.notation.slips import Slip, likeliest_slip
from manille.notation.standing import read_standing
from manille.storage.rules_file import rules_line
from manille.text.cards import SMALL, typed_hand, without_x
from manille.text.errors import ManilleError, SettingError
from manille.text.language import ENGLISH, marked, say
from manille.text.reading import reads
from manille.web.visits import PageRequest

Value = TypeVar("Value")
Picked = Card | Unnamed

LONGEST_NAME = 100
_SMALL = [Unnamed(small, is_forgotten=False) for small in SMALL_CARDS]
UNNAMED = [*_SMALL, Unnamed(PACK, is_forgotten=True)]
_SLIPS = {
    "wrong": marked("{card} in trick {number} seems to be the wrong card."),
    "extra": marked("{card} in trick {number} seems to be a card too many."),
    "order": marked("{card} in trick {number} seems to belong after the next card."),
    "missing": marked("A card seems to be missing before {card} in trick {number}."),
}


def in_letters(cards: Iterable[Picked]) -> str:
    return with_letters(listed(cards))


def _hand_in(text: str) -> RecalledHand:
    """A hand of any number of cards so far, some of which may be only small ones."""
    cards = without_x(typed_hand(text, ENGLISH))
    named = each_once(Card(str(card)) for card in cards if card.rank != SMALL)
    return RecalledHand(mask_of(named), tuple(SYMBOLS.index(card.suit) for card in cards if card.rank == SMALL))


def _seat_named(name: str) -> int | None:
    if name and name not in SEATS:
        raise SettingError("Pick one of the four seats.")
    return SEATS.index(name) if name else None


def _place_blamed(error: ManilleError, cards: Sequence[Picked]) -> int:
    """The index of the card that an error blames, among these cards; the last one's if it names none of them."""
    card, trick = error.details.get("card"), error.details.get("number")
    places = [place for place, each in enumerate(cards) if each == card] or [
        place
        for place, each in enumerate(cards)
        if isinstance(each, Unnamed) and isinstance(card, Card) and bit(card) & each.candidates
        if _trick_of(place) == trick
    ]
    return max(places, default=len(cards) - 1)


def _trick_of(place: int) -> int:
    return place // len(SEATS) + 1


class PickedFields:
    """The rules, seat, hand, calls, cards and score on a form, with an error for each faulty field."""

    def __init__(self, visit: PageRequest) -> None:
        self.errors: dict[str, str] = {}
        self._visit = visit
        self.rules = self.read("rules", visit.rules) or visit.site.rules
        self.on_offer = visit.site.rules_on_offer(self.rules)
        self.hand = self.read("hand", lambda: _hand_in(visit.text("hand"))) or RecalledHand(0, ())
        self.read("hand", self.hand.lowest)
        self.seat = self.read("seat", lambda: _seat_named(visit.text("seat")))
        self.played = tuple(self.read("played", lambda: read_played(visit.text("played"), ENGLISH)) or ())
        # What is marked among the cards played. A page finds that out with `longest_legal`.
        self.slip: Slip | None = None

        self.calls = DraftCalls(tuple(self.read("after", lambda: read_calls(visit.text("after"))) or ()), self.rules)
        self.auction = self.calls.legal
        if self.calls.refused:
            self.read("after", self.calls.whole)
        elif self.played and self.auction.contract is not None:
            self.auction = self.auction.finished()
        elif self.played:
            self.errors.setdefault("after", say("Pick the contract, and the cards below will count."))

        self.score, self.standing = visit.text("score"), Standing()
        try:
            self.standing = read_standing(self.score or None, None, False, SOUTH, self.rules)
        except ManilleError:
            message = say("A score is two numbers below {target}, such as 62-91.", target=self.rules.target)
            self.errors["score"] = message

    @property
    def small_cards(self) -> list[Unnamed]:
        """The hand's cards that were picked without a rank."""
        return [_SMALL[suit] for suit in sorted(self.hand.small)]

    @property
    def held(self) -> list[Picked]:
        return [*cards_in(self.hand.named), *self.small_cards]

    def read(self, name: str, reader: Callable[[], Value]) -> Value | None:
        """Returns what `reader` makes of a field; or None, and keeps its error to be shown beside the field."""
        try:
            return reader()
        except ManilleError as error:
            self.errors.setdefault(name, str(error))
            return None

    def longest_legal(
        self, build: Callable[[Sequence[Picked]], Value], hands: Sequence[RecalledHand | None]
    ) -> Value | None:
        """What `build` makes of the cards played, up to the first that it refuses.

        The card that is likeliest to be at fault is marked. The `hands` that are known help to find it.
        """

        def is_refused(count: int) -> bool:
            return not reads(build, self.played[:count])

        start = self.read("hand", lambda: build(()))
        if start is None or self.auction.choices or not self.played:
            return start
        try:
            return build(self.played)
        except ManilleError:
            legal = bisect.bisect(range(len(self.played)), False, lo=1, key=is_refused) - 1
        try:
            build(self.played[: legal + 1])
        except ManilleError as error:
            self._mark(error, legal, likeliest_slip(hands, self.auction, self.played, legal))
        return build(self.played[:legal])

    def _mark(self, error: ManilleError, legal: int, slip: Slip | None) -> None:
        """Marks the `slip`, or without one the card that the error blames, and words the fault.

        The error's own message is left out where it blames another card than the one that is marked.
        """
        blamed = _place_blamed(error, self.played[: legal + 1])
        self.slip = slip or Slip("wrong", blamed)
        place = self.slip.place
        guess = say(_SLIPS[slip.kind], card=self.played[place], number=_trick_of(place)) if slip else ""
        cause = str(error) if place == blamed else say("As the cards stand, the later ones cannot have been played.")
        self.errors.setdefault("played", f"{guess} {cause}".strip())

    def _place(self, name: str, count: int) -> int | None:
        """The index that a field holds, or None unless it is one below `count`."""
        text = self._visit.text(name)
        return int(text) if text in map(str, range(count)) else None

    @property
    def selected_card(self) -> int | None:
        """The place of the card that was clicked, which the next pick replaces."""
        return self._place("card", len(self.played))

    @property
    def selected_call(self) -> int | None:
        """The place of the call that was clicked, which the next pick replaces."""
        return self._place("call", len(self.calls.calls))

    @property
    def call_point(self) -> Auction:
        """The auction before the call that is picked next: in place of the selected one, or after the legal ones."""
        legal, place = self.calls.legal, self.selected_call
        return legal.steps[place][0] if place is not None and place < len(legal.calls) else legal

    def query(self, *kept: str, **others: str) -> str:
        """The fields as an address's query, with those named in `kept` as they came, and with the `others`."""
        values = {"hand": in_letters(self.held), "seat": "" if self.seat is None else SEATS[self.seat]}
        values |= {"after": " ".join(self.calls.calls), "played": in_letters(self.played), "score": self.score}
        values |= {name: self._visit.text(name) for name in kept} | others
        return urlencode({name: value for name, value in values.items() if value} | {"rules": rules_line(self.rules)})

    def for_template(self, *kept: str, **others: str) -> dict[str, object]:
        """The values that the pickers are drawn from. `kept` and `others` are the page's own fields, as for `query`."""
        selected = {"card": self.selected_card, "call": self.selected_call}
        others |= {name: "" if place is None else str(place) for name, place in selected.items()}
        return {
            "fields": self,
            "query": self.query("entry", *kept, **others),
            "pack": list(cards_in(PACK)),
            "small_cards": _SMALL,
            "rules_line": rules_line(self.rules),
            "in_letters": in_letters,
        }
