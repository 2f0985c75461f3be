"""The other three at the user's table: those whom he can pick, and where they sit."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from manille.game.cards import SEATS
from manille.game.deal import DealState
from manille.game.play_models import DEFAULT_PLAY
from manille.game.players import BEGINNER, DEFAULT_SEATING, Player, Seating
from manille.search.settings import Settings
from manille.search.simulation import belief_of
from manille.storage.players_file import player_in, player_record
from manille.text.errors import SettingError
from manille.text.language import marked, terms
from manille.web.store import Store

LEVELS = {"novice": BEGINNER, "club": Player("club"), "expert": Player("expert")}
STYLES = "bold", "timid"
# A style alone is `club`'s.
BUILT_IN = (
    LEVELS
    | {style: Player(style=style) for style in STYLES}
    | {f"{level} ({style})": replace(player, style=style) for level, player in LEVELS.items() for style in STYLES}
)
# The fields of a form, from the user's left, with their titles.
PLACES = {"left": marked("On your left"), "partner": marked("Your partner"), "right": marked("On your right")}


class Pick(NamedTuple):
    """One of the other three at the user's table: the choice that a form sends for him, and who he is."""

    choice: str
    player: Player

    @property
    def level(self) -> str:
        """His level without any style, such as `novice`; for a person who was learned, that person's id."""
        return DEFAULT_PLAY if self.choice in STYLES else self.choice.split()[0]

    @property
    def style(self) -> str:
        """The style that he was given; empty if he bids in his own way."""
        return next((style for style in STYLES if style in self.choice), "")

    @property
    def title(self) -> str:
        """What the store calls him: a person's name, or else a key of `BUILT_IN`."""
        return self.player.name or self.choice

    @property
    def name(self) -> str:
        """Who he is, in the user's language, such as `novice (bold)`."""
        name = self.player.name or terms(self.level)
        return f"{name} ({terms(self.style)})" if self.style else name

    def in_style(self, style: str) -> "Pick":
        """The same player, made bold or timid; or as he is, without a style."""
        if style not in ("", *STYLES):
            raise SettingError("The style is one of {takes}.", takes=", ".join(STYLES))
        return Pick(f"{self.level} ({style})", replace(self.player, style=style)) if style else self


def all_of_level(level: str) -> list[Pick]:
    """Three players of one level, for the other three chairs."""
    if level not in LEVELS:
        raise SettingError("The level is one of {takes}.", takes=", ".join(LEVELS))
    return [Pick(level, LEVELS[level])] * len(PLACES)


def picked(store: Store, choice: str) -> Pick:
    """The built-in player or the stored person that a form's choice stands for."""
    if choice in BUILT_IN:
        return Pick(choice, BUILT_IN[choice])
    if not (rows := store.all("SELECT player FROM people WHERE id = ?", choice)):
        raise SettingError("That player is no longer here. Pick another.")
    return Pick(choice, store.decoded(lambda text: player_in(json.loads(text)), rows[0]["player"]))


def keep_people(store: Store, collection: int, players: Mapping[str, Player]) -> None:
    """Stores the people of an upload. One who was there before keeps his id, so that addresses still name him."""
    with store.transaction():
        for name, player in players.items():
            store.all(
                "INSERT INTO people (collection, name, player) VALUES (?, ?, ?) "
                "ON CONFLICT (collection, name) DO UPDATE SET player = excluded.player",
                collection,
                name,
                json.dumps(player_record(player)),
            )


def picks_text(picks: Sequence[Pick]) -> str:
    """The picks as JSON. A match keeps its own copy of each player, and so goes on if an upload is deleted."""
    return json.dumps([(choice, player_record(player)) for choice, player in picks])


def picks_in(text: str) -> list[Pick]:
    """The picks in the JSON of `picks_text`."""
    return [Pick(choice, player_in(record)) for choice, record in json.loads(text)]


def seating_around(own_seat: int, picks: Sequence[Pick]) -> Seating:
    """Seats the picks from the user's left on, and the default player in his own seat."""
    by_chair = [Player(), *(pick.player for pick in picks)]
    return Seating(*(by_chair[(seat - own_seat) % len(SEATS)] for seat in range(len(SEATS))))


def assumed_at(store: Store, deal_id: int) -> Seating | None:
    """The players whom a deal's hints and grades assume; None for the default table.

    They are those of its match, with `club` standing in for `expert`, who is too slow.
    """
    query = "SELECT seat, others FROM deals JOIN matches ON matches.id = collection WHERE deals.id = ?"
    if not (rows := store.all(query, deal_id)) or not rows[0]["others"]:
        return None
    players = seating_around(rows[0]["seat"], store.decoded(picks_in, rows[0]["others"])).with_fast_play()
    return None if players == DEFAULT_SEATING else players


def players_at(store: Store, deal_id: int, position: DealState) -> Seating | None:
    """The players whom the hint and the grade of one choice assume; None for the default table.

    They are those of `assumed_at`. An analysis would take a default player whose cards look weak for a novice, but at
    the table he is known to be `club`, so his skill is fixed here.
    """
    assumed = assumed_at(store, deal_id)
    if not position.played or (own_seat := store.deal(deal_id).seat) is None:
        return assumed
    players = assumed or DEFAULT_SEATING
    for seat, _ in belief_of(position.question(), Settings(players)).doubted_skills:
        if seat != own_seat:
            players = players.with_player(seat, replace(players[seat], skill=1))
    return None if players == DEFAULT_SEATING else players
