"""The explorer: cards and calls to click in Jupyter, with the advice beside them."""

import contextlib
import itertools
import sys
import threading
from collections.abc import Sequence
from concurrent.futures import CancelledError
from typing import Any, NamedTuple

import ipywidgets as widgets

from manille.advice.answers import STAGES, quick_answer
from manille.advice.draft import Draft, DraftCalls
from manille.advice.screen import verdict_html
from manille.display.html import rendered, screen_html
from manille.display.screen import HandOfCards, Lines
from manille.display.situation import situation
from manille.display.words import seat_name
from manille.engine.watch import Watcher, unseen, watched_by
from manille.game.auction import Auction
from manille.game.cards import PACK, PACK_SIZE, SUIT_SIZE, SUITS, SYMBOLS, Card, bit, by_tricks, cards_in, mask_of
from manille.game.question import Question
from manille.game.rules import PRESETS, rules_name
from manille.notation.cards import all_named, read_played
from manille.text.errors import ManilleError
from manille.text.language import say, speaking, terms
from manille.text.notices import listening
from manille.text.reading import OWN_NAMES

_FIELD = {"style": {"description_width": "initial"}, "layout": {"width": "auto"}}
_WRAPPING = {"flex_flow": "row wrap", "grid_gap": "1em"}


def _note_html(*lines: str) -> str:
    return screen_html([[Lines(lines)]])


def _card_button(card: Card, held: bool) -> Any:
    button = widgets.ToggleButton(held).add_class("playing-card")
    return button.add_class("red") if card[-1] in "♥♦" else button


class _Entry(NamedTuple):
    """All that the user has entered in the explorer at one moment, which Undo can bring back."""

    hand: int
    calls: DraftCalls
    played: str
    score: str
    lang: str  # of the suit letters in `played`


