"""Matches, deals and practice, in one SQLite file that every later release must open."""

import contextlib
import functools
import json
import os
import sqlite3
import threading
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple, TypeVar
from urllib.parse import quote

from manille.deals.table import RecordedDeal
from manille.game.cards import SOUTH, listed
from manille.game.deal import DealState
from manille.game.rules import Rules
from manille.notation.calls import read_auction
from manille.notation.deals import read_deal
from manille.notation.standing import read_standing
from manille.storage.files import cause_of
from manille.storage.formats import check_format
from manille.text.errors import ManilleError, NotationError, SettingError
from manille.text.language import ENGLISH, marked
from manille.web.schema import MIGRATIONS, SCHEMA_VERSION
from manille.web.store_log import count_commit, has_changes_in_log, set_foreign_log_aside

Value = TypeVar("Value")

FILE_NAME = "manille.sqlite3"
NOTHING_HERE = marked("There is nothing at this address. It may have been deleted.")
_PRAGMAS = "PRAGMA synchronous = NORMAL; PRAGMA foreign_keys = ON;"
_IN_USE = marked("another program is using the file of your games.")
_FAILURES = {
    sqlite3.SQLITE_BUSY: _IN_USE,
    sqlite3.SQLITE_LOCKED: _IN_USE,
    sqlite3.SQLITE_FULL: marked("the disk is full."),
    sqlite3.SQLITE_READONLY: marked("the file of your games may not be changed."),
    sqlite3.SQLITE_CANTOPEN: marked("the file of your games cannot be opened."),
}
# The rest of SQLite's code for an error only refines it.
_PRIMARY_CODE = 0xFF


class NotFoundError(ManilleError):
    """A page's address names a match, deal or problem that does not exist or may not be shown."""


class StoredDeal(NamedTuple):
    """A deal in the store, with the match or upload that it belongs to, its players' names and the user's seat."""

    id: int
    collection: int | None
    deal: DealState
    players: tuple[str, ...] | None
    seat: int | None
    number: int | None  # in its upload
    first_step: int  # the moves that were made before the user took over

    @property
    def is_open(self) -> bool:
        """Whether all its hands may be shown. Those of a problem, or of a deal that he is still playing, may not."""
        return self.collection is not None and (self.seat is None or self.deal.turn is None)


def failure_of(error: Exception) -> object:
    """Why the store could not be read or written, in the user's language. SQLite's own words are English."""
    if (code := getattr(error, "sqlite_errorcode", None)) is None:
        return cause_of(error)
    message = _FAILURES.get(code & _PRIMARY_CODE, marked("the file of your games gave the error {code}."))
    return ManilleError(message, code=getattr(error, "sqlite_errorname", code))


def deal_text(deal: DealState) -> str:
    """A deal as the JSON that the store keeps."""
    hands, played, _ = deal.as_written
    moves = {"hands": hands, "after": str(deal.auction), "played": listed(played)}
    moves |= {"or_after": list(map(str, deal.other_auctions))} if deal.other_auctions else {}
    return json.dumps({**moves, **vars(deal.standing), "rules": vars(deal.rules)}, ensure_ascii=False)


@functools.lru_cache(maxsize=1024)
def _deal_in(text: str) -> DealState:
    """The deal in the JSON of `deal_text`."""
    saved = json.loads(text)
    deal = read_deal(saved["hands"], saved["after"], saved["played"], Rules(**saved["rules"]), ENGLISH)
    deal = replace(deal, other_auctions=tuple(read_auction(calls, deal.rules) for calls in saved.get("or_after", ())))
    return replace(deal, standing=read_standing(saved["score"], saved["manches"], saved["carried"], SOUTH, deal.rules))


