"""Cards and calls that the user picks by clicks. They are kept in the page's address, in English letters."""

from collections.abc import Callable, Iterable
from typing import TypeVar
from urllib.parse import urlencode

from manille.game.auction import opening, read_auction
from manille.game.cards import PACK, SOUTH, Card, cards_in, listed, with_letters
from manille.game.notation import read_played
from manille.game.standing import Standing, read_standing
from manille.storage.rules_file import rules_line
from manille.text.errors import ManilleError
from manille.text.language import ENGLISH, say
from manille.web.visits import PageRequest

Value = TypeVar("Value")


def in_letters(cards: Iterable[Card]) -> str:
    return with_letters(listed(cards))


class PickedFields:
    """The rules, calls, cards and score that the user has entered on a form, with an error for each faulty field."""

    def __init__(self, visit: PageRequest) -> None:
        self.errors: dict[str, str] = {}
        self.rules = self.read("rules", visit.rules) or visit.site.rules
        self.auction = self.read("after", lambda: read_auction(visit.text("after"), self.rules)) or opening(self.rules)
        self.played = tuple(self.read("played", lambda: read_played(visit.text("played"), ENGLISH)) or ())
        if self.played and self.auction.choices:
            self.auction = self.read("after", self.auction.finished) or self.auction
        self.score = visit.text("score")
        try:
            self.standing = read_standing(self.score or None, None, False, SOUTH, self.rules)
        except ManilleError:
            self.standing = Standing()
            self.errors["score"] = say(
                "A score is two numbers below {target}, such as 62-91.", target=self.rules.target
            )
        self.on_offer = visit.site.rules_on_offer(self.rules)

    def read(self, name: str, reader: Callable[[], Value]) -> Value | None:
        """The field's value; or None, and its error is kept to be shown beside it."""
        try:
            return reader()
        except ManilleError as error:
            self.errors.setdefault(name, str(error))
            return None

    def query(self, **others: str) -> str:
        values = others | {"after": str(self.auction), "played": in_letters(self.played), "score": self.score}
        return urlencode({name: value for name, value in values.items() if value} | {"rules": rules_line(self.rules)})

    def for_template(self) -> dict[str, object]:
        pack = [(card, in_letters([card])) for card in cards_in(PACK)]
        return {"fields": self, "pack": pack, "rules_line": rules_line(self.rules), "in_letters": in_letters}