class Explorer(widgets.HBox):  # type: ignore[misc]
    """A Jupyter widget in which the user clicks a hand and the calls, and the advice follows as he goes."""

    def __init__(self, hand: int, auction: Auction, lang: str) -> None:
        self._calls = DraftCalls(auction.calls, auction.rules)
        self._stop, self._showing = threading.Event(), threading.Lock()
        self.cards = {card: _card_button(card, bool(hand & bit(card))) for card in cards_in(PACK)}
        self.calls = widgets.VBox().add_class("calls")
        self.played = widgets.Text(continuous_update=False, **_FIELD)
        self.score = widgets.Text(placeholder="62-91", continuous_update=False, **_FIELD)
        names = {rules_name(rules): rules for rules in (*PRESETS.values(), auction.rules)}
        self.rules = widgets.Dropdown(options=names, value=auction.rules, **_FIELD)
        self.lang = widgets.Dropdown(options={name: code for code, name in OWN_NAMES.items()}, value=lang, **_FIELD)
        self.status, self.advice = widgets.HTML(), widgets.HTML().add_class("advice")
        self.clear, self.undo = widgets.Button(), widgets.Button(disabled=True)
        self.pin, self.pinned = widgets.ToggleButton(disabled=True), widgets.HTML().add_class("pinned")
        self._shown, self._earlier, self._is_being_set = self._current_entry(), list[_Entry](), False

        buttons = list(self.cards.values())
        pack = [widgets.HBox(buttons[first : first + SUIT_SIZE]) for first in range(0, PACK_SIZE, SUIT_SIZE)]
        fields = [
            self.played,
            self.score,
            widgets.HBox([self.rules, self.lang]),
            widgets.HBox([self.undo, self.clear, self.pin]),
        ]
        style = widgets.HTML(rendered("advice/explorer_style.html"))
        controls = widgets.VBox([*pack, self.calls, *fields, style], layout={"width": "30em", "max_width": "100%"})
        result = widgets.VBox([self.advice, self.status], layout={"flex": "1 1 22em"})
        self.pinned.layout = {"flex": "1 1 22em", "display": "none", "border": "1px solid #bbb", "padding": "0 .6em"}
        answers = widgets.HBox([self.pinned, result], layout={"flex": "1 1 22em", **_WRAPPING})
        super().__init__([controls, answers], layout=_WRAPPING)

        for control in (*buttons, self.played, self.score):
            control.observe(lambda change: self._advise(), "value")
        self.lang.observe(lambda change: self._set(self._shown), "value")
        self.rules.observe(self._rules_changed, "value")
        self.clear.on_click(self._clear)
        self.undo.on_click(self._undo)
        self.pin.observe(self._pin_changed, "value")
        self._redraw_controls(self._calls)

    def _current_entry(self) -> _Entry:
        hand = mask_of(card for card, button in self.cards.items() if button.value)
        return _Entry(hand, self._calls, self.played.value, self.score.value, self.lang.value)

    def _set(self, entry: _Entry) -> None:
        """Sets all the controls, and then advises once. The cards played are written anew for this language."""
        played = entry.played
        if entry.lang != self.lang.value:
            with contextlib.suppress(ManilleError), speaking(self.lang.value):
                played = terms(by_tricks(read_played(played, entry.lang)))
        self._is_being_set = True
        for card, button in self.cards.items():
            button.value = bool(entry.hand & bit(card))
        self.played.value, self.score.value, self.rules.value = played, entry.score, entry.calls.rules
        self._is_being_set = False
        self._redraw_controls(entry.calls)

    def _rules_changed(self, change: Any) -> None:
        if not self._is_being_set:
            self._redraw_controls(self._calls._replace(rules=change.new))

    def _clear(self, button: Any) -> None:
        self._set(_Entry(0, self._calls._replace(calls=()), "", "", self.lang.value))

    def _undo(self, button: Any) -> None:
        if self._earlier:
            *earlier, last = self._earlier
            self._set(last)
            self._earlier, self.undo.disabled = earlier, not earlier

    def _pin_changed(self, change: Any) -> None:
        """Keep the answer that is shown, so that the next one comes beside it; or take it away again."""
        with self._showing:
            self.pinned.value = self.advice.value if change.new else ""
            self.pinned.layout.display = None if change.new else "none"
            self.pin.disabled = not (change.new or self._has_answer)

    def _redraw_controls(self, calls: DraftCalls) -> None:
        with speaking(self.lang.value):
            for card, button in self.cards.items():
                button.description = terms(card)
            self.played.description, self.score.description = say("Cards played"), say("Score")
            self.rules.description, self.lang.description = say("Rules"), say("Language")
            self.undo.description, self.clear.description = say("Undo"), say("Clear")
            self.pin.description, self.pin.tooltip = say("Pin"), say("Keep this answer, to set the next beside it")
        self._show_calls(calls)

    def _row(self, before: Auction, call: str | None) -> Any:
        """The row of buttons for one call. It stays in place, so that a double click can't pick another call."""
        with speaking(self.lang.value):
            options = {SYMBOLS[SUITS.index(each)] if each in SUITS else terms(each): each for each in before.choices}
            row = widgets.ToggleButtons(options=options, value=call, description=seat_name(before.seat))
        row.style.button_width = "auto"
        undo = widgets.Button(description="×", layout={"width": "auto", "visibility": "visible" if call else "hidden"})

        def picked(change: Any) -> None:
            place, calls = len(before.calls), self._calls.calls
            undo.layout.visibility = "visible"
            # A row that was still open has no call to replace, so its call goes before those that cannot stand.
            changed = (*calls[:place], change.new, *calls[place + bool(change.old) :])
            self._show_calls(self._calls._replace(calls=changed), self.calls.children[: place + 1])

        row.observe(picked, "value")
        undo.on_click(lambda button: self._drop_call(len(before.calls)))
        return widgets.HBox([row, undo])

    def _refused_row(self, calls: DraftCalls) -> Any:
        """A button for each call that cannot stand, which removes it."""
        buttons = []
        for place, call in enumerate(calls.refused, len(calls.legal.calls)):
            with speaking(self.lang.value):
                buttons.append(
                    widgets.Button(
                        description=f"{terms(call)} ×",
                        tooltip=say("Remove"),
                        button_style="danger",
                        layout={"width": "auto"},
                    )
                )
            buttons[-1].on_click(lambda button, place=place: self._drop_call(place))
        return widgets.HBox(buttons)

    def _drop_call(self, place: int) -> None:
        calls = self._calls.calls
        self._show_calls(self._calls._replace(calls=calls[:place] + calls[place + 1 :]), self.calls.children[:place])

    def _show_calls(self, calls: DraftCalls, kept: Sequence[Any] = ()) -> None:
        """Draws the calls anew, but for the rows of the first few, which are `kept` as they are."""
        auction = calls.legal
        self._calls, self.played.disabled = calls, bool(auction.choices)
        rows = [*kept[: len(auction.calls)], *itertools.starmap(self._row, auction.steps[len(kept) :])]
        rows += [self._row(auction, None)] if auction.choices else []
        self.calls.children = [*rows, self._refused_row(calls)] if calls.refused else rows
        self._advise()

    def _question(self) -> Question | str:
        """The question, or a message that says what it still lacks."""
        try:
            auction = self._calls.whole()
            played = () if auction.choices else read_played(self.played.value, self.lang.value)
            draft = Draft(self._current_entry().hand, auction, all_named(played))
            return draft.missing() or draft.question(self.score.value.strip() or None)
        except ManilleError as error:
            return str(error)

    def _advise(self) -> None:
        """Keep the last entry for Undo, stop the analysis under way, and start one for what is entered now."""
        if self._is_being_set:
            return
        if (entry := self._current_entry()) != self._shown and entry.lang == self._shown.lang:
            self._earlier.append(self._shown)
        self._shown, self.undo.disabled = entry, not self._earlier
        with speaking(self.lang.value), self._showing:
            self._stop.set()
            self._stop, question = threading.Event(), self._question()
            self._has_answer, self.pin.disabled = False, not self.pin.value
            if isinstance(question, str):
                self.advice.value, self.status.value = _note_html(question), ""
                return
            self.status.value = _note_html("⏳ " + say("Playing deals"))
        work = threading.Thread(
            target=self._show_sharper_answers, args=(question, self.lang.value, self._stop), daemon=True
        )
        # Colab shows nothing that a widget is told from another thread.
        if "google.colab" in sys.modules:
            work.run()
        else:
            work.start()

    def _show_sharper_answers(self, question: Question, lang: str, stop: threading.Event) -> None:
        def show_status(html: str) -> None:
            with self._showing:
                if not stop.is_set():
                    self.status.value = html

        with (
            speaking(lang),
            listening(lambda notice: show_status(_note_html("⏳ " + notice))),
            watched_by(Watcher(unseen, (stop,), in_worker=True)),
            contextlib.suppress(CancelledError),
        ):
            rules = say("Rules {rules}", rules=rules_name(question.rules))
            about = screen_html([[HandOfCards(question.hand), Lines([*situation(question), rules])]])
            for deals in STAGES:
                answer = about + verdict_html(*quick_answer(question, deals))
                with self._showing:
                    if not stop.is_set():
                        self.advice.value, self._has_answer, self.pin.disabled = answer, True, False
            show_status("")
