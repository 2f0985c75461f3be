"""The `manille` command."""

import io
import sys
from typing import Any

import click

import manille
from manille.cli.advice import bid, play, show
from manille.cli.arena import arena
from manille.cli.output import BAD_INPUT, INTERRUPTED
from manille.cli.review import review
from manille.cli.rules import rules
from manille.cli.solve import solve
from manille.report.spelling import spelt_for


class _BadInput(click.ClickException):
    exit_code = BAD_INPUT


class _Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except manille.ManilleError as error:
            raise _BadInput(spelt_for(sys.stderr.encoding, str(error))) from None
        except KeyboardInterrupt:
            click.echo("Interrupted before there was a result.", err=True)
            ctx.exit(INTERRUPTED)


@click.group(
    cls=_Commands,
    commands=[bid, play, solve, arena, review, show, rules],
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(manille.__version__, prog_name="manille")
def commands() -> None:
    """What each choice is worth in manille, from millions of simulated deals."""


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")
    commands(prog_name="manille")
