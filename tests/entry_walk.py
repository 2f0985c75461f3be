"""A seeded random walk over entering, editing, Undo, Back and saving, beside a plain model of what was clicked."""

import collections
import contextlib
import json
import random
import sqlite3
from typing import NamedTuple
from urllib.parse import urlencode

from playwright.sync_api import Error

import manille
import plain

AUCTIONS = ["hearts pass pass", "pass diamonds coinche pass pass", "clubs pass coinche surcoinche"]
LETTERS = str.maketrans(plain.SUITS, "SHDC")
PATIENCE_MS, POLL_MS = 60_000, 20
# What the form shows, in the shape of `Walk.expected`.
SHOWN = """() => {
  const all = (selector, read) => [...document.querySelectorAll(selector)].map(read);
  const asked = new URLSearchParams(document.querySelector("[data-query]").dataset.query);
  return JSON.stringify([
    all(".so-far b", (call) => call.textContent.split(" ").pop()),
    all(".entered button", (card) => card.textContent),
    all("#own-hand .pack [aria-pressed=true]", (card) => card.textContent).sort(),
    // A held card is shown at once, so only the server's own count tells that it has answered.
    [asked.get("name") ?? "", asked.get("rules"), asked.get("hand")?.split(" ").length ?? 0],
    all("#replaces a", (link) => Number(link.href.split("/").pop())),
    all(":is(.so-far, .entered) [aria-pressed=true]", (button) => button.id).sort(),
  ]);
}"""


class Entry(NamedTuple):
    """What has been clicked on a form, and the saved deal that it stands for."""

    calls: tuple = ()
    cards: tuple = ()
    hand: frozenset = frozenset()
    title: str = ""
    rules: str = "coinchee"
    deal: int | None = None


class Form:
    """A page of the browser's history, with the notes that the user copies from."""

    def __init__(self, entry, notes):
        self.entry, self.notes = entry, notes
        self.earlier = []  # for Undo: each entry, and whether Clear ended it
        self.card = self.call = None  # the places that are selected

    def change(self, by_clear=False, **changes):
        if (entry := self.entry._replace(**changes)) != self.entry:
            self.earlier.append((self.entry, by_clear))
            self.entry = entry

    def undo(self):
        if self.earlier:
            entry, by_clear = self.earlier.pop()
            self.entry, self.card, self.call = entry if by_clear else entry._replace(deal=self.entry.deal), None, None


def spliced(items, place, removed, *added):
    return (*items[:place], *added, *items[place + removed :])


def first_difference(items, others):
    return next((place for place, pair in enumerate(zip(items, others, strict=False)) if pair[0] != pair[1]), None)


