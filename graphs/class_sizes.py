"""The size of the equivalence class of every graph in a batch."""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from .batch import Batch
from .bits import pair_index, pairs, set_bits
from .chordal import count_orientations
from .compelled import compels_all


def class_sizes(batch: Batch) -> NDArray[np.int64]:
    """For graphs whose edges all run upward. A size depends only on the reversible edges."""
    n = len(batch)
    reversible = (batch ^ _compelled(batch)).astype(np.int64)
    skeletons = sum(reversible[v] << pair_index(0, v) for v in range(1, n)) + reversible[0]
    distinct, position = np.unique(skeletons, return_inverse=True)
    return np.array([_size(n, skeleton) for skeleton in distinct.tolist()], np.int64)[position]


def _compelled(batch: Batch) -> Batch:
    n, count = batch.shape
    latest_in = np.array([max(mask.bit_length() - 1, 0) for mask in range(1 << n)])
    families = batch | (1 << np.arange(n, dtype=np.uint16))[:, None]
    compelled = np.zeros_like(batch)
    graphs = np.arange(count)
    for y in range(1, n):
        x = latest_in.take(batch[y]) * count + graphs
        inherited = compelled.take(x)
        compelled[y] = np.where(
            compels_all(batch[y], families.take(x), inherited), batch[y], inherited
        )
    return compelled


@lru_cache(maxsize=1 << 20)
def _size(n: int, skeleton: int) -> int:
    neighbours: list[list[int]] = [[] for _ in range(n)]
    for i, j in map(pairs(n).__getitem__, set_bits(skeleton)):
        neighbours[i].append(j)
        neighbours[j].append(i)
    return count_orientations(neighbours)
