"""The themes' names. docs/ideas.md explains each."""

from manille.text.errors import SettingError
from manille.text.language import marked
from manille.text.reading import folded

# For a choice that really is worse, but that no theme explains.
OTHER = "other"
NO_TRUMP_THEME_TITLES = {
    "run-suit": marked("Run the long suit"),
    "keep-entry": marked("Keep an entry"),
    "keep-stopper": marked("Keep a stopper"),
    "discard": marked("What to throw"),
    "unblock": marked("Unblock"),
}
DOUBLED_THEME_TITLES = {
    "through-coincher": marked("Lead through the coincher"),
    "into-coincher": marked("Don't lead into the coincher"),
    "to-coincher": marked("Lead to partner's coinche"),
}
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
    **NO_TRUMP_THEME_TITLES,
    **DOUBLED_THEME_TITLES,
}
TITLES = CARD_THEME_TITLES | {
    "short-trumps": marked("Too few trumps, or too weak"),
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
