"""A review of calls: its columns, and its screen."""

import collections
import math
from collections.abc import Mapping, Sequence

from manille.deals.columns import Columns, shortened
from manille.display.screen import CommandResult, Grid, Lines, Screen
from manille.display.words import intervals_line, run_line, who_was_assumed
from manille.engine.stats.estimate import Appraisal
from manille.game.cards import dotted
from manille.game.rules import Rules
from manille.reviews.call_grades import GradedCallRow
from manille.reviews.grades import INTERRUPTED
from manille.reviews.wording import COST_AT_A_SCORE, cost_effort, player_name, points_text, scale_line
from manille.search.findings import MANCHE_COST_COLUMNS, cost_cells
from manille.search.settings import Settings
from manille.storage.formats import rules_record
from manille.storage.players_file import player_record
from manille.storage.sheets import RowLabel
from manille.text.language import marked, say, terms, translated

COLUMNS = ("best", "value", "error", "model_error", "cost", "cost_error", "cost_model_error", "mistake", "problem")


def grade_columns(columns: Columns) -> tuple[str, ...]:
    """The names of the columns that grading adds to this table."""
    return COLUMNS + MANCHE_COST_COLUMNS if columns.places.keys() & {"score", "manches"} else COLUMNS


def grade_cells(grade: GradedCallRow | str) -> dict[str, object]:
    """A row's cells in the added columns, without those that stay blank."""
    if isinstance(grade, str):
        return {"problem": say(INTERRUPTED) if grade == INTERRUPTED else grade}
    cells: dict[str, object] = {"best": grade.best, **grade.value._asdict()}
    if grade.made:
        cells |= cost_cells(grade.made.cost, grade.question.standing.score is not None) | {"mistake": grade.mistake}
    return cells


def with_own_columns(headings: Sequence[object], own: Sequence[str]) -> list[object]:
    """The user's headings and then our `own`. One of his whose name is taken gets a number, so that none is lost."""
    names: dict[object, None] = {}
    copies = collections.Counter[object]()
    for heading in headings:
        name = heading
        while name in own or name in names:
            copies[heading] += 1
            name = f"{heading}_{copies[heading]}"
        names[name] = None
    return [*names, *own]


def _cost(grade: GradedCallRow) -> Appraisal:
    return grade.made.cost.lost if grade.made else Appraisal(0, 0)


def _total(grades: Sequence[GradedCallRow]) -> Appraisal:
    # Rows share a seed and a judge, so their errors are added as if they all fell the same way.
    return Appraisal(*map(math.fsum, zip(*map(_cost, grades), strict=True)))


def _row(number: RowLabel, grade: GradedCallRow) -> list[str]:
    call = grade.made.choice if grade.made else ""
    cost = "" if call in ("", grade.best) else points_text(_cost(grade))
    return [str(number), *map(terms, (dotted(grade.question.hand), grade.question.auction, call, grade.best)), cost]


def _assumed_lines(grades: Mapping[RowLabel, GradedCallRow]) -> list[str]:
    """Who was assumed, and in which rows if that is not the same in all."""
    rows = collections.defaultdict(list)
    for label, grade in grades.items():
        by_title = {player_name(name): grade.assumed[name] for name in sorted(grade.assumed)}
        rows[" ".join(who_was_assumed(by_title))].append(str(label))
    message = marked("{count:|Row|Rows} {rows}: {assumed}")
    return [
        say(message, count=len(labels), rows=shortened(", ".join(labels)), assumed=line) if len(rows) > 1 else line
        for line, labels in rows.items()
        if line
    ]


def _screen(grades: Mapping[RowLabel, GradedCallRow | str], columns: Columns, settings: Settings) -> Screen:
    good = {number: grade for number, grade in grades.items() if isinstance(grade, GradedCallRow)}
    mistakes = collections.defaultdict(list)
    for grade in good.values():
        if grade.mistake:
            mistakes[grade.mistake].append(grade)
    wrong = [grade for of_kind in mistakes.values() for grade in of_kind]
    count = say("Rows graded: {good} of {rows}. Mistakes: {wrong}.", good=len(good), rows=len(grades), wrong=len(wrong))
    cost = " " + say("Points lost by them: {cost}.", cost=points_text(_total(wrong))) if wrong else ""
    worst_first = sorted(good.items(), key=lambda entry: -_cost(entry[1]).value if entry[1].made else 1)
    headings = [say("row"), say("hand"), say("after"), say("call"), say("best"), say("cost")]
    kinds = sorted(mistakes.items(), key=lambda kind: -sum(_cost(grade).value for grade in kind[1]))
    by_kind = [[translated(kind), str(len(some)), points_text(_total(some))] for kind, some in kinds]
    play = None if (assumed := _assumed_lines(good)) else settings.play
    all_rules = dict.fromkeys(grade.question.rules for grade in good.values())
    runs = [run_line(rules, play, cost_effort(settings), seed=settings.seed) for rules in all_rules]
    at_a_score = any(grade.question.standing.score for grade in good.values())
    intervals = intervals_line(any(_cost(grade).model_error for grade in good.values()))
    return [
        [Lines([count + cost], "bold")],
        [Lines(assumed)],
        [Grid(headings, [_row(*entry) for entry in worst_first], text_columns=5)] if good else [],
        [Grid([say("mistake"), say("times"), say("points lost")], by_kind)] if mistakes else [],
        [Lines([scale_line(), columns.used, *[say(COST_AT_A_SCORE)] * at_a_score, *runs, intervals], "small")],
    ]


def calls_result(
    grades: Mapping[RowLabel, GradedCallRow | str], columns: Columns, rules: Rules, settings: Settings
) -> CommandResult:
    """The graded table in each of the command's formats. `rules` are those of the rows that have none of their own."""
    sheet, own = columns.sheet, grade_columns(columns)
    # Cells beyond the headings get columns of their own, so that nothing is lost.
    width = max(map(len, sheet.rows.values()))
    names = [str(name) for name in with_own_columns(sheet.headings + ["extra"] * (width - len(sheet.headings)), own)]
    rows = []
    for number, cells in sheet.rows.items():
        padded = [*cells, *[""] * (width - len(cells))]
        rows.append(dict(zip(names, [*padded, *map(grade_cells(grades[number]).get, own)], strict=True)))
    record: dict[str, object] = {"rules": rules_record(rules), "play": settings.play, "seed": settings.seed}
    seated = {str(label): grade.assumed for label, grade in grades.items() if not isinstance(grade, str)}
    assumed = {label: {name: player_record(who[name]) for name in who} for label, who in seated.items() if who}
    record |= {"assumed": assumed} if assumed else {}
    record |= {"complete": INTERRUPTED not in grades.values(), "rows": rows}
    return CommandResult(_screen(grades, columns, settings), record, rows)
