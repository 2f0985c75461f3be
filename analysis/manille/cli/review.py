"""`manille review`"""

from pathlib import Path
from typing import Any

import click

from manille.advice.settings import settings_for_each
from manille.cli import options
from manille.cli.output import BAD_INPUT, exit_if_partial, print_result, warn
from manille.deals.columns import names_in
from manille.reviews.call_sheet import NO_HAND_COLUMN, call_columns
from manille.reviews.calls import REVIEW_PRECISION, grade_table
from manille.storage.rules_file import read_rules
from manille.storage.sheets import read_sheet
from manille.text.errors import NotationError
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
    sheet = read_sheet(file, lambda cells: "hand" in names_in(cells), NotationError(NO_HAND_COLUMN))
    columns, chosen = call_columns(sheet, lang), read_rules(rules)
    settings = settings_for_each(**effort, usual_precision=REVIEW_PRECISION)
    grades = grade_table(columns, chosen, lang, settings)
    from manille.reviews.call_grades import INTERRUPTED
    from manille.reviews.call_screen import calls_output

    problems = {number: grade for number, grade in grades.items() if isinstance(grade, str) and grade != INTERRUPTED}
    for number, problem in problems.items():
        warn(say("Row {number}: {problem}", number=number, problem=problem))
    print_result(output_format, *calls_output(grades, columns, chosen, settings))
    exit_if_partial(INTERRUPTED not in grades.values())
    if problems:
        raise click.exceptions.Exit(BAD_INPUT)
