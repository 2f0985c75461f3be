"""A deal that users step through."""

import dataclasses
import random
from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Any

from manille.deals.view import View
from manille.display.caller import LocalisedResult, public
from manille.display.html import rendered
from manille.game.cards import SEATS, SOUTH, Card, by_tricks, dotted
from manille.game.deal import DealState, shuffled_pack
from manille.game.rules import DEFAULT_PRESET, Rules
from manille.notation.calls import CallsLike
from manille.notation.cards import CardsLike
from manille.notation.deals import read_deal, read_move
from manille.notation.facts import read_seat
from manille.notation.standing import PairLike, read_standing, two_numbers
from manille.storage.rules_file import RulesLike, read_rules, rules_in_line, rules_line
from manille.text.errors import IllegalError, NotationError, SettingError
from manille.text.language import current_language
from manille.text.numbers import check_seed
from manille.text.reading import folded

# How a deal prints each keyword argument, after its cards.
_NOTES = {"score": "score {0[0]}-{0[1]}", "manches": "manches {0[0]}-{0[1]}", "carried": "carried", "rules": "rules {}"}


def _read_notes(parts: Iterable[str]) -> dict[str, Any]:
    """Reads the parts that a printed deal has after its cards, such as `score 62-91`, into arguments of `Deal`."""
    notes: dict[str, Any] = {}
    for part in filter(None, map(folded, parts)):
        name, _, value = part.partition(" ")
        if name in notes:
            raise SettingError("{key} is set twice.", key=name)
        if name not in _NOTES or (name == "carried" and value):
            raise NotationError(
                "After its cards a deal may have score 62-91, manches 1-0, carried or rules tournoi; not '{text:.40}'.",
                text=part,
            )
        notes[name] = rules_in_line(value) if name == "rules" else value
    return notes


def _given_once(name: str, given: Any, notes: dict[str, Any], read: Callable[[Any], object]) -> Any:
    """An argument as it was given or, failing that, as the deal's text has it. Where both have it they must agree."""
    if given is not None and name in notes and read(given) != read(notes[name]):
        raise SettingError("{key} is set twice.", key=name)
    return notes.get(name, given)


class Deal(LocalisedResult):
    """A deal at any point of its auction or play. It is frozen: `then` gives the next one.

    `hands` are as dealt, South first, with None or `?` for one that isn't known; the cards played may tell it.
    `score` and `manches` give the declarers first. In place of `hands` may stand all that a deal prints.

    >>> deal = Deal("10AK7.108.Q.9 Q9.AK7.A7.J J.QJ.10KJ.A8 ?", after="spades pass pass").then("10♠")
    >>> deal.turn, deal.choices
    ('west', (Q♠, 9♠))
    >>> Deal(str(deal)) == deal
    True
    """

    state: DealState

    @public
    def __init__(
        self,
        hands: Iterable[CardsLike | None] | None = None,
        after: CallsLike = "",
        played: CardsLike = "",
        *,
        score: PairLike = None,
        manches: PairLike = None,
        carried: bool = False,
        rules: RulesLike | None = None,
        lang: str = "en",
    ) -> None:
        notes = {}
        if isinstance(hands, str) and hands.count(";") >= 2 and not (after or played):
            hands, after, played, *rest = hands.split(";")
            notes = _read_notes(rest)
        rules = _given_once("rules", rules, notes, read_rules)
        score = _given_once("score", score, notes, two_numbers)
        manches = _given_once("manches", manches, notes, two_numbers)
        state = read_deal(hands, after, played, read_rules(DEFAULT_PRESET if rules is None else rules), lang)
        standing = read_standing(score, manches, "carried" in notes or carried, SOUTH, state.rules)
        vars(self).update(state=replace(state, standing=standing), _lang=current_language())

    @classmethod
    def of(cls, state: DealState) -> "Deal":
        """The deal in this state, in the language being spoken."""
        deal = object.__new__(cls)
        vars(deal).update(state=state, _lang=current_language())
        return deal

    @classmethod
    @public
    def shuffled(
        cls,
        seed: int | None = None,
        *,
        score: PairLike = None,
        manches: PairLike = None,
        carried: bool = False,
        rules: RulesLike = DEFAULT_PRESET,
        lang: str = "en",
    ) -> "Deal":
        """A deal before its first call: the same one for the same seed, and without a seed a new one."""
        hands = shuffled_pack(random.Random(None if seed is None else check_seed(seed)))
        return cls(map(dotted, hands), score=score, manches=manches, carried=carried, rules=rules, lang=lang)

    @property
    def hands(self) -> tuple[str | None, ...]:
        """The four hands as dealt, dotted and South first, with None for one that isn't known."""
        return tuple(dotted(hand) if hand else None for hand in self.state.hands)

    @property
    def after(self) -> str:
        """The calls so far."""
        return str(self.state.auction)

    @property
    def played(self) -> tuple[Card, ...]:
        return self.state.played

    @property
    def turn(self) -> str | None:
        """The seat that calls or plays next; None at the end."""
        return None if self.state.turn is None else SEATS[self.state.turn]

    @property
    def choices(self) -> tuple[str, ...]:
        """The calls or cards that may come next."""
        return self.state.choices

    @property
    def points(self) -> int:
        """The declarers' points in the tricks so far."""
        return self.state.points

    @property
    def result(self) -> int | None:
        """The declarers' signed score; None until the end."""
        return self.state.result

    @property
    def rules(self) -> Rules:
        return self.state.rules

    @public
    def then(self, choice: str) -> "Deal":
        """The deal after one more call or card."""
        return Deal.of(self.state.then(read_move(choice, self.state, self._lang)))

    @public
    def view(self, seat: str | None = None) -> View:
        """What one seat knows; by default the seat on turn."""
        turn = self.state.turn
        if seat is not None:
            return View.of(self.state, read_seat(folded(str(seat)), turn or SOUTH))
        if turn is None:
            raise IllegalError("The deal is over, and nobody is on turn: name a seat.")
        return View.of(self.state, turn)

    def __setattr__(self, name: str, value: object) -> None:
        raise dataclasses.FrozenInstanceError(f"A Deal is frozen, so {name} cannot be set. Use then().")

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Deal) and self.state == other.state

    def __hash__(self) -> int:
        return hash(self.state)

    def _arguments(self) -> tuple[str, str, dict[str, Any]]:
        """The hands and the cards played as they were written, and the keywords that are not at their defaults."""
        written, rules = self.state.as_written, rules_line(self.rules)
        keywords = {**vars(self.state.standing), "rules": rules != DEFAULT_PRESET and rules}
        hands = " ".join(hand or "?" for hand in written.hands)
        return hands, by_tricks(written.played), {name: value for name, value in keywords.items() if value}

    def __str__(self) -> str:
        hands, played, keywords = self._arguments()
        notes = (_NOTES[name].format(value) for name, value in keywords.items())
        return "; ".join([hands, self.after, played, *notes]).strip()

    def __repr__(self) -> str:
        hands, played, keywords = self._arguments()
        keywords = {"after": self.after, "played": played, **keywords}
        return f"Deal({', '.join([repr(hands), *(f'{name}={value!r}' for name, value in keywords.items() if value)])})"

    @public
    def _repr_html_(self) -> str:
        return rendered("deals/deal.html", deal=self.state)
