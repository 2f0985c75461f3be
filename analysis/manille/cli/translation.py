"""The language of one run of the command, help and click's own messages included."""

import copy
import gettext
import inspect
import itertools
import os
from collections.abc import Sequence

import click

from manille.text.language import CATALOGUES, DOMAIN, ENGLISH, translated
from manille.text.reading import LANGUAGES


def language_of(arguments: Sequence[str]) -> str:
    """Found before the arguments are parsed, so that a mistake in them is already told in it."""
    words = [word for argument in arguments for word in argument.lower().split("=", 1)]
    asked = [usual_language(), *(value for flag, value in itertools.pairwise(words) if flag == "--lang")][-1]
    return asked if asked in LANGUAGES else ENGLISH


def usual_language() -> str:
    """Not the system's locale, since suit letters clash between languages."""
    return os.environ.get("MANILLE_LANG", "").strip().lower() or ENGLISH


def translate_click(lang: str) -> None:
    """click speaks through the process's own gettext settings."""
    gettext.bindtextdomain(DOMAIN, CATALOGUES)
    gettext.textdomain(DOMAIN)
    os.environ["LANGUAGE"] = lang


def with_translated_help(command: click.Command) -> click.Command:
    command = copy.copy(command)
    command.help, command.epilog = (translated(inspect.cleandoc(text or "")) for text in (command.help, command.epilog))
    command.params = list(map(copy.copy, command.params))
    for option in command.params:
        if isinstance(option, click.Option):
            option.help = translated(option.help or "")
    return command
