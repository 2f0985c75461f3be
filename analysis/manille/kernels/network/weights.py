"""How `club`'s network lies in memory: page after page, each with a table of rows for each feature."""

import numpy as np

from manille.kernels.arrays import Array, aligned_zeros
from manille.kernels.network.features import FEATURE_VALUES, FEATURES, SUBNETS
from manille.kernels.network.neurons import HEAD_ROWS, NEURONS, pack_heads

# Spare rows stagger the tables, whose common values would otherwise fight over the same cache sets.
_TABLE_ROWS = FEATURE_VALUES + 26
TABLE_BYTES = _TABLE_ROWS * NEURONS
SUBNET_BYTES = FEATURES * TABLE_BYTES
# A page's output weights lie in its first spare rows.
HEADS_AT = FEATURE_VALUES * NEURONS


def packed_network(rows: Array, heads: Array) -> Array:
    """From `rows` [page, feature, value, neuron] and `heads` [page, option, neuron of its half]."""
    network = aligned_zeros((SUBNETS, FEATURES, _TABLE_ROWS, NEURONS), np.int8)
    network[:, :, :FEATURE_VALUES] = rows
    network[:, 0, FEATURE_VALUES : FEATURE_VALUES + HEAD_ROWS] = pack_heads(heads)
    return network.ravel()
