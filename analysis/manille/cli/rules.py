"""`manille rules`"""

import dataclasses

import click

from manille.cli import options
from manille.cli.output import print_result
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
    sheet = rules_sheet(chosen)
    print_result(output_format, lambda console: console.out(sheet, highlight=False), dataclasses.asdict(chosen))
