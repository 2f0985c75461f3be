"""The styles of bidding: the built-in ones by name, and functions that users write."""

from collections.abc import Callable, Mapping

from manille.game.standing import Pair
from manille.text.errors import SettingError
from manille.text.reading import folded
from manille.text.vocabulary import STYLE_WORDS

# f(hand, after, score): a dotted hand, the calls so far, and (us, them) or None.
BiddingFunction = Callable[[str, str, Pair | None], Mapping[str, float]]
Style = str | BiddingFunction

OPTIMAL = "optimal"
STYLES = (OPTIMAL, "points", "timid", "bold", "naive")


def check_style(style: object) -> Style:
    if callable(style):
        return style
    name = folded(str(style))
    if name not in STYLE_WORDS:
        raise SettingError("'{name:.40}' is not a style. The styles are {styles}.", name=name, styles=", ".join(STYLES))
    return STYLE_WORDS[name]


def style_name(style: Style) -> str:
    """The name of a built-in style, or of a user's function."""
    return style if isinstance(style, str) else getattr(style, "__name__", type(style).__name__)
