"""The language that the product speaks, through gettext.

Messages are `str.format` templates, written in English where they are used. A translation may add `!t` to a
field, which puts the players' words in it (seats, calls, cards) into its language too. A count picks a word's
singular or plural, by the language's own rule, as in `{count} {count:|card|cards}`.
"""

import contextlib
import contextvars
import functools
import gettext
import numbers
import re
import string
from collections.abc import Mapping
from pathlib import Path
from types import MappingProxyType
from typing import Any

from manille.text.context import set_for_block

DOMAIN, CATALOGUES = "manille", Path(__file__).parent / "locale"
ENGLISH = "en"

_current = contextvars.ContextVar("language", default=ENGLISH)
_rewordings = contextvars.ContextVar[Mapping[str, str]]("rewordings", default=MappingProxyType({}))
# A word, or a rank's letter. K, Q and J are ranks only where no lower-case letter touches them.
_TERM = re.compile(r"(?<![a-z])[KQJ](?![a-z])|[A-Za-z][a-z]+(?:-trump)?")
_NUMBERS = int, float, tuple, numbers.Number
# A user's control characters are shown, and not obeyed by his terminal.
_CONTROLS_SHOWN = {code: repr(chr(code))[1:-1] for code in range(ord(" ")) if chr(code) not in "\t\n"}


def current_language() -> str:
    return _current.get()


def speaking(lang: str) -> contextlib.AbstractContextManager[None]:
    """Within the block, messages are in this language; or in English, if it has no catalogue."""
    return set_for_block(_current, lang)


@functools.cache
def _catalogue(lang: str) -> gettext.NullTranslations:
    return gettext.translation(DOMAIN, CATALOGUES, [lang], fallback=True)


def marked(message: str) -> str:
    """Marks a message for the catalogue without translating it yet, like gettext's `N_`."""
    return message


def reworded(messages: Mapping[str, str]) -> contextlib.AbstractContextManager[None]:
    """Within the block, each of these messages is replaced by another with the same details, or fewer."""
    return set_for_block(_rewordings, messages)


def translated(message: str) -> str:
    """A message in the language being spoken, with its fields not yet filled in."""
    message = _rewordings.get().get(message, message)
    return _catalogue(_current.get()).gettext(message) if message else message


def terms(words: object) -> str:
    """Seats, calls and cards in the player's words: `hearts pass` is `cœur passe`, and `K♠` is `R♠`."""
    return _in_terms(str(words), _current.get())


@functools.lru_cache(maxsize=256)
def _in_terms(words: str, lang: str) -> str:
    def term(match: re.Match[str]) -> str:
        word = _catalogue(lang).pgettext("term", match[0].lower())
        return word.capitalize() if match[0][0].isupper() else word

    return _TERM.sub(term, words)


@functools.cache
def number_signs(lang: str) -> dict[int, str]:
    """A table for `str.translate`, from the English point, comma and percent sign to the language's own."""
    return str.maketrans({sign: _catalogue(lang).pgettext("number", sign) for sign in ".,%"})


class _MessageFormatter(string.Formatter):
    """`str.format` with the `!t` and plural fields described above, and the language's own signs in numbers."""

    def convert_field(self, value: Any, conversion: str | None) -> Any:
        return terms(value) if conversion == "t" else super().convert_field(value, conversion)

    def format_field(self, value: Any, format_spec: str) -> str:
        if format_spec.startswith("|"):
            plural = getattr(_catalogue(_current.get()), "plural", lambda count: count != 1)
            return str(format_spec.split("|")[1 + plural(value)])
        is_number = not isinstance(value, str) and isinstance(value, _NUMBERS)
        return format(value, format_spec).translate(number_signs(_current.get()) if is_number else _CONTROLS_SHOWN)


def figure(template: str, *values: object, **details: object) -> str:
    """Fills in a template without translating it. Its numbers get the language's decimal and thousands signs."""
    return _MessageFormatter().format(template, *values, **details)


def say(message: str, /, **details: object) -> str:
    """Translates a message into the language being spoken, and fills in its details."""
    return figure(translated(message), **details)


def in_words(parts: list[str]) -> str:
    """Joins the parts as a sentence lists them: `a, b and c`."""
    return say("{first} and {last}", first=", ".join(parts[:-1]), last=parts[-1]) if parts[1:] else parts[0]


def any_in_words(parts: list[str]) -> str:
    """Joins the parts as a sentence offers them: `a, b or c`."""
    return say("{first} or {last}", first=", ".join(parts[:-1]), last=parts[-1]) if parts[1:] else parts[0]


def capitalised(text: str) -> str:
    """The text as it starts a sentence. Dutch writes `één` as `Eén` there."""
    return re.sub("^Één", "Eén", text[:1].upper() + text[1:])
