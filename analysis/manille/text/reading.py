"""Text as users type it."""

import functools
import re
import unicodedata
from collections.abc import Callable, Iterable, Mapping
from typing import Any, TypeVar

from manille.text.errors import ManilleError, NotationError, SettingError
from manille.text.language import marked
from manille.text.notices import without_notices

Value = TypeVar("Value")

MAX_TEXT = 1000
LANGUAGES = {"en": "English", "fr": "French", "nl": "Dutch"}
OWN_NAMES = {"en": "English", "fr": "Français", "nl": "Nederlands"}
IN_ANOTHER_LANGUAGE = marked("{cause} It reads in {language}: use --lang {other} (in Python, lang='{other}').")
# Unicode writes ≠ as = with this mark, which is no accent: without it a fact would say the opposite.
_NOT = "\N{COMBINING LONG SOLIDUS OVERLAY}"


def any_of(words: Iterable[str]) -> str:
    """A pattern for any of the words, trying the longest first."""
    return "|".join(sorted(map(re.escape, words), key=len, reverse=True))


def check_language(lang: object) -> str:
    if not isinstance(lang, str) or lang.lower() not in LANGUAGES:
        raise SettingError("The language is one of {takes}, not {lang!r}.", takes=", ".join(LANGUAGES), lang=lang)
    return lang.lower()


@functools.lru_cache(maxsize=1024)
def folded(text: str) -> str:
    """The text in lower case, without accents, emoji selectors or invisible marks."""
    if len(text) > MAX_TEXT:
        raise NotationError("That text has {count} characters; the limit is {limit}.", count=len(text), limit=MAX_TEXT)
    letters = unicodedata.normalize("NFKD", text).lower().replace("œ", "oe")
    kept = (letter for letter in letters if letter == _NOT or unicodedata.category(letter) not in ("Mn", "Cf"))
    return unicodedata.normalize("NFC", "".join(kept)).strip()


def as_text(words: object) -> str:
    """A string as it is, and a sequence of cards or words joined by spaces."""
    if isinstance(words, str):
        return str(words)
    if not isinstance(words, Iterable) or isinstance(words, bytes | Mapping):
        raise NotationError("Expected text or a sequence, not {words!r}.", words=words)
    return " ".join(str(word) for word, _ in zip(words, range(MAX_TEXT), strict=False))


def reads(read: Callable[[Any], object], written: object) -> bool:
    """Whether `read` makes something of what is written, instead of refusing it. Its notices are dropped."""
    try:
        with without_notices():
            return bool(read(written))
    except ManilleError:
        return False


def in_language(read: Callable[[str, str], Value], text: str, lang: str) -> Value:
    """What `read` makes of the folded text in `lang`. If it reads only in another language, the refusal says which."""
    lang, plain = check_language(lang), folded(text)
    try:
        return read(plain, lang)
    except NotationError as error:
        for other, language in LANGUAGES.items():
            try:
                read(plain, other)
            except ManilleError:
                continue
            raise NotationError(IN_ANOTHER_LANGUAGE, cause=error, language=language, other=other) from None
        raise