class Walk:
    """Each step acts on the page and on the model. `check` then holds the page and the store against the model."""

    def __init__(self, page, address, store_file, seed):
        self.page, self.address, self.file, self.rng = page, address, store_file, random.Random(seed)
        self.history, self.done, self.is_typing = [], collections.Counter(), False
        self.saved = self.stored()
        self.own = {}  # the notes and the rules of each deal that the walk saved

    @property
    def form(self):
        """The form that is open, or None on a deal's review."""
        return self.history[-1]

    def stored(self):
        query = "SELECT deals.id, deal, name FROM deals JOIN collections ON collections.id = collection"
        with contextlib.closing(sqlite3.connect(self.file)) as file:
            return {number: (json.loads(deal), name or "") for number, deal, name in file.execute(query)}

    def expected(self):
        form, entry = self.form, self.form.entry
        selected = [
            f"{name}-{place}" for name, place in (("card", form.card), ("said", form.call)) if place is not None
        ]
        shown = (
            entry.calls,
            entry.cards,
            sorted(entry.hand),
            (entry.title, entry.rules, len(entry.hand)),
            [entry.deal] * bool(entry.deal),
        )
        return json.dumps([*shown, selected], ensure_ascii=False, separators=(",", ":"))

    def check(self):
        if self.form:
            with contextlib.suppress(Error):
                self.page.wait_for_function(
                    f"wanted => ({SHOWN})() === wanted", arg=self.expected(), timeout=PATIENCE_MS, polling=POLL_MS
                )
            assert self.page.evaluate(SHOWN) == self.expected()
        assert self.stored() == self.saved

    def click(self, selector):
        # A pointer's click waits for frames to be drawn, which takes most of a step. Other tests use a pointer.
        self.page.dispatch_event(selector, "click")
        self.is_typing = False

    def open(self, path, form):
        # A browser adds nothing to its history for the address that it is at.
        if self.page.url == self.address + path:
            self.history.pop()
        self.page.goto(self.address + path)
        self.history.append(form)
        self.is_typing = False

    def new_notes(self):
        calls = self.rng.choice(AUCTIONS).split()
        trump = next(plain.CONTRACTS[call] for call in calls if call in plain.CONTRACTS)
        deal = plain.Deal(plain.shuffled(self.rng), trump, manille.Rules()).played_at_random(32, self.rng)
        return Entry(tuple(calls), tuple(deal.played))

    def start_anew(self):
        """Most entries start from an address with nearly all the cards, so that the walk often comes to saving."""
        notes = self.new_notes()
        entry = Entry() if self.rng.random() < 0.15 else notes._replace(cards=notes.cards[: self.rng.randint(27, 32)])
        query = {
            "after": " ".join(entry.calls),
            "played": " ".join(entry.cards).translate(LETTERS),
            "rules": entry.rules,
        }
        self.open(f"review/enter?{urlencode(query)}", Form(entry, notes))

    def edit(self):
        if self.own:
            number = self.rng.choice(list(self.own))
            (deal, title), (notes, rules) = self.saved[number], self.own[number]
            entry = Entry(
                tuple(deal["after"].split()), tuple(deal["played"].split()), frozenset(), title, rules, number
            )
            self.open(f"review/deal/{number}/edit", Form(entry, notes))
            return True
        return False

    def back(self):
        if not self.history[1:]:
            return False
        self.page.go_back()
        self.history.pop()
        self.is_typing = False
        return True

    def reload(self):
        self.page.reload()
        self.is_typing = False

    def play(self, card=None):
        form, card = self.form, card or self.rng.choice([*plain.PACK, "_♠", "_♥", "?"])
        if not self.page.locator("#played").count():
            return False
        self.click("#played-forgotten" if card == "?" else f"#played-{card.translate(LETTERS)}")
        cards = list(form.entry.cards)
        if form.card is None:
            cards.append(card)
        else:
            if card in plain.PACK and card in cards:
                cards[cards.index(card)] = cards[form.card]
            cards[form.card] = card
        form.change(cards=tuple(cards))
        form.card = None
        return True

    def play_quickly(self):
        """Three clicks before the server has answered the first."""
        if self.form.card is not None or not self.page.locator("#played").count():
            return False
        cards = self.form.notes.cards[len(self.form.entry.cards) :][:3] or self.rng.sample(plain.PACK, 3)
        ids = [f"played-{card.translate(LETTERS)}" for card in cards]
        self.page.evaluate("ids => ids.forEach(id => document.getElementById(id).click())", ids)
        for card in cards:
            self.form.change(cards=(*self.form.entry.cards, card))
        self.is_typing = False
        return True

    def select_card(self, place=None):
        if not self.form.entry.cards:
            return False
        place = self.rng.randrange(len(self.form.entry.cards)) if place is None else place
        self.click(f"#card-{place}")
        self.form.card = None if place == self.form.card else place
        return True

    def remove_card(self):
        if (place := self.form.card) is None:
            return False
        self.click("#remove-card")
        self.form.change(cards=spliced(self.form.entry.cards, place, 1))
        self.form.card = None
        return True

    def insert_card(self):
        if (place := self.form.card) is None:
            return False
        self.click("#insert-card")
        self.form.change(cards=spliced(self.form.entry.cards, place, 0, "?"))
        return True

    def refused_call(self):
        """The place of the call that is marked in red, or else the end of the calls."""
        marked = self.page.locator(".so-far .refused")
        return int(marked.get_attribute("id").split("-")[1]) if marked.count() else len(self.form.entry.calls)

    def call(self, call=None):
        offered = self.page.eval_on_selector_all("[data-call]", "buttons => buttons.map(button => button.value)")
        if not offered or (call := call or self.rng.choice(offered)) not in offered:
            return False
        form = self.form
        place, removed = (self.refused_call(), 0) if form.call is None else (form.call, 1)
        self.click(f"#call-{call}")
        form.change(calls=spliced(form.entry.calls, place, removed, call))
        form.call = None
        return True

    def select_call(self, place=None):
        if not self.form.entry.calls:
            return False
        place = self.rng.randrange(len(self.form.entry.calls)) if place is None else place
        self.click(f"#said-{place}")
        self.form.call = None if place == self.form.call else place
        return True

    def remove_call(self):
        form = self.form
        if (place := self.refused_call() if form.call is None else form.call) == len(form.entry.calls):
            return False
        self.click("#drop-call")
        form.change(calls=spliced(form.entry.calls, place, 1))
        form.call = None
        return True

    def hold(self, card=None):
        card = card or self.rng.choice(plain.PACK)
        self.click(f"#hand-{card.translate(LETTERS)}")
        self.form.change(hand=self.form.entry.hand ^ {card})

    def change_rules(self, rules=None):
        self.page.select_option("#rules", rules := rules or self.rng.choice(["coinchee", "manillen", "tournoi"]))
        self.form.change(rules=rules)
        self.is_typing = False

    def type_title(self):
        # What is typed at a go is one change.
        if self.is_typing:
            return False
        self.page.fill("#name", title := f"evening {self.rng.randrange(10**6)}")
        self.form.change(title=title)
        self.is_typing = True
        return True

    def undo(self):
        for _ in range(self.rng.choice([1, 1, 2, 5])):
            self.click("#undo")
            self.form.undo()
            self.check()

    def clear(self):
        self.click("#clear")
        self.form.change(by_clear=True, **Entry(rules=self.form.entry.rules)._asdict())
        self.form.card = self.form.call = None

    def save(self):
        form, entry = self.form, self.form.entry
        if self.page.locator("#lacks").count():
            assert entry._replace(title="", deal=None) != form.notes
            self.page.dispatch_event("#keep", "click")
            return False
        self.click("#keep")
        self.page.wait_for_url("**/review/deal/*")
        number = int(self.page.url.removeprefix(f"{self.address}review/deal/"))
        assert number == entry.deal if entry.deal else number not in self.saved
        self.done["saved a change" if entry.deal else "saved a new deal"] += 1
        deal, title = self.saved[number] = self.stored()[number]
        calls = deal["after"].split()
        # Once a card is played, the calls that are left out are passes.
        assert calls == [*entry.calls, *["pass"] * (len(calls) - len(entry.calls))]
        assert (tuple(deal["played"].split()), title) == (entry.cards, entry.title)
        form.entry, self.own[number] = entry._replace(deal=number), (form.notes, entry.rules)
        self.history.append(None)
        return True

    def copy_from_notes(self):
        """One click towards the deal in the notes, and then saving it."""
        form, entry, notes = self.form, self.form.entry, self.form.notes
        if entry.hand:
            return self.hold(min(entry.hand))
        if entry.rules != notes.rules:
            return self.change_rules(notes.rules)
        if entry.calls != notes.calls:
            if entry.calls == notes.calls[: len(entry.calls)]:
                return self.call(notes.calls[len(entry.calls)]) if form.call is None else self.select_call(form.call)
            return self.remove_call() if form.call == len(entry.calls) - 1 else self.select_call(len(entry.calls) - 1)
        if (place := first_difference(entry.cards, (*notes.cards, None))) is None:
            if form.card is not None:
                return self.select_card(form.card)
            return self.save() if entry.cards == notes.cards else self.play(notes.cards[len(entry.cards)])
        if form.card != place:
            return self.select_card(place)
        if entry.cards[place] not in notes.cards[place:] and len(entry.cards) > len(notes.cards):
            return self.remove_card()
        is_skipped = entry.cards[place] in notes.cards[place + 1 : place + 2] and len(entry.cards) < len(notes.cards)
        return self.insert_card() if is_skipped else self.play(notes.cards[place])

    def step(self):
        """Takes one step, of a kind that is possible on this page."""
        weights = {self.start_anew: 2, self.edit: 2, self.back: 3} if self.history else {self.start_anew: 1}
        if self.history and self.form:
            weights |= {self.copy_from_notes: 40, self.undo: 6, self.save: 4, self.play: 3, self.play_quickly: 2}
            weights |= dict.fromkeys([self.select_card, self.remove_card, self.insert_card], 2)
            weights |= dict.fromkeys([self.select_call, self.call, self.remove_call], 2)
            weights |= dict.fromkeys([self.hold, self.change_rules, self.type_title, self.clear, self.reload], 1)
        # A kind of step returns False where it isn't possible.
        while (act := self.rng.choices(list(weights), list(weights.values()))[0])() is False:
            pass
        self.done[act.__name__] += 1
        self.check()


def entry_walk(page, address, store_file, steps, seed):
    """Fails at the first step after which the page or the store is not as the model is. Returns what it did."""
    # Grading the saved deals and drawing a large window would take most of the time.
    page.route("**/review/deal/*/grade", lambda route: route.fulfill(body=""))
    page.set_viewport_size({"width": 320, "height": 240})
    walk = Walk(page, address, store_file, seed)
    for number in range(1, steps + 1):
        try:
            walk.step()
        except (AssertionError, Error) as fault:
            fault.add_note(f"At step {number}, on {page.url}")
            raise
    return walk.done
