"""Whole deals, bid and played, as batches of a table of deals. Their text is put together in arrays, for speed."""

import itertools
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, cast

import numpy as np
import pandas as pd
import pyarrow as pa
from pyarrow import parquet

from manille.advice.settings import Settings
from manille.arena.dealing import BLOCK, DEALS_A_PACK, SelfPlay
from manille.deals.table import TABLE_FORMAT, rows_csv
from manille.engine.arrays import holdings
from manille.engine.dealing import Purpose
from manille.engine.runner import keep_results
from manille.engine.table import Table
from manille.engine.whole_deals import DealBatch
from manille.game.cards import ONE_SUIT, PACK_SIZE, SEATS, SUITS, Card, dotted
from manille.game.rules import SHUFFLED, Rules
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


def _rows(deals: DealBatch, table: Table) -> Any:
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


def _rows_of_carried_packs(deals: SelfPlay, chunk: range) -> Any:
    """In the order played, so that each row's hands come from the tricks of the row above."""
    steps = list(deals.with_the_pack_carried(chunk))
    order = np.argsort(np.concatenate([batch.numbers for batch, _ in steps]))[: len(chunk)]
    return pa.Table.from_batches(itertools.starmap(_rows, steps)).take(order).combine_chunks().to_batches()[0]


def _play_deals(rules: Rules, settings: Settings, keep: Callable[[Any], object]) -> int:
    """Hands each batch to `keep`, in order, and returns the number of deals. An interrupt ends it early."""
    deals, is_shuffled = SelfPlay(rules, settings, Purpose.SELF_PLAY), rules.dealing == SHUFFLED
    size = deals.deals_a_chunk if is_shuffled or deals.deals_a_chunk == BLOCK else DEALS_A_PACK

    def work(start: int) -> Any:
        chunk = range(start, min(start + size, settings.deals))
        if not is_shuffled:
            return _rows_of_carried_packs(deals, chunk)
        return _rows(batch := deals.batch(chunk), batch.played(deals.player))

    batches = keep_results(say("Playing deals"), work, range(0, settings.deals, size), deals.threads, keep)
    return min(batches * size, settings.deals)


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
