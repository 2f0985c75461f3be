"""The hands and the cards of many deals as columns of text. It is put together in arrays, for speed."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pyarrow as pa

from manille.engine.arrays import holdings
from manille.engine.bidding.whole_deals import DealBatch
from manille.game.cards import ONE_SUIT, PACK_SIZE, SEATS, SUITS, Card, dotted
from manille.kernels.arrays import Array


def _padded_bytes(words: Iterable[str]) -> Array:
    return np.array([word.encode() for word in words])


# The text of each card after nothing, a space or a slash; and of each holding after nothing or a dot.
_CARDS = np.array([_padded_bytes(f"{sign}{Card(card)}" for card in range(PACK_SIZE)) for sign in ("", " ", " / ")])
_HOLDINGS = np.array(
    [_padded_bytes(sign + dotted(held).split(".")[0] for held in range(ONE_SUIT + 1)) for sign in ("", ".")]
)
_BEFORE_CARD = np.array([0, *(1 if turn % len(SEATS) else 2 for turn in range(1, PACK_SIZE))])
_BEFORE_SUIT = np.minimum(np.arange(len(SUITS)), 1)


def _joined(words: Array) -> Any:
    """A string for each row of `words`, without their padding."""
    letters = np.ascontiguousarray(words).view(np.uint8)
    starts = np.append(0, np.count_nonzero(letters, axis=1).cumsum()).astype(np.int32)
    return pa.StringArray.from_buffers(len(words), pa.py_buffer(starts), pa.py_buffer(letters[letters != 0]))


def played_column(cards: Array) -> Any:
    """Each deal's cards as one string, with slashes between the tricks, from card numbers as [deal, turn]."""
    return _joined(_CARDS[_BEFORE_CARD, cards])


def auction_column(deals: DealBatch) -> Any:
    return pa.array(map(str, deals.auctions)).take(deals.ends)


def hand_columns(deals: DealBatch) -> list[Any]:
    return [_joined(_HOLDINGS[_BEFORE_SUIT, holdings(hands)]) for hands in deals.hands]
