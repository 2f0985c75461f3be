"""`manille rules`"""

import dataclasses

import click

from manille.cli import options
from manille.cli.output import print_result
from manille.display.screen import CommandResult
from manille.game.rules import DEFAULT_PRESET
from manille.storage.rules_file import read_rules, rules_sheet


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
    print_result(output_format, CommandResult(rules_sheet(chosen), dataclasses.asdict(chosen)))
