"""Whole deals, bid and played, as batches of a table of deals."""

import itertools
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext
from pathlib import Path
from typing import Any, cast

import numpy as np
import pandas as pd
import pyarrow as pa
from pyarrow import parquet

from manille.arena.columns import auction_column, hand_columns, played_column
from manille.arena.dealing import BLOCK, DEALS_A_PACK, SelfPlay
from manille.deals.table import TABLE_FORMAT, rows_csv
from manille.engine.bidding.whole_deals import DealBatch
from manille.engine.play.dealing import Purpose
from manille.engine.play.table import Table
from manille.engine.runner import keep_results
from manille.game.cards import SEATS
from manille.game.rules import SHUFFLED, Rules
from manille.search.settings import Settings
from manille.storage.files import writing
from manille.storage.rules_file import rules_line
from manille.text.language import say

SCHEMA = pa.schema(
    dict.fromkeys(("after", "played", *SEATS), pa.string())
    | {"points": pa.int64(), "result": pa.int64(), "rules": pa.string(), "format": pa.int64()}
)


def _table_rows(deals: DealBatch, table: Table) -> Any:
    columns = [
        auction_column(deals),
        played_column(table.card_numbers()),
        *hand_columns(deals),
        table.points.astype(np.int64),
        deals.scores(table).astype(np.int64),
        pa.repeat(rules_line(table.rules), table.size),
        pa.repeat(TABLE_FORMAT, table.size),
    ]
    return pa.record_batch(columns, schema=SCHEMA)


def _rows_of_carried_packs(deals: SelfPlay, chunk: range) -> Any:
    """Rows for deals from carried packs, in the order played: each row's hands come from the tricks above it."""
    steps = list(deals.with_the_pack_carried(chunk))
    order = np.argsort(np.concatenate([batch.numbers for batch, _ in steps]))[: len(chunk)]
    return pa.Table.from_batches(itertools.starmap(_table_rows, steps)).take(order).combine_chunks().to_batches()[0]


def _play_deals(rules: Rules, settings: Settings, keep: Callable[[Any], object]) -> None:
    """Hands each batch to `keep`, in order. An interrupt ends it early."""
    deals, is_shuffled = SelfPlay(rules, settings, Purpose.SELF_PLAY), rules.dealing == SHUFFLED
    size = deals.deals_a_chunk if is_shuffled or deals.deals_a_chunk == BLOCK else DEALS_A_PACK

    def work(start: int) -> Any:
        chunk = range(start, min(start + size, settings.deals))
        if not is_shuffled:
            return _rows_of_carried_packs(deals, chunk)
        return _table_rows(batch := deals.batch(chunk), batch.played(deals.player))

    keep_results(say("Playing deals"), work, range(0, settings.deals, size), deals.threads, keep)


def as_frame(rules: Rules, settings: Settings) -> pd.DataFrame:
    """Play the deals, and return them as a table of deals."""
    batches: list[Any] = []
    _play_deals(rules, settings, batches.append)
    return cast(pd.DataFrame, pa.Table.from_batches(batches).to_pandas())


def into_file(rules: Rules, settings: Settings, path: Path) -> int:
    """Play the deals into a CSV or Parquet file, and return how many were written."""
    count = 0

    def write(batch: Any) -> None:
        nonlocal count
        if table:
            table.write_batch(batch)
        else:
            file.write(rows_csv(batch.to_pylist(), first=not count))
        count += batch.num_rows

    is_csv = path.suffix.lower() == ".csv"
    with (
        writing(path) as draft,
        draft.open("wb") as file,
        nullcontext() if is_csv else parquet.ParquetWriter(file, SCHEMA, write_statistics=False) as table,
        # An interrupt reaches only the main thread. In the middle of a write, it would spoil the file.
        ThreadPoolExecutor(1) as writer,
    ):
        _play_deals(rules, settings, lambda batch: writer.submit(write, batch).result())
    return count
