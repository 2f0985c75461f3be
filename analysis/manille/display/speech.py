"""Answering in the language that a caller asked for."""

import functools
from collections.abc import Callable
from typing import ParamSpec, TypeVar

from manille.text.errors import ManilleError
from manille.text.language import ENGLISH, current_language, speaking
from manille.text.reading import check_language

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")


class Spoken:
    """A result that goes on speaking the language that it was asked in."""

    def __init__(self) -> None:
        self._lang = current_language()


def speaks(function: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """For a function that takes `lang=`, or a method of a `Spoken`."""

    @functools.wraps(function)
    def spoken(*arguments: Arguments.args, **options: Arguments.kwargs) -> Result:
        own = arguments[0]._lang if arguments and isinstance(arguments[0], Spoken) else ENGLISH
        lang = check_language(options.get("lang", own))
        try:
            with speaking(lang):
                return function(*arguments, **options)
        except ManilleError as error:
            error.lang = lang
            raise

    return spoken