class Store:
    """The user's matches, deals and practice on disk. Any thread may use it, and so may several servers.

    Changes go to SQLite's write-ahead log first, so a move waits for no disk and a reader for no writer. Each
    transaction opens a connection of its own, so that a thread that waits to write holds up no other.
    """

    def __init__(self, folder: Path) -> None:
        self._path, self._thread, self._is_damaged = folder / FILE_NAME, threading.local(), False
        self._uri = f"file:{quote(os.fsencode(self._path), safe='')}"
        try:
            folder.mkdir(parents=True, exist_ok=True)
            set_foreign_log_aside(self._path)
            sqlite3.connect(self._path).close()  # which creates it
            # The last connection to close copies the log into the file, unless it may only read. That is too slow to
            # do at every move, and must never be done to a damaged file.
            self._reader = sqlite3.connect(f"{self._uri}?mode=ro", uri=True)
            try:
                self._check_and_update()
            except BaseException:
                self.close()
                raise
        except (OSError, sqlite3.Error, NotationError) as error:
            raise SettingError("Cannot read {path}: {cause}", path=self._path, cause=failure_of(error)) from None

    def _hold_log_open(self) -> None:
        """Has the reader open the log, which takes a query. Any fault is met again by the next connection."""
        with contextlib.suppress(sqlite3.DatabaseError):
            self._reader.execute("PRAGMA user_version").fetchall()

    def _check_and_update(self) -> None:
        """Refuses a file that is damaged or of a later format, and brings any other up to date."""
        self._hold_log_open()
        with self._connected(begin="") as connection:
            version = self.one("PRAGMA user_version")[0]
            check_format(max(version, SCHEMA_VERSION), SCHEMA_VERSION)
            if self.one("PRAGMA quick_check(1)")[0] != "ok":
                raise self._damage_found()
            connection.execute("PRAGMA journal_mode = WAL")
            if version < SCHEMA_VERSION:
                self._migrate(connection)
            # A new file has a log only now.
            self._hold_log_open()
        self.checkpoint()

    def _migrate(self, connection: sqlite3.Connection) -> None:
        """Brings the tables up to today's format, in one transaction. Another server may have done it first."""
        connection.execute("BEGIN IMMEDIATE")
        for statement in "".join(MIGRATIONS[self.one("PRAGMA user_version")[0] :]).split(";"):
            connection.execute(statement)
        connection.execute(f"PRAGMA user_version = {SCHEMA_VERSION}")
        connection.execute("COMMIT")

    def checkpoint(self) -> None:
        """Copies the log into the file, unless that is damaged. If it can't be done now, the log keeps the changes."""
        if self._is_damaged and has_changes_in_log(self._path):
            return
        with (
            contextlib.suppress(sqlite3.DatabaseError),
            contextlib.closing(sqlite3.connect(f"{self._uri}?mode=rw", timeout=0, uri=True)) as connection,
        ):
            connection.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchall()

    def close(self) -> None:
        """Closes the store. The log is copied into the file first, unless that is damaged."""
        self._reader.close()
        self.checkpoint()

    def _damage_found(self) -> SettingError:
        """Stops all writing, which could spoil what can still be recovered, and returns the error to raise."""
        self._is_damaged = True
        return SettingError(
            "{path} is damaged, and is left as it is. Put a backup in its place or move it away, then start again.",
            path=self._path,
        )

    @contextlib.contextmanager
    def _connected(self, begin: str = "BEGIN") -> Iterator[sqlite3.Connection]:
        """The connection that this thread has open, or else a new one that commits when the block ends well."""
        if connection := getattr(self._thread, "connection", None):
            yield connection
            return
        try:
            with contextlib.closing(sqlite3.connect(self._path, isolation_level=None)) as connection, connection:
                connection.row_factory, connection.text_factory = sqlite3.Row, bytes.decode
                connection.executescript(f"{_PRAGMAS} PRAGMA query_only = {self._is_damaged}; {begin}")
                self._thread.connection = connection
                yield connection
                if connection.total_changes:
                    count_commit(connection)
        except (sqlite3.DatabaseError, UnicodeDecodeError) as error:
            # The subclasses of DatabaseError stand for other causes, such as a full disk or a lock.
            if self._is_damaged or type(error) in (sqlite3.DatabaseError, UnicodeDecodeError):
                raise self._damage_found() from None
            raise
        finally:
            self._thread.connection = None

    def transaction(self) -> contextlib.AbstractContextManager[object]:
        """Makes the block's changes all or none, while nobody else writes."""
        return self._connected("BEGIN IMMEDIATE")

    def reading(self) -> contextlib.AbstractContextManager[object]:
        """Shows the block's queries the store as it was at one moment. They wait for no writer."""
        return self._connected()

    def all(self, query: str, *values: object) -> list[sqlite3.Row]:
        """Runs a statement, and returns its rows."""
        with self._connected() as connection:
            return connection.execute(query, values).fetchall()

    def one(self, query: str, *values: object) -> sqlite3.Row:
        """The first row of a query. Having none raises `NotFoundError`."""
        if not (rows := self.all(query, *values)):
            raise NotFoundError(NOTHING_HERE)
        return rows[0]

    def collection(self, number: int | None) -> sqlite3.Row:
        """The row of a match, an upload or an entered deal."""
        return self.one("SELECT * FROM collections WHERE id = ?", number)

    def reviewed_deals(self) -> set[int]:
        """The ids of the deals whose choices are all graded."""
        return {row["deal"] for row in self.all("SELECT deal FROM reviews")}

    def tally(self) -> sqlite3.Row:
        """How many answers to problems were right, and how many were given."""
        return self.one("SELECT coalesce(sum(correct), 0), count(*) FROM attempts")

    def insert(self, table: str, **cells: object) -> int:
        """Adds a row, and returns its id."""
        query = f"INSERT INTO {table} ({', '.join(cells)}) VALUES ({', '.join('?' * len(cells))})"
        with self._connected() as connection:
            return connection.execute(query, tuple(cells.values())).lastrowid or 0

    def add_deal(self, collection: int | None, record: RecordedDeal, seat: int | None = None, **others: object) -> int:
        """Adds a deal, and returns its id. `seat` is the user's, and the `others` are further columns of its row."""
        cells = {"deal": deal_text(record.deal), "players": record.players and json.dumps(record.players)}
        return self.insert(
            "deals", collection=collection, seat=seat, finished=record.deal.turn is None, **cells, **others
        )

    def update_deal(self, number: int, deal: DealState) -> None:
        self.all("UPDATE deals SET deal = ?, finished = ? WHERE id = ?", deal_text(deal), deal.turn is None, number)

    def update_players(self, number: int, players: tuple[str, ...] | None) -> None:
        self.all("UPDATE deals SET players = ? WHERE id = ?", players and json.dumps(players), number)

    def decoded(self, decode: Callable[[Any], Value], cell: object) -> Value:
        """What `decode` makes of a cell. A failure means that the file is damaged, since SQLite checks no text."""
        try:
            return decode(cell)
        except (ValueError, KeyError, TypeError):
            raise self._damage_found() from None

    def _stored_deal(self, row: sqlite3.Row) -> StoredDeal:
        deal, players = self.decoded(_deal_in, row["deal"]), self.decoded(json.loads, row["players"] or "null")
        return StoredDeal(
            row["id"],
            row["collection"],
            deal,
            players and tuple(players),
            row["seat"],
            row["number"],
            row["first_step"],
        )

    def deal(self, number: int) -> StoredDeal:
        return self._stored_deal(self.one("SELECT * FROM deals WHERE id = ?", number))

    def last_deal(self, collection: int) -> StoredDeal:
        query = "SELECT * FROM deals WHERE collection = ? ORDER BY id DESC LIMIT 1"
        return self._stored_deal(self.one(query, collection))

    def open_deals(self, collection: int) -> list[StoredDeal]:
        """A collection's deals whose hands may be shown, in order. That leaves out one that he is still playing."""
        # A row that was mended takes its place in its upload.
        query = "SELECT * FROM deals WHERE collection = ? AND (finished OR seat IS NULL) ORDER BY number, id"
        return list(map(self._stored_deal, self.all(query, collection)))
