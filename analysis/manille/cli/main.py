"""The `manille` command."""

import dataclasses
import gc
import io
import os
import sys
from collections.abc import Sequence
from typing import Any, cast

import click

import manille
from manille.cli import options
from manille.cli.advice import bid, play, show, solve
from manille.cli.arena import arena, deal
from manille.cli.command import refuse_two_values, words_typed
from manille.cli.exploring import compare, holdings
from manille.cli.interrupts import handle_interrupts
from manille.cli.output import BAD_INPUT, INTERRUPTED, print_result, warn
from manille.cli.problems import problems
from manille.cli.review import learn, review
from manille.cli.serve import serve
from manille.cli.survey import chart, strategy, survey
from manille.cli.translation import language_of, translate_click, with_translated_help
from manille.display.progress import shown
from manille.display.screen import CommandResult
from manille.display.spelling import PLAINLY, spelt_for
from manille.game.rules import DEFAULT_PRESET
from manille.storage.rules_file import read_rules, rules_toml
from manille.text.language import say, speaking

# Importing numba makes a great many objects and little garbage. Python's usual threshold is 700.
_OBJECTS_A_COLLECTION = 50_000


class _BadInput(click.ClickException):
    """A refusal of the user's input, which click prints as an error, with its own exit code."""

    exit_code = BAD_INPUT


class _Commands(click.Group):
    """The `manille` command group: it speaks the user's language, and turns errors and Ctrl-C into exit codes."""

    def main(self, args: Sequence[str] | None = None, *others: Any, **settings: Any) -> Any:
        with speaking(language_of(sys.argv[1:] if args is None else args)), shown():
            return super().main(args, *others, **settings)

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        refuse_two_values(ctx, words_typed(self, ctx, args))
        return super().parse_args(ctx, args)

    def format_help(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        click.Group.format_help(cast(click.Group, with_translated_help(self)), ctx, formatter)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        command = super().get_command(ctx, cmd_name)
        return command and with_translated_help(command)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except manille.ManilleError as error:
            raise _BadInput(spelt_for(sys.stderr.encoding, str(error))) from None
        except KeyboardInterrupt:
            warn(say("Interrupted before there was a result."))
            ctx.exit(INTERRUPTED)


@click.command(cls=options.Command)
@click.argument("source", default=DEFAULT_PRESET, metavar="[PRESET|FILE]")
@options.screen_lang
@options.output_format
def rules(source: str, output_format: str) -> None:
    """Show the rules of a preset or of a file.

    The presets are coinchee, tournoi and manillen. What is shown is itself a rules file: save it, edit it,
    and give it to --rules.
    """
    chosen = read_rules(source)
    print_result(output_format, CommandResult(rules_toml(chosen), dataclasses.asdict(chosen)))


@click.group(
    cls=_Commands,
    commands=[
        serve,
        bid,
        play,
        compare,
        holdings,
        solve,
        arena,
        deal,
        review,
        learn,
        problems,
        strategy,
        survey,
        chart,
        show,
        rules,
    ],
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(manille.__version__, prog_name="manille")
@options.screen_lang
def commands() -> None:
    """What each choice is worth in manille, from millions of simulated deals."""


def main() -> None:
    gc.set_threshold(_OBJECTS_A_COLLECTION)
    # Charts only go into files, and matplotlib can't even be imported with a backend that it doesn't know.
    os.environ.pop("MPLBACKEND", None)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors=PLAINLY)
    translate_click(lang := language_of(sys.argv[1:]))
    handle_interrupts(lang)
    try:
        commands(prog_name="manille")
    finally:
        # Spares the last garbage collection, which takes a good part of a second once numba is loaded.
        gc.freeze()
