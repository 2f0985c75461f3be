"""Cards and calls that the user picks by clicks. They are kept in the page's address, in English letters.

Nothing that he picked is ever dropped. What cannot stand is marked, and stands again once its cause is mended.
"""

import bisect
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple, TypeVar
from urllib.parse import urlencode

from manille.game.auction import Auction, legal_part
from manille.game.cards import PACK, SEATS, SOUTH, Card, cards_in, listed, mask_of, with_letters
from manille.game.standing import Standing
from manille.notation.calls import read_calls
from manille.notation.cards import SMALL_CARDS, Unnamed, read_cards, read_played
from manille.notation.standing import read_standing
from manille.storage.rules_file import rules_line
from manille.text.errors import ManilleError, SettingError
from manille.text.language import ENGLISH, say
from manille.text.reading import reads
from manille.web.visits import PageRequest

Value = TypeVar("Value")
Picked = Card | Unnamed

LONGEST_NAME = 100
UNNAMED = [*(Unnamed(small, False) for small in SMALL_CARDS), Unnamed(PACK, True)]


def in_letters(cards: Iterable[Picked]) -> str:
    return with_letters(listed(cards))


class CallButton(NamedTuple):
    """A call that the user can pick, and the calls that the page's address holds after he has."""

    call: str
    calls: str


class PickedFields:
    """The rules, seat, hand, calls, cards and score on a form, with an error for each faulty field."""

    def __init__(self, visit: PageRequest) -> None:
        self.errors: dict[str, str] = {}
        self._visit = visit
        self.rules = self.read("rules", visit.rules) or visit.site.rules
        self.on_offer = visit.site.rules_on_offer(self.rules)
        self.hand = mask_of(self.read("hand", lambda: read_cards(visit.text("hand"))) or ())
        self.seat = self.read("seat", lambda: _seat_named(visit.text("seat")))
        self.played = tuple(self.read("played", lambda: read_played(visit.text("played"), ENGLISH)) or ())
        # How many of the cards can stand. A page finds that out with `longest_legal`.
        self.legal_cards = len(self.played)

        self.calls = tuple(self.read("after", lambda: read_calls(visit.text("after"))) or ())
        self.auction = legal_part(self.calls, self.rules)
        if refused := self.calls[len(self.auction.calls) :]:
            self.read("after", lambda: self.auction.then(refused[0]))
        elif self.played and self.auction.contract is not None:
            self.auction = self.auction.finished()
            self.calls = self.auction.calls
        elif self.played:
            self.errors.setdefault("after", say("Pick the contract, and the cards below will count."))

        self.score, self.standing = visit.text("score"), Standing()
        try:
            self.standing = read_standing(self.score or None, None, False, SOUTH, self.rules)
        except ManilleError:
            message = say("A score is two numbers below {target}, such as 62-91.", target=self.rules.target)
            self.errors["score"] = message

    def read(self, name: str, reader: Callable[[], Value]) -> Value | None:
        """Returns what `reader` makes of a field; or None, and keeps its error to be shown beside the field."""
        try:
            return reader()
        except ManilleError as error:
            self.errors.setdefault(name, str(error))
            return None

    def longest_legal(self, build: Callable[[Sequence[Picked]], Value]) -> Value | None:
        """What `build` makes of the cards, up to the first that it refuses. That one is marked, with the reason."""

        def is_refused(count: int) -> bool:
            return not reads(build, self.played[:count])

        if self.auction.choices:
            self.legal_cards = 0
        elif is_refused(len(self.played)):
            self.legal_cards = bisect.bisect(range(len(self.played)), False, lo=1, key=is_refused) - 1
            self.read("played", lambda: build(self.played[: self.legal_cards + 1]))
        return self.read("played", lambda: build(self.played[: self.legal_cards]))

    def _place(self, name: str, count: int) -> int | None:
        """The index that a field holds, or None unless it is one below `count`."""
        text = self._visit.text(name)
        return int(text) if text in map(str, range(count)) else None

    @property
    def card_to_change(self) -> int | None:
        """The place of the card that the next pick replaces: the one that was clicked, or the one that is refused."""
        if (place := self._place("card", len(self.played))) is not None:
            return place
        return self.legal_cards if self.played[self.legal_cards :] and not self.auction.choices else None

    @property
    def call_point(self) -> Auction:
        """The auction before the call that is picked next, which may replace one."""
        place = self._place("call", len(self.auction.calls))
        return self.auction if place is None else self.auction.steps[place][0]

    @property
    def call_buttons(self) -> list[CallButton]:
        """A button for each call that can be picked next. The later calls stay as far as they are still legal."""
        before, later = self.call_point.calls, self.calls[len(self.call_point.calls) + 1 :]
        return [
            CallButton(call, str(legal_part([*before, call, *later], self.rules))) for call in self.call_point.choices
        ]

    def query(self, *kept: str, **others: str) -> str:
        """The fields as an address's query, with those named in `kept` as they came, and with the `others`."""
        values = {"hand": in_letters(cards_in(self.hand)), "seat": "" if self.seat is None else SEATS[self.seat]}
        values |= {"after": " ".join(self.calls), "played": in_letters(self.played), "score": self.score}
        values |= {name: self._visit.text(name) for name in kept} | others
        return urlencode({name: value for name, value in values.items() if value} | {"rules": rules_line(self.rules)})

    def for_template(self) -> dict[str, object]:
        return {
            "fields": self,
            "pack": list(cards_in(PACK)),
            "rules_line": rules_line(self.rules),
            "in_letters": in_letters,
        }


def _seat_named(name: str) -> int | None:
    if name and name not in SEATS:
        raise SettingError("Pick one of the four seats.")
    return SEATS.index(name) if name else None
