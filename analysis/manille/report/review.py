"""A review of calls: its columns, and its screen."""

import collections
import math
from collections.abc import Mapping, Sequence

from rich.console import Console

from manille.game.cards import dotted
from manille.game.rules import Rules, rules_name
from manille.game.settings import Settings
from manille.report import wording
from manille.report.terminal import Screen
from manille.study.review import Grade

COLUMNS = ("best", "value", "error", "cost", "cost_error", "mistake", "problem")


def grade_cells(grade: Grade | str) -> list[object]:
    """In the order of `COLUMNS`, with None where there is nothing to say."""
    if isinstance(grade, str):
        return [*[None] * (len(COLUMNS) - 1), grade]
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
    return f"{math.fsum(call.gap for call in made):.1f} ± {math.fsum(call.gap_error for call in made):.1f}"


def _row(number: int, grade: Grade) -> list[str]:
    made = grade.made
    cost = "" if made is None or made is grade.best else f"{made.gap:.1f} ± {made.gap_error:.1f}"
    said = str(grade.question.auction)
    return [str(number), dotted(grade.question.hand), said, made.choice if made else "", grade.best.choice, cost]


def show_review(grades: Mapping[int, Grade | str], rules: Rules, settings: Settings, console: Console) -> None:
    screen = Screen(console)
    good = {number: grade for number, grade in grades.items() if isinstance(grade, Grade)}
    mistakes = collections.defaultdict(list)
    for grade in good.values():
        if grade.mistake:
            mistakes[grade.mistake].append(grade)
    wrong = [grade for of_kind in mistakes.values() for grade in of_kind]
    cost = f" Points lost by them: {_total(wrong)}." if wrong else ""
    screen.lines([f"Rows graded: {len(good)} of {len(grades)}. Mistakes: {len(wrong)}.{cost}"], "bold")
    screen.gap()
    if good:
        worst_first = sorted(good.items(), key=lambda entry: -entry[1].made.gap if entry[1].made else 1)
        rows = [_row(*entry) for entry in worst_first]
        screen.grid(["row", "hand", "after", "call", "best", "cost"], rows, text_columns=5)
        screen.gap()
    if mistakes:
        kinds = sorted(mistakes.items(), key=lambda kind: -sum(grade.made.gap for grade in kind[1] if grade.made))
        screen.grid(["mistake", "times", "points lost"], [[kind, str(len(some)), _total(some)] for kind, some in kinds])
        screen.gap()
    effort = f"each value within ±{settings.precision:g}" if settings.precision else f"{settings.deals:,} deals a row"
    run = f"Rules {rules_name(rules)} · play {wording.model_name(settings.play)} · {effort} · seed {settings.seed}"
    screen.lines([run, wording.INTERVALS], "dim")
    screen.show()
