"""Whole deals, bid and played, as batches of a table of deals. Their text is put together in arrays, for speed."""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any, cast

import numpy as np
import pandas as pd
import pyarrow as pa
from pyarrow import parquet

from manille.advice.settings import Settings
from manille.arena.dealing import DealBatch, SelfPlay
from manille.deals.table import TABLE_FORMAT, rows_csv
from manille.engine.arrays import holdings
from manille.engine.dealing import Purpose
from manille.engine.players.player import CardPlayer
from manille.engine.runner import keep_results
from manille.game.cards import ONE_SUIT, PACK_SIZE, SEATS, SUITS, Card, dotted
from manille.game.rules import Rules
from manille.kernels.arrays import Array
from manille.storage.files import writing
from manille.storage.rules_file import rules_line
from manille.text.language import say

SCHEMA = pa.schema(
    dict.fromkeys(("after", "played", *SEATS), pa.string())
    | {"points": pa.int64(), "result": pa.int64(), "rules": pa.string(), "format": pa.int64()}
)


def _padded(words: Iterable[str]) -> Array:
    return np.array([word.encode() for word in words])


# The text of each card after nothing, a space or a slash; and of each holding after nothing or a dot.
_CARDS = np.array([_padded(f"{sign}{Card(card)}" for card in range(PACK_SIZE)) for sign in ("", " ", " / ")])
_HOLDINGS = np.array([_padded(sign + dotted(held).split(".")[0] for held in range(ONE_SUIT + 1)) for sign in ("", ".")])
_BEFORE_CARD = np.array([0, *(1 if turn % len(SEATS) else 2 for turn in range(1, PACK_SIZE))])
_BEFORE_SUIT = np.minimum(np.arange(len(SUITS)), 1)


def _joined(words: Array) -> Any:
    """A string for each row of `words`, without their padding."""
    letters = np.ascontiguousarray(words).view(np.uint8)
    starts = np.append(0, np.count_nonzero(letters, axis=1).cumsum()).astype(np.int32)
    return pa.StringArray.from_buffers(len(words), pa.py_buffer(starts), pa.py_buffer(letters[letters != 0]))


def _batch(deals: DealBatch, players: Sequence[CardPlayer]) -> Any:
    table = deals.played(players)
    cards = np.bitwise_count(np.array(table.played)[:, : table.size] - 1).T
    columns = [
        pa.array(map(str, deals.auctions)).take(deals.ends),
        _joined(_CARDS[_BEFORE_CARD, cards]),
        *(_joined(_HOLDINGS[_BEFORE_SUIT, holdings(hands)]) for hands in deals.hands),
        table.points.astype(np.int64),
        deals.scores(table).astype(np.int64),
        pa.repeat(rules_line(table.rules), table.size),
        pa.repeat(TABLE_FORMAT, table.size),
    ]
    return pa.record_batch(columns, schema=SCHEMA)


def _play_deals(rules: Rules, settings: Settings, keep: Callable[[Any], object]) -> int:
    """Hands each batch to `keep`, in order, and returns the number of deals. An interrupt ends it early."""
    deals = SelfPlay(rules, settings, Purpose.SELF_PLAY)

    def work(start: int) -> Any:
        return _batch(deals.batch(range(start, min(start + deals.deals_a_chunk, settings.deals))), deals.card_players)

    batches = keep_results(
        say("Playing deals"), work, range(0, settings.deals, deals.deals_a_chunk), deals.threads, keep
    )
    return min(batches * deals.deals_a_chunk, settings.deals)


def as_frame(rules: Rules, settings: Settings) -> pd.DataFrame:
    batches: list[Any] = []
    _play_deals(rules, settings, batches.append)
    return cast(pd.DataFrame, pa.Table.from_batches(batches).to_pandas())


def into_file(rules: Rules, settings: Settings, path: Path) -> int:
    with writing(path) as draft, draft.open("wb") as file:
        if path.suffix.lower() == ".csv":
            return _play_deals(
                rules, settings, lambda batch: file.write(rows_csv(batch.to_pylist(), first=not file.tell()))
            )
        with parquet.ParquetWriter(file, SCHEMA, write_statistics=False) as writer:
            return _play_deals(rules, settings, writer.write_batch)
