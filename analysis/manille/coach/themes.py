"""The themes' names. docs/ideas.md explains each."""

from manille.text.errors import SettingError
from manille.text.language import marked
from manille.text.reading import folded

# For a choice that really is worse, but that no theme explains.
OTHER = "other"
CARD_THEME_TITLES = {
    "draw-trumps": marked("Draw trumps"),
    "keep-trumps": marked("Keep your trumps"),
    "cash": marked("Cash a winner"),
    "keep-master": marked("Keep a master"),
    "load": marked("Load partner's trick"),
    "play-low": marked("Don't give points away"),
    "take-trick": marked("Take the trick"),
    "guard": marked("Guard a high card"),
    "make-void": marked("Make a void"),
    "avoid-ruff": marked("Don't lead into a ruff"),
    "force-ruff": marked("Force a ruff"),
    "lead-to-partner": marked("Lead to partner"),
    "set-up": marked("Set up a winner"),
    "leave-suit": marked("Let them open the suit"),
}
TITLES = CARD_THEME_TITLES | {
    "short-trumps": marked("Too few trumps"),
    "long-trumps": marked("Name your long suit"),
    "no-trump": marked("No-trump"),
    "light-double": marked("Too light a coinche"),
    "missed-double": marked("A missed coinche"),
    "score": marked("The score of the manche"),
    OTHER: marked("Other mistakes"),
}
THEMES = tuple(theme for theme in TITLES if theme != OTHER)


def check_theme(theme: object) -> str:
    if (name := folded(str(theme)).replace(" ", "-").replace("_", "-")) not in THEMES:
        raise SettingError("'{name:.40}' is not a theme. The themes are {themes}.", name=name, themes=", ".join(THEMES))
    return name
