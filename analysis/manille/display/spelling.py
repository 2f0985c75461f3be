"""Plain spellings, for terminals that lack the symbols."""

import codecs
import unicodedata

from manille.game.cards import SUITS, SYMBOLS
from manille.text.language import terms

# The name of an error handler for text streams.
PLAINLY = "manille.plainly"
_PLAIN = {"±": "+/-", "·": "|", "×": "x", "–": "-", "œ": "oe", "«": '"', "»": '"'}


def _suit_name(symbol: str) -> str:
    """The name of a symbol's suit. A name can be typed back in any language, which a suit's letter cannot."""
    return terms(SUITS[SYMBOLS.index(symbol)])


def _plainly(error: UnicodeError) -> tuple[str, int]:
    """A codec's error handler, which spells a character that the stream lacks in ASCII."""
    assert isinstance(error, UnicodeEncodeError)
    symbol = error.object[error.start]
    words = _suit_name(symbol) if symbol in SYMBOLS else symbol
    plain = "".join(_PLAIN.get(letter) or unicodedata.normalize("NFKD", letter)[0] for letter in words)
    return plain.encode("ascii", "replace").decode(), error.start + 1


codecs.register_error(PLAINLY, _plainly)


def spelt_for(encoding: str, text: str) -> str:
    """The text as a stream with this encoding would write it. Tables need that to line their columns up."""
    for symbol in SYMBOLS:
        if not symbol.encode(encoding, "ignore"):
            text = text.replace(f"{symbol} {_suit_name(symbol)}", symbol)
    return text.encode(encoding, PLAINLY).decode(encoding)
