"""Matches, deals and practice, in one SQLite file that every later release must open."""

import contextlib
import json
import sqlite3
import threading
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from manille.deals.table import RecordedDeal
from manille.game.cards import SOUTH, dotted, listed
from manille.game.deal import DealState, read_deal
from manille.game.rules import Rules
from manille.game.standing import read_standing
from manille.storage.files import cause_of
from manille.text.errors import ManilleError, NotationError, SettingError
from manille.text.language import ENGLISH, marked

FILE_NAME = "manille.sqlite3"
SCHEMA_VERSION = 1
_SCHEMA = f"""
BEGIN IMMEDIATE;
-- A match, an uploaded table, or a deal entered by hand.
CREATE TABLE IF NOT EXISTS collections (
    id INTEGER PRIMARY KEY AUTOINCREMENT, kind TEXT NOT NULL, title TEXT NOT NULL,
    created TEXT NOT NULL DEFAULT (datetime('now', 'localtime')));
-- `deal` is JSON, in the words of `manille.Deal`. `seat` is the user's, if he had one. A problem has no collection.
CREATE TABLE IF NOT EXISTS deals (
    id INTEGER PRIMARY KEY AUTOINCREMENT, collection INTEGER REFERENCES collections ON DELETE CASCADE,
    deal TEXT NOT NULL, players TEXT, seat INTEGER, finished INTEGER NOT NULL);
CREATE INDEX IF NOT EXISTS deals_by_collection ON deals (collection);
-- A match's deal is the last of its collection. `version` counts its changes.
CREATE TABLE IF NOT EXISTS matches (
    id INTEGER PRIMARY KEY REFERENCES collections ON DELETE CASCADE, level TEXT NOT NULL, tutor INTEGER NOT NULL,
    version INTEGER NOT NULL DEFAULT 0, phase TEXT NOT NULL);
-- What each of the user's decisions cost at his first try.
CREATE TABLE IF NOT EXISTS costs (
    deal INTEGER REFERENCES deals ON DELETE CASCADE, step INTEGER, kind TEXT NOT NULL, points REAL NOT NULL,
    PRIMARY KEY (deal, step));
CREATE TABLE IF NOT EXISTS problems (id INTEGER PRIMARY KEY REFERENCES deals, kind TEXT NOT NULL, own INTEGER NOT NULL);
CREATE TABLE IF NOT EXISTS attempts (
    id INTEGER PRIMARY KEY, problem INTEGER NOT NULL REFERENCES problems, number INTEGER NOT NULL,
    choice TEXT NOT NULL, correct INTEGER NOT NULL, UNIQUE (problem, number));
PRAGMA user_version = {SCHEMA_VERSION};
COMMIT;
"""


class NotFoundError(ManilleError):
    """An address that leads to nothing in the store."""


class StoredDeal(NamedTuple):
    id: int
    collection: int | None
    deal: DealState
    players: tuple[str, ...] | None
    seat: int | None


def _deal_text(deal: DealState) -> str:
    hands = [dotted(hand) if hand else None for hand in deal.hands]
    moves = {"after": str(deal.auction), "played": listed(deal.played)}
    return json.dumps({"hands": hands, **moves, **vars(deal.standing), "rules": vars(deal.rules)}, ensure_ascii=False)


def _stored_deal(row: sqlite3.Row) -> StoredDeal:
    words = json.loads(row["deal"])
    deal = read_deal(words["hands"], words["after"], words["played"], Rules(**words["rules"]), ENGLISH)
    standing = read_standing(words["score"], words["manches"], words["carried"], SOUTH, deal.rules)
    players = row["players"] and tuple(json.loads(row["players"]))
    return StoredDeal(row["id"], row["collection"], replace(deal, standing=standing), players, row["seat"])


class Store:
    """Any thread may use it."""

    def __init__(self, folder: Path) -> None:
        path, self._lock = folder / FILE_NAME, threading.RLock()
        try:
            folder.mkdir(parents=True, exist_ok=True)
            self._connection = sqlite3.connect(path, isolation_level=None, check_same_thread=False)
            self._connection.row_factory = sqlite3.Row
            if (version := self.one("PRAGMA user_version")[0]) > SCHEMA_VERSION:
                raise NotationError(
                    "it has format {found}, and this release reads {known}.", found=version, known=SCHEMA_VERSION
                )
            self._connection.executescript(
                "PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; PRAGMA foreign_keys = ON;" + _SCHEMA
            )
        except (OSError, sqlite3.Error, NotationError) as error:
            raise SettingError("Cannot read {path}: {cause}", path=path, cause=cause_of(error)) from None

    def close(self) -> None:
        with self._lock:
            self._connection.close()

    @contextlib.contextmanager
    def transaction(self) -> Iterator[None]:
        """All or nothing, and alone, even beside another server on the same file."""
        with self._lock, self._connection:
            self._connection.execute("BEGIN IMMEDIATE")
            yield

    def all(self, query: str, *values: object) -> list[sqlite3.Row]:
        with self._lock:
            return self._connection.execute(query, values).fetchall()

    def one(self, query: str, *values: object) -> sqlite3.Row:
        if not (rows := self.all(query, *values)):
            raise NotFoundError(marked("There is nothing at this address. It may have been deleted."))
        return rows[0]

    def insert(self, table: str, **cells: object) -> int:
        """The new row's number."""
        query = f"INSERT INTO {table} ({', '.join(cells)}) VALUES ({', '.join('?' * len(cells))})"
        with self._lock:
            return self._connection.execute(query, tuple(cells.values())).lastrowid or 0

    def add_deal(self, collection: int | None, record: RecordedDeal, seat: int | None = None) -> int:
        cells = {"deal": _deal_text(record.deal), "players": record.players and json.dumps(record.players)}
        return self.insert("deals", collection=collection, seat=seat, finished=record.deal.turn is None, **cells)

    def update_deal(self, number: int, deal: DealState) -> None:
        self.all("UPDATE deals SET deal = ?, finished = ? WHERE id = ?", _deal_text(deal), deal.turn is None, number)

    def deal(self, number: int) -> StoredDeal:
        return _stored_deal(self.one("SELECT * FROM deals WHERE id = ?", number))

    def last_deal(self, collection: int) -> StoredDeal:
        return _stored_deal(self.one("SELECT * FROM deals WHERE collection = ? ORDER BY id DESC LIMIT 1", collection))

    def open_deals(self, collection: int) -> list[StoredDeal]:
        """Those whose hands may be shown: all but one that the user is still playing."""
        query = "SELECT * FROM deals WHERE collection = ? AND (finished OR seat IS NULL) ORDER BY id"
        return list(map(_stored_deal, self.all(query, collection)))
