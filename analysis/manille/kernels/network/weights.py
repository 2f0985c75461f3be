"""How `club`'s network lies in memory: one subnet after another, each with a table of rows for each feature."""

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


def packed_network(rows: Array, heads: Array) -> Array:
    """The bytes that kernels read, from the embeddings [subnet, feature, value, neuron] and the output weights."""
    network = aligned_empty((SUBNETS, FEATURES, _TABLE_ROWS, NEURONS), np.int8)
    network[:, :, :FEATURE_VALUES], network[:, :, FEATURE_VALUES:] = rows, 0
    network[:, 0, FEATURE_VALUES : FEATURE_VALUES + HEAD_ROWS] = pack_heads(heads)
    return network.ravel()
