"""`club`'s weights, as they are trained and as they are stored."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from manille.engine.play.fast_players import Club
from manille.kernels.arrays import Array

# For each ending of the auction, the one before its last double. Its network starts from that one's.
PARENTS = {1: 0, 2: 0, 3: 1, 4: 1, 5: 2, 6: 2}


class Network(NamedTuple):
    """The weights of one of `club`'s networks, in bytes."""

    rows: Array  # the embeddings, [subnet, feature, value, neuron]
    heads: Array  # the output weights, [subnet, option, neuron of its half]

    def moved_like(self, before: "Network", after: "Network") -> "Network":
        """Change these weights as those of a related network were changed."""
        changed = (own.astype(np.int16) + new - old for own, old, new in zip(self, before, after, strict=True))
        most = np.iinfo(np.int8).max
        return Network(*(weights.clip(-most, most).astype(np.int8) for weights in changed))


# One member of the ensemble: a network for each ending.
Member = Sequence[Network]


def club_of(members: Sequence[Member]) -> Club:
    """The card player who is the ensemble of these members."""
    by_ending = list(zip(*members, strict=True))
    rows = np.array([[network.rows for network in networks] for networks in by_ending])
    heads = np.array([[network.heads for network in networks] for networks in by_ending])
    used = np.asarray(rows.view(np.uint64).any(axis=(0, 1, -1)))
    return Club(used, rows[:, :, used], heads)


def members_in(club: Club) -> list[Member]:
    """Take `club` apart into the members of his ensemble."""
    rows = np.zeros((*club.rows.shape[:2], *club.used.shape, club.rows.shape[-1]), np.int8)
    rows[:, :, club.used] = club.rows
    return [list(map(Network, rows[:, member], club.heads[:, member])) for member in range(rows.shape[1])]


def as_arrays(club: Club) -> dict[str, Array]:
    """The arrays to store `club` in. A network is kept as its difference from its parent, which compresses well."""
    changes = club.rows.copy()
    changes[list(PARENTS)] -= club.rows[list(PARENTS.values())]
    return {"used": club.used, "changes": changes, "heads": club.heads}


def from_arrays(arrays: Mapping[str, Array]) -> Club:
    rows = arrays["changes"]
    for ending, parent in PARENTS.items():
        rows[ending] += rows[parent]
    return Club(arrays["used"], rows, arrays["heads"])
