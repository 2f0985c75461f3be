"""Text as users type it."""

import functools
import re
import unicodedata
from collections.abc import Iterable, Mapping

from manille.text.errors import NotationError, SettingError

MAX_TEXT = 1000
LANGUAGES = {"en": "English", "fr": "French", "nl": "Dutch"}
OWN_NAMES = {"en": "English", "fr": "Français", "nl": "Nederlands"}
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
    """Lower case, without accents, emoji selectors or invisible marks."""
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
