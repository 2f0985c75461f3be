"""The kinds of problem, and the themes that each can have."""

from manille.coach.themes import CARD_THEME_TITLES, DOUBLED_THEME_TITLES, NO_TRUMP_THEME_TITLES, check_theme
from manille.game.auction import Auction
from manille.game.cards import NO_TRUMP
from manille.game.question import Question
from manille.game.rules import Rules, as_toml
from manille.text.errors import SettingError
from manille.text.language import marked
from manille.text.reading import folded

KINDS = {
    "naming": marked("Naming"),
    "doubling": marked("Doubling"),
    "lead": marked("The lead"),
    "cards": marked("Later cards"),
}
# Nothing has been played before the opening lead, so only these ideas show in it often enough to search for.
_AT_THE_LEAD = {"draw-trumps", "keep-master"}
_KINDS_OF_CALL_THEMES = {
    "short-trumps": ("naming",),
    "long-trumps": ("naming",),
    "no-trump": ("naming",),
    "light-double": ("doubling",),
    "missed-double": ("doubling",),
    "score": ("naming", "doubling"),
}
# By theme or kind: the switch of the rules, and its value, under which there is no such problem.
_RULED_OUT_BY: dict[str | None, tuple[str, object]] = {
    **dict.fromkeys(("no-trump", *NO_TRUMP_THEME_TITLES), ("no_trump", "off")),
    "short-trumps": ("may_pass", False),
    **dict.fromkeys(("doubling", *DOUBLED_THEME_TITLES), ("max_multiplier", 1)),
}


def kind_of(question: Question) -> str:
    """Which of the `KINDS` of problem this position would be."""
    if question.history:
        return "cards" if question.history.played else "lead"
    return "naming" if question.auction.contract is None else "doubling"


def may_come_after(auction: Auction, theme: str | None) -> bool:
    """Whether a deal with this auction could show the theme at all. Asking that first spares the search most deals."""
    if theme in NO_TRUMP_THEME_TITLES:
        return auction.contract == NO_TRUMP
    return theme not in DOUBLED_THEME_TITLES or auction.doublings > 0


def kinds_with(theme: str | None) -> tuple[str, ...]:
    """The kinds of problem that can have this theme; all of them for no theme."""
    if theme in CARD_THEME_TITLES:
        return ("lead", "cards") if theme in _AT_THE_LEAD else ("cards",)
    return _KINDS_OF_CALL_THEMES[theme] if theme else tuple(KINDS)


def _read_kind(kind: object, theme: str | None) -> str:
    """The kind of problem that a user named, which must be one that the theme can have."""
    if (wanted := folded(str(kind))) not in KINDS:
        raise SettingError(
            "'{name:.40}' is not a kind of problem. The kinds are {kinds}.", name=wanted, kinds=", ".join(KINDS)
        )
    if wanted not in kinds_with(theme):
        raise SettingError(
            "Problems on {theme} are of the kind {kinds}, not {kind}.",
            theme=theme,
            kinds=", ".join(kinds_with(theme)),
            kind=wanted,
        )
    return wanted


def read_theme_and_kinds(theme: object, kind: object, rules: Rules) -> tuple[str | None, list[str]]:
    """The theme that was asked for, if any, and the kinds to draw from. What the rules leave no room for is refused."""
    name = None if theme is None else check_theme(theme)
    asked = kinds_with(name) if kind is None else (_read_kind(kind, name),)
    ruled_out = {what: key for what, (key, value) in _RULED_OUT_BY.items() if getattr(rules, key) == value}
    kinds = [each for each in asked if each not in ruled_out]
    if name in ruled_out or not kinds:
        key = ruled_out.get(name) or ruled_out[asked[0]]
        raise SettingError(
            "There are no such problems under rules with {key} = {value}.", key=key, value=as_toml(getattr(rules, key))
        )
    return name, kinds
