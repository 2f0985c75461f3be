"""Whole deals, bid and played, as batches of a table of deals. Their text is put together in arrays, for speed."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, cast

import numpy as np
import pandas as pd
import pyarrow as pa
from pyarrow import parquet

from manille.advice.settings import Settings
from manille.arena.dealing import DealBatch, Dealing, chunks
from manille.deals.table import TABLE_FORMAT, rows_csv
from manille.engine.arrays import holdings
from manille.engine.players.player import CardPlayer
from manille.engine.runner import in_order
from manille.engine.watch import task
from manille.game.cards import ONE_SUIT, PACK_SIZE, SEATS, SUITS, Card, dotted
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


# [what comes before it, card] and [whether a suit comes before it, holding]
_CARDS = np.array([_padded(f"{sign}{Card(card)}" for card in range(PACK_SIZE)) for sign in ("", " ", " / ")])
_HOLDINGS = np.array([_padded(sign + dotted(held).split(".")[0] for held in range(ONE_SUIT + 1)) for sign in ("", ".")])
_BEFORE_CARD = np.array([0, *(1 if turn % len(SEATS) else 2 for turn in range(1, PACK_SIZE))])
_BEFORE_SUIT = np.minimum(np.arange(len(SUITS)), 1)


def _joined(words: Array) -> Any:
    """A string for each row of `words`, without their padding."""
    letters = np.ascontiguousarray(words).view(np.uint8)
    starts = np.append(0, np.count_nonzero(letters, axis=1).cumsum()).astype(np.int32)
    return pa.StringArray.from_buffers(len(words), pa.py_buffer(starts), pa.py_buffer(letters[letters != 0]))


def _batch(deals: DealBatch, player: CardPlayer) -> Any:
    table = deals.played(player, player)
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


def play_deals(dealing: Dealing, player: CardPlayer, settings: Settings, keep: Callable[[Any], object]) -> int:
    """Hands each batch to `keep`, in order, and returns the number of deals. An interrupt ends it early."""
    done, pieces = 0, chunks(settings.deals, player)
    try:
        with (
            task(say("Playing deals")) as report,
            in_order(lambda chunk: _batch(dealing.deals(chunk), player), pieces, settings.threads) as batches,
        ):
            for batch in batches:
                keep(batch)
                done += len(batch)
                report(done / settings.deals)
    except KeyboardInterrupt:
        if not done:
            raise
    return done


def as_frame(dealing: Dealing, player: CardPlayer, settings: Settings) -> pd.DataFrame:
    batches: list[Any] = []
    play_deals(dealing, player, settings, batches.append)
    return cast(pd.DataFrame, pa.Table.from_batches(batches).to_pandas())


def into_file(dealing: Dealing, player: CardPlayer, settings: Settings, path: Path) -> int:
    with writing(path) as draft, draft.open("wb") as file:
        if path.suffix.lower() == ".csv":
            return play_deals(
                dealing, player, settings, lambda batch: file.write(rows_csv(batch.to_pylist(), first=not file.tell()))
            )
        with parquet.ParquetWriter(file, SCHEMA, write_statistics=False) as writer:
            return play_deals(dealing, player, settings, writer.write_batch)
