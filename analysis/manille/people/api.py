"""The people that one really plays with."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Mapping
from typing import TYPE_CHECKING

from manille.deals.deal import Deal
from manille.deals.table import RecordedDeal
from manille.display.caller import DrawnResult, Progress, Stop, frame_of, public
from manille.display.screen import CommandResult, Screen
from manille.game.players import Player, habits_of
from manille.game.rules import DEFAULT_PRESET
from manille.people.screen import COLUMNS, player_rows, players_screen
from manille.reviews.sources import DealsToReview, read_source, tell_of_problems
from manille.storage.files import as_path
from manille.storage.overwriting import check_replaceable
from manille.storage.players_file import read_players, write_players
from manille.storage.rules_file import RulesLike, read_rules
from manille.text.errors import SettingError
from manille.text.language import say
from manille.text.notices import notify
from manille.text.numbers import check_threads
from manille.text.reading import check_language, folded

if TYPE_CHECKING:
    import pandas as pd


class Players(DrawnResult, Mapping[str, Player]):
    """A `Player` for each name. It prints as the command's screen, and can be given to `review` as `players`."""

    def __init__(self, by_name: Mapping[str, Player]) -> None:
        super().__init__()
        self._by_name = dict(by_name)

    def __getitem__(self, name: str) -> Player:
        """The player of this name. Neither case nor accents matter."""
        if name in self._by_name:
            return self._by_name[name]
        for spelt, player in self._by_name.items():
            if folded(spelt) == folded(str(name)):
                return player
        raise KeyError(name)

    def __iter__(self) -> Iterator[str]:
        return iter(self._by_name)

    def __len__(self) -> int:
        return len(self._by_name)

    @property
    def table(self) -> pd.DataFrame:
        """A row for each name: his `deals`, and his `naming`, `doubling`, `no_trump` and `skill` with their errors."""
        return frame_of(player_rows(self._by_name), COLUMNS, "name").astype(dict.fromkeys(COLUMNS[2:], float))

    @public
    def save(self, path: str | os.PathLike[str]) -> None:
        """Write a TOML file, for `load_players` and `--players`. It may be edited by hand.

        If there is a file of players already, its other people, its comments and what was set by hand all stay.
        Any other file is refused.
        """
        check_replaceable(as_path(path), ".toml")
        write_players(self._by_name, as_path(path))

    def _screen(self) -> Screen:
        return players_screen(self._by_name)


def players_result(players: Players) -> CommandResult:
    """What `manille players` prints, in each format."""
    rows = [row | {"habits": habits_of(who)} for row, who in zip(player_rows(players), players.values(), strict=True)]
    return CommandResult(players._screen(), {"players": rows}, rows)


def with_whole_hands(records: Iterable[RecordedDeal]) -> list[RecordedDeal]:
    """The deals that show at least one whole hand. Having none is refused."""
    if not (kept := [record for record in records if any(record.deal.hands)]):
        raise SettingError("No deal shows a whole hand, so there is nothing to learn from.")
    return kept


def players_of(source: DealsToReview, threads: int | None) -> Players:
    """Learns the players of the rows that could be read, and tells of the other rows."""
    tell_of_problems(source)
    records = with_whole_hands(row for row in source.rows.values() if isinstance(row, RecordedDeal))
    if not any(record.players for record in records):
        notify(say("No column headed 'players' names them, so each seat is taken for one person."))
    cores = check_threads(threads)
    from manille.people.fitting import learn_players

    return Players(learn_players(records, cores))


@public
def fit_players(
    deals: Deal | Iterable[Deal] | pd.DataFrame | str | os.PathLike[str],
    *,
    threads: int | None = None,
    rules: RulesLike = DEFAULT_PRESET,
    lang: str = "en",
    progress: Progress = None,
    stop: Stop = None,
) -> Players:
    """Learn how each person bids and plays, from deals as `review` takes them. Without names, each seat is a person."""
    return players_of(read_source(deals, read_rules(rules), check_language(lang)), threads)


@public
def load_players(path: str | os.PathLike[str], *, lang: str = "en") -> Players:
    """The players in a file that `Players.save` wrote, or that was written by hand."""
    return Players(read_players(as_path(path)))
