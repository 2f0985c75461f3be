"""Plain spellings, for terminals that lack the symbols."""

from manille.game.cards import SUITS, SYMBOLS

# Suit names, unlike suit letters, read back in every language.
_PLAIN = {"±": "+/-", "·": "|", "×": "x", "–": "-", "é": "e"} | dict(zip(SYMBOLS, SUITS, strict=True))


def spelt_for(encoding: str, text: str) -> str:
    for symbol, plain in _PLAIN.items():
        if not symbol.encode(encoding, "ignore"):
            text = text.replace(f"{symbol} {plain}", plain).replace(symbol, plain)
    return text
