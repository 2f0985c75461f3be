"""`manille survey`, `manille strategy` and `manille chart`"""

import functools
from pathlib import Path
from typing import Any

import click

import manille
from manille.cli import options
from manille.cli.output import Files, exit_if_partial, print_result, warn, write_chart
from manille.surveys.api import UNFINISHED_STRATEGY
from manille.surveys.plan import CRIB_DEALS, DEFAULT_HANDS, STRATEGY_DEALS, STRATEGY_HANDS, SURVEY_PRECISION
from manille.text.language import say

_score = click.option("--score", metavar="US-THEM", help="Value the hands by the chance of winning the manche.")
_scheduler = click.option("--scheduler", metavar="ADDRESS", help="Work on a Dask cluster instead of local threads.")
_heat_maps = options.file_to_write("--plot", options.PICTURES, "Draw the heat maps")
_crib = options.file_to_write("--crib", options.PICTURES, "Write the crib sheet, to print")
_booklet = options.file_to_write("--report", options.PAGES, "Write a booklet with both, and how the auction goes")


def _files(
    surveys: manille.Survey, sheet: manille.CribSheet, plot: Path | None, crib: Path | None, report: Path | None
) -> Files:
    """The files that `chart` and `strategy` can write: the heat maps, the crib sheet and the booklet."""
    return [
        (plot, functools.partial(write_chart, surveys.plot_all)),
        (crib, sheet.save),
        (report, functools.partial(surveys.report, crib_sheet=sheet)),
    ]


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
@_score
@options.players
@options.many_analyses(SURVEY_PRECISION)
@_scheduler
def survey(output_format: str, **arguments: Any) -> None:
    """Value many hands at one decision.

    The rows go into Parquet files as they are done. After an interrupt, the same command goes on from there.
    After a finished auction, the decision is the opening lead.

    \b
      manille survey --hands 2000
      manille survey --after hearts
      manille survey --after "hearts pass pass"
      manille survey --after hearts --given "me lacks 10H"
      manille survey --player them=bold --score 85-60
    """
    result = manille.survey(**arguments)
    print_result(output_format, result.command_result())
    exit_if_partial(result.complete)


@click.command(cls=options.Command)
@click.argument("folders", nargs=-1, type=click.Path(path_type=Path), metavar="[FOLDER]...")
@_heat_maps
@_crib
@_booklet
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
    print_result(output_format, surveys.chart_result(crib_sheet), _files(surveys, crib_sheet, plot, crib, report))


@click.command(cls=options.Command)
@options.rules
@_score
@options.players
@options.play
@_heat_maps
@_crib
@_booklet
@click.option(
    "--hands", type=options.WHOLE_NUMBER, default=STRATEGY_HANDS, show_default=True, help="Hands to value in all."
)
@click.option(
    "--deals", type=options.WHOLE_NUMBER, default=STRATEGY_DEALS, show_default=True, help="Deals to play for each hand."
)
@click.option(
    "--out",
    "folder",
    type=click.Path(file_okay=False, path_type=Path),
    metavar="FOLDER",
    help="Where to keep the hands.  [default: under strategies]",
)
@options.run
@_scheduler
def strategy(plot: Path | None, crib: Path | None, report: Path | None, output_format: str, **arguments: Any) -> None:
    """Work out how to bid at your own table.

    Every decision of the auction is surveyed, and summed up as a crib sheet. After an interrupt, the same command
    goes on from there.

    \b
      manille strategy --report booklet.html --crib sheet.pdf
      manille strategy --rules tournoi --player them=novice,naive
      manille strategy --score 85-60
    """
    if not (found := manille.strategy(**arguments)).complete:
        warn(say(UNFINISHED_STRATEGY))
    exit_if_partial(found.complete)
    sheet = found.crib_sheet(threads=arguments["threads"])
    print_result(output_format, found.strategy_result(sheet), _files(found, sheet, plot, crib, report))
