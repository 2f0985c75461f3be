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
    """The language that the arguments ask for. It is found before they are parsed, to tell of a mistake in them."""
    words = [word for argument in arguments for word in argument.lower().split("=", 1)]
    asked = [usual_language(), *(value for flag, value in itertools.pairwise(words) if flag == "--lang")][-1]
    return asked if asked in LANGUAGES else ENGLISH


def usual_language() -> str:
    """The language that MANILLE_LANG sets, or English. The locale has no say, since suit letters clash."""
    return os.environ.get("MANILLE_LANG", "").strip().lower() or ENGLISH


def translate_click(lang: str) -> None:
    """Puts click's own messages into the language, through the process's gettext settings."""
    gettext.bindtextdomain(DOMAIN, CATALOGUES)
    gettext.textdomain(DOMAIN)
    os.environ["LANGUAGE"] = lang


def with_translated_help(command: click.Command) -> click.Command:
    """A copy of the command with its help, and that of its options, in the language being spoken."""
    command = copy.copy(command)
    command.help, command.epilog = (translated(inspect.cleandoc(text or "")) for text in (command.help, command.epilog))
    command.params = list(map(copy.copy, command.params))
    for option in command.params:
        if isinstance(option, click.Option):
            option.help = translated(option.help or "")
    return command
