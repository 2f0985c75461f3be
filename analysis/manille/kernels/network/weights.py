"""How `club`'s networks lie in memory: one subnet after another, each with a table of rows for each feature."""

import numpy as np

from manille.kernels.arrays import Array, aligned_empty
from manille.kernels.network.features import FEATURE_VALUES, FEATURES, SUBNETS
from manille.kernels.network.neurons import HEAD_ROWS, NEURONS, pack_heads

# Spare rows stagger the tables, whose common values would otherwise fight over the same cache sets.
_TABLE_ROWS = FEATURE_VALUES + 26
TABLE_BYTES = _TABLE_ROWS * NEURONS
SUBNET_BYTES = FEATURES * TABLE_BYTES
# A subnet's output weights lie in its first spare rows.
HEADS_AT = FEATURE_VALUES * NEURONS


def packed_networks(used: Array, rows: Array, heads: Array) -> Array:
    """The bytes [ending, member, byte] that kernels read, from the networks' embeddings and output weights.

    `rows` [ending, member, row, neuron] has only the embeddings that are `used` [subnet, feature, value].
    """
    networks = aligned_empty((*heads.shape[:2], SUBNETS, FEATURES, _TABLE_ROWS, NEURONS), np.int8, zeroed=True)
    places = np.flatnonzero(np.pad(used, ((0, 0), (0, 0), (0, _TABLE_ROWS - FEATURE_VALUES))))
    # Rows are copied as whole items, which is several times as quick as byte by byte.
    whole_row = np.dtype((np.void, NEURONS))
    for number in np.ndindex(heads.shape[:2]):
        networks[number].view(whole_row).put(places, np.ascontiguousarray(rows[number]).view(whole_row))
        networks[number][:, 0, FEATURE_VALUES : FEATURE_VALUES + HEAD_ROWS] = pack_heads(heads[number])
    return networks.reshape(*heads.shape[:2], -1)
