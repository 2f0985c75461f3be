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
    # Each row is gathered from an embedding, an output weight or a last row of zeros. Scattering would be far slower.
    embeddings, zeros = rows.shape[2], np.zeros((1, NEURONS), np.int8)
    sources = np.full((SUBNETS, FEATURES, _TABLE_ROWS), embeddings + SUBNETS * HEAD_ROWS)
    sources[..., :FEATURE_VALUES][used] = np.arange(embeddings)
    sources[:, 0, FEATURE_VALUES:][:, :HEAD_ROWS] = embeddings + np.arange(SUBNETS * HEAD_ROWS).reshape(SUBNETS, -1)
    networks = aligned_empty((*heads.shape[:2], sources.size, NEURONS), np.int8)
    for number in np.ndindex(heads.shape[:2]):
        every_row = np.concatenate([rows[number], pack_heads(heads[number]).reshape(-1, NEURONS), zeros])
        # In its default mode, `take` would write to a copy first.
        every_row.take(sources.ravel(), axis=0, out=networks[number], mode="clip")
    return networks.reshape(*heads.shape[:2], -1)
