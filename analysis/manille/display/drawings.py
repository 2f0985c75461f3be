"""What a page draws of a review, as plain data: a mistake in cards, and a graph of the score.

`display/templates/drawings.html` has their macros, and `drawing_style.html` the style that a page needs for them.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from manille.display.words import label
from manille.game.auction import PASS
from manille.game.cards import SYMBOLS, cards_in
from manille.game.deal import DealState
from manille.text.language import say

PLAYED, BETTER = "played", "better"


class Position(NamedTuple):
    """What one player saw as he made a choice, with that choice and the better ones. A guessed card is `_♥`."""

    facts: list[str]  # the contract and the score
    name: str
    hand: list[str]
    before: list[tuple[str, str]]  # the trick under way, or else the calls so far, each with its player's name
    marks: Mapping[str, str]  # PLAYED or BETTER, by the call or card
    in_words: str  # for those who can't see it


def marks_for(choice: str, better: Sequence[str]) -> dict[str, str]:
    """Which calls or cards to mark as played, and which as better."""
    return {choice: PLAYED} | dict.fromkeys(better, BETTER)


def position_of(deal: DealState, step: int, names: Sequence[str], marks: Mapping[str, str], in_words: str) -> Position:
    """A deal after so many moves, as the player on turn saw it. `names` go by seat."""
    state, facts = deal.at(step), []
    assert state.turn is not None
    calls = [(names[auction.seat], call) for auction, call in state.auction.steps]
    if state.history:
        said = ", ".join(f"{label(call)} ({name})" for name, call in calls if call != PASS)
        facts.append(say("Trumps: {calls}", calls=said))
    if score := state.standing.score_for(state.turn):
        facts.append(say("Score {us}–{them}", us=score[0], them=score[1]))
    if history := state.history:
        before = [(names[seat], deal.shown(card)) for seat, card in history.trick_by_seat.items()]
    else:
        before = calls
    # A guessed card comes last in its suit, so that its place tells nothing.
    hand = sorted(
        map(deal.shown, cards_in(state.held(state.turn))), key=lambda card: (SYMBOLS.index(card[-1]), card[0] == "_")
    )
    return Position(facts, names[state.turn], hand, before, marks, in_words)


class Note(NamedTuple):
    """A graded choice on a page: its title, its position in cards, and its sentences with the verdict first."""

    grade: str
    title: str
    lines: list[str]
    position: Position | None = None
    link: str = ""


class Spot(NamedTuple):
    """A place on a graph, in percent of its width from the left and of its height from the top."""

    x: float
    y: float


class Pin(NamedTuple):
    """A mistake on a graph: its spot on its side's line, and its head, which stands clear of the other pins."""

    spot: Spot
    head: Spot
    grade: str
    mark: str
    title: str
    link: str


class Graph(NamedTuple):
    """Two sides' scores as play went on, with the mistakes pinned to them."""

    title: str
    lines: list[tuple[str, list[Spot]]]  # each side's name and its line
    levels: list[tuple[float, int]]  # the height of each rule across, and the score that it stands for
    columns: list[tuple[float, int]]  # the middle of each deal or trick that is numbered, and its number
    pins: list[Pin]
    caption: str
