"""`manille review`"""

import functools
from pathlib import Path
from typing import Any

import click

from manille.advice.settings import settings_for_each
from manille.cli import options
from manille.cli.output import BAD_INPUT, exit_if_partial, print_result, warn
from manille.reviews.call_sheet import read_call_sheet
from manille.reviews.calls import REVIEW_PRECISION, grade_table
from manille.storage.rules_file import read_rules
from manille.text.language import say


@click.command(cls=options.Command)
@click.argument("file", type=click.Path(path_type=Path))
@options.rules
@options.play
@options.effort_for_each(REVIEW_PRECISION)
@options.seed
@options.threads
@options.lang
@options.output_format
def review(file: Path, rules: str, lang: str, output_format: str, **effort: Any) -> None:
    """Grade a table of calls by the points that they lost.

    FILE is CSV with the columns hand, after (the calls before, optional) and call (optional).
    """
    sheet, chosen = read_call_sheet(file), read_rules(rules)
    settings = settings_for_each(**effort, usual_precision=REVIEW_PRECISION)
    grades = dict(
        zip(sheet.rows, grade_table(sheet.headings, [*sheet.rows.values()], chosen, lang, settings), strict=True)
    )
    from manille.reviews.call_grades import INTERRUPTED
    from manille.reviews.call_screen import grade_cells, show_review, with_grade_columns
    from manille.storage.formats import rules_record

    problems = {number: grade for number, grade in grades.items() if isinstance(grade, str) and grade != INTERRUPTED}
    for number, problem in problems.items():
        warn(say("Row {number}: {problem}", number=number, problem=problem))
    # Cells beyond the headings get columns of their own, so that nothing is lost.
    width = max(map(len, sheet.rows.values()))
    names = [str(name) for name in with_grade_columns(sheet.headings + ["extra"] * (width - len(sheet.headings)))]
    rows = [
        dict(zip(names, [*cells, *[""] * (width - len(cells)), *grade_cells(grades[number])], strict=True))
        for number, cells in sheet.rows.items()
    ]
    record: dict[str, object] = {"rules": rules_record(chosen), "play": settings.play, "seed": settings.seed}
    record |= {"complete": INTERRUPTED not in grades.values(), "rows": rows}
    print_result(output_format, functools.partial(show_review, grades, chosen, settings), record, rows)
    exit_if_partial(INTERRUPTED not in grades.values())
    if problems:
        raise click.exceptions.Exit(BAD_INPUT)
