"""Screens and pages, read as a person reads them: words and figures, whatever their layout."""

import math
import re

from bs4 import BeautifulSoup

CARD = r"(?:10|[AKQJ987])[♠♥♦♣]"
_INLINE = re.compile(r"</?(?:span|mark|b|a|small)\b[^>]*>")


def one_line(text):
    return " ".join(str(text).split())


def parsed(html):
    return BeautifulSoup(html, "html.parser")


def words_in(html):
    return one_line(parsed(_INLINE.sub("", str(html))).get_text(" "))


def rows_in(html):
    """The cells of each row of every table."""
    return [[words_in(cell) for cell in row.select("th, td")] for row in parsed(str(html)).select("tr")]


def figures_in(text):
    return [float(figure.replace(",", "")) for figure in re.findall(r"[-+]?\d[\d,]*(?:\.\d+)?", text)]


def as_shown(value, *errors, most=1, sign=""):
    """A figure with one ± for its errors, in the fewest decimals that show the ±'s first digit, and `most` at most."""
    error = math.hypot(*errors)
    decimals = next((count for count in range(most) if error * 10**count >= 0.95), most)
    return f"{value:{sign}z.{decimals}f} ± {error and max(error, 10**-decimals):.{decimals}f}"


def in_order(parts, text):
    """Whether each part is in the text, after the one before it."""
    return re.search(".*?".join(map(re.escape, parts)), text, re.DOTALL) is not None
