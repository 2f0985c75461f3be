"""A review of calls: its columns, and its screen."""

import collections
import math
from collections.abc import Mapping, Sequence

from rich.console import Console

from manille.advice.displays import wording
from manille.advice.settings import Settings
from manille.display.terminal import Screen
from manille.display.words import INTERVALS, run_line
from manille.game.cards import dotted
from manille.game.rules import Rules
from manille.reviews.call_grades import INTERRUPTED, Grade
from manille.text.language import figure, say, terms, translated

COLUMNS = ("best", "value", "error", "cost", "cost_error", "mistake", "problem")
_COST = "{:.1f} ± {:.1f}"


def grade_cells(grade: Grade | str) -> list[object]:
    """In the order of `COLUMNS`, with None where there is nothing to say."""
    if isinstance(grade, str):
        return [*[None] * (len(COLUMNS) - 1), say(INTERRUPTED) if grade == INTERRUPTED else grade]
    cost = (grade.made.gap, grade.made.gap_error) if grade.made else (None, None)
    return [grade.best.choice, grade.best.value, grade.best.error, *cost, grade.mistake, None]


def with_grade_columns(headings: Sequence[object]) -> list[object]:
    """The user's columns and then ours. One of theirs that has a name already taken is renamed, never lost."""
    names: list[object] = []
    for heading in headings:
        name, copy = heading, 1
        while name in COLUMNS or name in names:
            name, copy = f"{heading}_{copy}", copy + 1
        names.append(name)
    return [*names, *COLUMNS]


def _total(grades: Sequence[Grade]) -> str:
    # Rows share a seed, so their errors are added as if they all fell the same way.
    made = [grade.made for grade in grades if grade.made]
    return figure(_COST, math.fsum(call.gap for call in made), math.fsum(call.gap_error for call in made))


def _row(number: int, grade: Grade) -> list[str]:
    made = grade.made
    cost = "" if made is None or made is grade.best else figure(_COST, made.gap, made.gap_error)
    words = dotted(grade.question.hand), grade.question.auction, made.choice if made else "", grade.best.choice
    return [str(number), *map(terms, words), cost]


def show_review(grades: Mapping[int, Grade | str], rules: Rules, settings: Settings, console: Console) -> None:
    screen = Screen(console)
    good = {number: grade for number, grade in grades.items() if isinstance(grade, Grade)}
    mistakes = collections.defaultdict(list)
    for grade in good.values():
        if grade.mistake:
            mistakes[grade.mistake].append(grade)
    wrong = [grade for of_kind in mistakes.values() for grade in of_kind]
    count = say("Rows graded: {good} of {rows}. Mistakes: {wrong}.", good=len(good), rows=len(grades), wrong=len(wrong))
    cost = " " + say("Points lost by them: {cost}.", cost=_total(wrong)) if wrong else ""
    screen.lines([count + cost], "bold")
    screen.gap()
    if good:
        worst_first = sorted(good.items(), key=lambda entry: -entry[1].made.gap if entry[1].made else 1)
        rows = [_row(*entry) for entry in worst_first]
        screen.grid(
            [say("row"), say("hand"), say("after"), say("call"), say("best"), say("cost")], rows, text_columns=5
        )
        screen.gap()
    if mistakes:
        kinds = sorted(mistakes.items(), key=lambda kind: -sum(grade.made.gap for grade in kind[1] if grade.made))
        rows = [[translated(kind), str(len(some)), _total(some)] for kind, some in kinds]
        screen.grid([say("mistake"), say("times"), say("points lost")], rows)
        screen.gap()
    run = run_line(rules, settings.play, wording.effort(settings), seed=settings.seed)
    screen.lines([run, say(INTERVALS)], "dim")
    screen.show()
