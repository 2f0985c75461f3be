"""The people at a table as the command, Jupyter and the browser show them: a sentence each, and then the figures."""

from collections.abc import Mapping

from manille.display.screen import Grid, Lines, Screen
from manille.game.players import TRAITS, Player, Record, habits_of, leanings_of, skill_of
from manille.reviews.wording import player_name
from manille.text.language import figure, marked, say

_HEADINGS = marked("names"), marked("doubles"), marked("no-trump"), marked("skill")
COLUMNS = ("name", "deals", *(column for trait in TRAITS for column in (trait, f"{trait}_error")))


def player_rows(players: Mapping[str, Player]) -> list[dict[str, object]]:
    """A row for each player, with the `COLUMNS`."""
    rows: list[dict[str, object]] = []
    for name, player in players.items():
        record, figures = player.record or Record(name), (*leanings_of(player), skill_of(player))
        pairs = zip(figures, map(record.errors.get, TRAITS), strict=True)
        rows.append(dict(zip(COLUMNS, (name, record.deals, *(each for pair in pairs for each in pair)), strict=True)))
    return rows


def _cell(row: Mapping[str, object], trait: str) -> str:
    """One trait of a row as text, with its error if it has one."""
    value, error = row[trait], row[f"{trait}_error"]
    if value is None:
        return ""
    sign, digits = ("", 2) if trait == "skill" else ("+", 1)
    return figure(f"{{:{sign}z.{digits}f}}" + ("" if error is None else f" ± {{:.{digits}f}}"), value, error)


def players_screen(players: Mapping[str, Player]) -> Screen:
    sentences = [
        say("{name} {habits}.", name=player_name(name), habits=habits_of(who)) for name, who in players.items()
    ]
    rows = [
        [
            figure("{} ({:,})" if row["deals"] else "{}", player_name(name), row["deals"]),
            *(_cell(row, trait) for trait in TRAITS),
        ]
        for name, row in zip(players, player_rows(players), strict=True)
    ]
    notes = [
        say("A call's figure is the points by which the player overrates it, against the default player."),
        say("Skill is 0 for cards as loose as a novice's, and 1 for a strong regular's."),
        say("Few deals leave a player near the default. ± is a 95% interval."),
    ]
    return [
        [Lines(sentences)],
        [Grid([say("player (deals)"), *map(say, _HEADINGS)], rows)],
        [Lines(notes, "small")],
    ]
