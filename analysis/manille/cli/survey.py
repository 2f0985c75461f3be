"""`manille survey` and `manille chart`"""

import functools
from pathlib import Path
from typing import Any

import click

import manille
from manille.cli import options
from manille.cli.output import Files, exit_if_partial, print_result, warn, write_chart
from manille.surveys.plan import CRIB_DEALS, DEFAULT_HANDS, SURVEY_PRECISION
from manille.text.language import say


@click.command(cls=options.Command)
@options.decision
@click.option(
    "--given", multiple=True, metavar="FACT", help="The kind of hand, such as 'me spades=5' or 'me points<=10'."
)
@click.option("--hands", type=options.WHOLE_NUMBER, help=f"Random hands to value.  [default: {DEFAULT_HANDS}]")
@click.option("--all", "every_hand", is_flag=True, help="Each of the dealer's hands, up to the names of its suits.")
@click.option(
    "--out",
    "folder",
    type=click.Path(file_okay=False, path_type=Path),
    metavar="FOLDER",
    help="Where to keep the survey.  [default: surveys/RULES/CALLS]",
)
@options.players
@options.many_analyses(SURVEY_PRECISION)
@click.option("--scheduler", metavar="ADDRESS", help="Work on a Dask cluster instead of local threads.")
def survey(output_format: str, **arguments: Any) -> None:
    """Value many hands at one decision.

    The rows go into Parquet files as they are done. After an interrupt, the same command goes on from there.
    After a finished auction, the decision is the opening lead.

    \b
      manille survey --hands 2000
      manille survey --after hearts
      manille survey --after "hearts pass pass"
      manille survey --after hearts --given "me lacks 10H"
      manille survey --player them=bold
    """
    result = manille.survey(**arguments)
    print_result(output_format, result.command_result())
    exit_if_partial(result.complete)


@click.command(cls=options.Command)
@click.argument("folders", nargs=-1, type=click.Path(path_type=Path), metavar="[FOLDER]...")
@options.file_to_write("--plot", options.PICTURES, "Draw the heat maps")
@options.file_to_write("--crib", options.PICTURES, "Write the crib sheet, to print")
@options.file_to_write("--report", options.PAGES, "Write a page with both")
@click.option(
    "--deals", type=options.WHOLE_NUMBER, default=CRIB_DEALS, show_default=True, help="Deals to try the crib sheet on."
)
@options.run
def chart(
    folders: tuple[Path, ...],
    plot: Path | None,
    crib: Path | None,
    report: Path | None,
    lang: str,
    output_format: str,
    **effort: Any,
) -> None:
    """Sum surveys up as heat maps and a crib sheet.

    Each FOLDER is a survey or holds several. Without one, the folder surveys is read.
    """
    surveys = manille.load_survey(*folders, lang=lang)
    crib_sheet = surveys.crib_sheet(**effort)
    if not surveys.complete:
        warn(say("A survey is unfinished. The hands that it has so far are used."))
    files: Files = [
        (plot, functools.partial(write_chart, surveys.plot_all)),
        (crib, crib_sheet.save),
        (report, functools.partial(surveys.report, crib_sheet=crib_sheet)),
    ]
    print_result(output_format, surveys.chart_result(crib_sheet), files)
