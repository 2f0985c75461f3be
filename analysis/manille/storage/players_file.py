"""Players as text: a TOML file with a table for each, which can be edited by hand."""

import tomllib
from collections.abc import Mapping, MutableMapping
from pathlib import Path
from typing import Any

from manille.game.cards import SEATS
from manille.game.players import LEANINGS, MAX_LEANING, TRAITS, Player, Record, Seating, settings_of
from manille.game.styles import style_name
from manille.storage.files import cause_of, read_at_most, writing
from manille.storage.formats import check_format
from manille.storage.toml import keys_of, plain_key, toml_text
from manille.text.errors import NotationError
from manille.text.language import marked, say
from manille.text.numbers import number_between, whole_number
from manille.text.reading import folded, reads

FILE_FORMAT = 1
MAX_FILE_BYTES = 4_000_000
_ERRORS = {f"{trait}_error": trait for trait in TRAITS}
_LEARNED_KEYS = (*TRAITS, "deals", *_ERRORS)
_KEYS = ("play", "style", *_LEARNED_KEYS)
# The traits that a line written by hand takes the place of.
_SETTLED_BY = {"play": ("skill",), "style": LEANINGS}
_MOST_DEALS = 10**9
_HEADER = (
    marked("Players, for review --players FILE, or --player west=FILE:NAME."),
    marked("You may edit this file, and leave out any line of a player."),
    marked("naming, doubling and no_trump are the points by which he overrates such a call."),
    marked("skill is 0 for cards as loose as novice's, and 1 for club's. An error is half of a 95% interval."),
    marked("Learning a player again renews each figure that has an error. To keep your own figure, delete its error."),
)


def player_record(player: Player) -> dict[str, Any]:
    """A player as plain data, in which a bidding function leaves only its name."""
    table = settings_of(player) | ({"style": style_name(player.style)} if player.style else {})
    if record := player.record:
        table = {"name": record.name} | dict.fromkeys(LEANINGS, 0.0) | table
        table |= {"deals": record.deals} if record.deals else {}
        table |= {key: record.errors[trait] for key, trait in _ERRORS.items() if trait in record.errors}
    return table


def seating_record(players: Seating) -> dict[str, dict[str, Any]]:
    """The four players as plain data, by the names of their seats."""
    return dict(zip(SEATS, map(player_record, players), strict=True))


def player_in(table: Mapping[str, Any]) -> Player:
    """The player that plain data from `player_record` stands for."""
    settings = dict(table)
    name, deals = str(settings.pop("name", "")), whole_number("deals", settings.pop("deals", 0), 0, _MOST_DEALS)
    errors = {
        trait: number_between(key, settings.pop(key), 0, MAX_LEANING) for key, trait in _ERRORS.items() if key in table
    }
    return Player(**settings, record=Record(name, deals, errors) if name else None)


def _keys_set_by_hand(table: Mapping[str, object]) -> set[str]:
    """The keys of a player that learning leaves alone: `play`, `style`, what they settle, and figures with no error."""
    traits = {trait for key, trait in _ERRORS.items() if trait in table and key not in table}
    traits.update(trait for key, settled in _SETTLED_BY.items() if key in table for trait in settled)
    return {*_SETTLED_BY, *traits, *(key for key, trait in _ERRORS.items() if trait in traits)}


def _update(table: MutableMapping[str, Any], player: Player) -> None:
    """Writes a player into his table of a file. If he was learned from deals, what was set there by hand stays."""
    new = {key: value for key, value in player_record(player).items() if key in _KEYS}
    # A default that was written out would later pass for the user's own figure.
    new = {key: value for key, value in new.items() if value or key not in LEANINGS or f"{key}_error" in new}
    spellings = {plain_key(spelt): spelt for spelt in table}
    kept = _keys_set_by_hand(spellings) if new.keys() == set(_LEARNED_KEYS) else set()
    for key in spellings.keys() - new.keys() - kept:
        del table[spellings[key]]
    table.update({spellings.get(key, key): value for key, value in new.items() if key not in kept})


def players_toml(players: Mapping[str, Player], old_text: str = "") -> str:
    """The text of a file of players. Given an old file's text, it keeps that file's other people and its comments."""
    import tomlkit

    header = "".join(f"# {say(line)}\n" for line in _HEADER) + f"format = {FILE_FORMAT}\n"
    document = tomlkit.parse(old_text or header)
    heading = next((key for key in document if plain_key(key) == "players"), "players")
    tables, newcomers = document.get(heading, {}), dict[str, dict[str, Any]]()
    known = {folded(name): table for name, table in tables.items()}
    for name, player in players.items():
        _update(known[folded(name)] if folded(name) in known else newcomers.setdefault(name, {}), player)
    if newcomers and not isinstance(tables, tomlkit.items.InlineTable):
        # tomlkit would put them in the midst of a file of dotted keys, where they would take in the lines below.
        return f"{document.as_string()}\n{tomlkit.dumps({heading: newcomers})}"
    tables.update(newcomers)
    return document.as_string()


def _named_player(name: str, table: object) -> Player:
    """Reads one player's table of a file, and names him in any error."""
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
        settings = keys_of(tomllib.loads(toml_text(content)).items())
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
    """The players in a file, by name. Any other file is refused with the cause."""
    try:
        return _players_in(read_at_most(path, MAX_FILE_BYTES))
    except (OSError, ValueError, RecursionError) as error:
        raise NotationError(
            "Cannot open {path} as a file of players: {cause}", path=path, cause=cause_of(error)
        ) from None


def holds_players(path: Path) -> bool:
    return reads(read_players, path)


def write_players(players: Mapping[str, Player], path: Path) -> None:
    """Adds the players to the file of players at `path`, or else writes a new one there."""
    with writing(path) as draft:
        old_text = toml_text(path.read_bytes()) if path.is_file() and holds_players(path) else ""
        draft.write_text(players_toml(players, old_text), encoding="utf-8")
