"""Players as text: a TOML file with a table for each, which can be edited by hand."""

import json
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from manille.game.players import LEANINGS, MAX_LEANING, TRAITS, Player, Record, settings_of
from manille.game.styles import style_name
from manille.storage.files import cause_of, read_at_most
from manille.storage.formats import check_format
from manille.storage.toml import keys_of, toml_in
from manille.text.errors import NotationError
from manille.text.language import marked, say
from manille.text.numbers import number_between, whole_number
from manille.text.reading import folded

FILE_FORMAT = 1
MAX_FILE_BYTES = 4_000_000
_ERRORS = {f"{trait}_error": trait for trait in TRAITS}
_KEYS = ("play", "style", *TRAITS, "deals", *_ERRORS)
_MOST_DEALS = 10**9
_HEADER = (
    marked("Players, for review --players FILE, or --player west=FILE:NAME."),
    marked("You may edit this file, and leave out any line of a player."),
    marked("naming, doubling and no_trump are the points by which he overrates such a call."),
    marked("skill is 0 for cards as loose as novice's, and 1 for club's. An error is half of a 95% interval."),
)


def player_record(player: Player) -> dict[str, Any]:
    """As plain data, in which a bidding function leaves only its name."""
    table = settings_of(player) | ({"style": style_name(player.style)} if player.style else {})
    if record := player.record:
        table = {"name": record.name} | dict.fromkeys(LEANINGS, 0.0) | table
        table |= {"deals": record.deals} if record.deals else {}
        table |= {key: record.errors[trait] for key, trait in _ERRORS.items() if trait in record.errors}
    return table


def player_in(table: Mapping[str, Any]) -> Player:
    """The inverse of `player_record`."""
    settings = dict(table)
    name, deals = str(settings.pop("name", "")), whole_number("deals", settings.pop("deals", 0), 0, _MOST_DEALS)
    errors = {
        trait: number_between(key, settings.pop(key), 0, MAX_LEANING) for key, trait in _ERRORS.items() if key in table
    }
    return Player(**settings, record=Record(name, deals, errors) if name else None)


def _as_toml(value: object) -> str:
    # JSON's strings and numbers are TOML's too, but for this one control character.
    return json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")


def players_toml(players: Mapping[str, Player]) -> str:
    lines = [*(f"# {say(line)}" for line in _HEADER), f"format = {FILE_FORMAT}"]
    for name, player in players.items():
        lines += ["", f"[players.{_as_toml(name)}]"]
        lines += [f"{key} = {_as_toml(value)}" for key, value in player_record(player).items() if key != "name"]
    return "\n".join(lines) + "\n"


def _named_player(name: str, table: object) -> Player:
    try:
        if not isinstance(table, dict):
            raise NotationError("Give each player a heading, such as [players.A], with his lines below it.")
        settings = keys_of(table.items())
        if unknown := [key for key in settings if key not in _KEYS]:
            raise NotationError("'{key:.40}' is not a key. The keys are {keys}.", key=unknown[0], keys=", ".join(_KEYS))
        return player_in(settings | {"name": name})
    except ValueError as error:
        raise NotationError("{name:.40}: {cause}", name=name, cause=error) from None


def _players_in(content: bytes) -> dict[str, Player]:
    try:
        settings = keys_of(toml_in(content).items())
    except tomllib.TOMLDecodeError as error:
        raise NotationError(
            'it is not TOML, with lines such as skill = 0.5 or play = "novice": {cause}.', cause=error
        ) from None
    check_format(settings.pop("format", FILE_FORMAT), FILE_FORMAT)
    tables = settings.pop("players", None)
    if settings or not tables or not isinstance(tables, dict):
        raise NotationError("Give each player a heading, such as [players.A], with his lines below it.")
    players: dict[str, Player] = {}
    spellings = set()
    for name, table in tables.items():
        if folded(name) in spellings:
            raise NotationError("{key} is set twice.", key=name)
        spellings.add(folded(name))
        players[name.strip()] = _named_player(name.strip(), table)
    return players


def read_players(path: Path) -> dict[str, Player]:
    try:
        return _players_in(read_at_most(path, MAX_FILE_BYTES))
    except (OSError, ValueError, RecursionError) as error:
        raise NotationError(
            "Cannot open {path} as a file of players: {cause}", path=path, cause=cause_of(error)
        ) from None
