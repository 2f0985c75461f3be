"""The `manille` command."""

import dataclasses
import io
import sys
from typing import Any

import click

import manille
from manille.cli import options
from manille.cli.output import INTERRUPTED, print_analysis, write
from manille.game.rules import DEFAULT_PRESET, read_rules
from manille.game.settings import DEFAULT_PLAY, PLAY_MODELS
from manille.report.rules_sheet import rules_sheet


class _BadInput(click.ClickException):
    exit_code = 2


class _Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except manille.ManilleError as error:
            from manille.report.terminal import spelt_for

            raise _BadInput(spelt_for(sys.stderr.encoding, str(error))) from None
        except KeyboardInterrupt:
            click.echo("Interrupted before there was a result.", err=True)
            ctx.exit(INTERRUPTED)


@click.group("manille", cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(manille.__version__, prog_name="manille")
def commands() -> None:
    """What each choice is worth in manille, from millions of simulated deals."""


@commands.command(cls=options.HandCommand)
@click.argument("hand", nargs=-1, required=True, metavar="HAND")
@click.option(
    "--after", default="", metavar="CALLS", help="The calls so far, such as 'pass hearts'. They tell whose hand it is."
)
@options.given
@options.rules
@click.option(
    "--play",
    default=DEFAULT_PLAY,
    show_default=True,
    metavar="MODEL",
    help=f"How the table plays: {', '.join(PLAY_MODELS)}.",
)
@click.option("--deals", type=options.WHOLE_NUMBER, help="Deals to play.  [default: 1000000]")
@options.precision
@options.seed
@options.threads
@options.lang
@options.output_format
def bid(output_format: str, **arguments: Any) -> None:
    """Value each call that you could make with HAND.

    HAND is spades.hearts.diamonds.clubs, or eight cards in any order.

    \b
      manille bid 10AK7.108.Q.9
      manille bid 10A.10K8.7.Q9 --after hearts
      manille bid "10S AS KS 7S 10H 8H QD 9C" --after "spades coinche"
    """
    print_analysis(manille.analyse(**arguments), output_format)


@commands.command()
@click.argument("source", default=DEFAULT_PRESET, metavar="[PRESET|FILE]")
@options.output_format
def rules(source: str, output_format: str) -> None:
    """Show the rules of a preset (coinchee, tournoi, manillen) or of a file.

    The table is itself a rules file: save it, edit it, and give it to --rules.
    """
    chosen = read_rules(source)
    if output_format == "table":
        write(rules_sheet(chosen) + "\n")
    else:
        from manille.report.records import as_csv, as_json

        switches = dataclasses.asdict(chosen)
        write(as_json(switches) if output_format == "json" else as_csv([switches]))


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")
    commands(prog_name="manille")
