"""A deal that users step through."""

import dataclasses
import random
from collections.abc import Iterable
from dataclasses import replace

from manille.deals.view import View
from manille.display.caller import LocalisedResult, public
from manille.display.html import rendered
from manille.game.cards import SEATS, SOUTH, Card, by_tricks, dotted
from manille.game.deal import DealState, shuffled_pack
from manille.game.rules import DEFAULT_PRESET, Rules, preset_and_changes
from manille.notation.calls import CallsLike
from manille.notation.cards import CardsLike
from manille.notation.deals import read_deal, read_move
from manille.notation.facts import read_seat
from manille.notation.standing import PairLike, read_standing
from manille.storage.rules_file import RulesLike, read_rules
from manille.text.errors import IllegalError
from manille.text.language import current_language
from manille.text.numbers import check_seed
from manille.text.reading import folded


class Deal(LocalisedResult):
    """A deal at any point of its auction or play. It is frozen: `then` gives the next one.

    `hands` are as dealt, South first, with None or `?` for one that isn't known; the cards played may tell it.
    `score` and `manches` give the declarers first.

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
        rules: RulesLike = DEFAULT_PRESET,
        lang: str = "en",
    ) -> None:
        if isinstance(hands, str) and hands.count(";") == 2 and not (after or played):
            hands, after, played = hands.split(";")
        state = read_deal(hands, after, played, read_rules(rules), lang)
        standing = read_standing(score, manches, carried, SOUTH, state.rules)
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
        """Dotted, as dealt, South first."""
        return tuple(dotted(hand) if hand else None for hand in self.state.hands)

    @property
    def after(self) -> str:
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

    @property
    def _hands_text(self) -> str:
        return " ".join(hand or "?" for hand in self.hands)

    def __str__(self) -> str:
        return f"{self._hands_text}; {self.after}; {by_tricks(self.played)}".strip()

    def __repr__(self) -> str:
        preset, switches = preset_and_changes(self.rules)
        words = {"after": self.after, "played": by_tricks(self.played), **vars(self.state.standing)}
        words["rules"] = self.rules if switches else preset != DEFAULT_PRESET and preset
        arguments = [repr(self._hands_text), *(f"{key}={value!r}" for key, value in words.items() if value)]
        return f"Deal({', '.join(arguments)})"

    @public
    def _repr_html_(self) -> str:
        return rendered("deals/deal.html", deal=self.state)
