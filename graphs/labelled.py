"""Labelled DAGs, skeleton by skeleton, fewest edges first.

A skeleton is an integer with one bit for each of `bits.pairs`. Equivalent DAGs share their
skeleton, so a batch of whole skeletons also holds whole equivalence classes.
"""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import combinations, islice, permutations
from math import factorial

import numpy as np

from .batch import Batch
from .bits import mask_of, pair_index, pairs

_GRAPHS_AT_ONCE = 1 << 15


def dag_batches(n: int, shard: int = 0, shards: int = 1) -> Iterator[Batch]:
    """All DAGs on n nodes in bounded batches; or those of one of several disjoint shards."""
    places = len(pairs(n))
    for edges in range(places + 1):
        own = islice(combinations(range(places), edges), (shard + edges) % shards, None, shards)
        step = max(1, _GRAPHS_AT_ONCE // min(1 << edges, factorial(n)))
        while skeletons := [mask_of(chosen) for chosen in islice(own, step)]:
            yield acyclic_orientations(n, skeletons)


def acyclic_orientations(n: int, skeletons: Sequence[int]) -> Batch:
    """Every DAG with one of these skeletons, in the order of the skeletons."""
    skeleton = np.array(skeletons, np.int64)
    parents = np.zeros((n, len(skeleton)), np.uint16)
    ancestors = parents + (1 << np.arange(n, dtype=np.uint16))[:, None]  # a node is its own
    for place, (i, j) in enumerate(pairs(n)):
        joined = skeleton >> place & 1 == 1
        upward = joined & (ancestors[i] >> j & 1 == 0)
        downward = joined & (ancestors[j] >> i & 1 == 0)
        graph, choice = np.nonzero(np.stack([~joined, upward, downward], axis=1))
        skeleton, parents, ancestors = skeleton[graph], parents[:, graph], ancestors[:, graph]
        for chosen, parent, child in ((choice == 1, i, j), (choice == 2, j, i)):
            parents[child] |= chosen.astype(np.uint16) << parent
            ancestors |= (ancestors >> child & 1) * (ancestors[parent] * chosen)
    return parents


def one_per_class(batch: Batch) -> Batch:
    """The first graph with each skeleton and set of v-structures (Verma and Pearl, 1990)."""
    n = len(batch)
    bits = (1 << np.arange(n, dtype=np.uint16))[:, None]
    closed = batch | bits  # each node with its neighbours
    for v in range(n):
        closed |= (batch[v] >> np.arange(n, dtype=np.uint16)[:, None] & 1) << v
    colliding = np.zeros_like(batch)  # each node's parents that miss another of its parents
    for p in range(n):
        colliding |= (batch & bits[p]) * (batch & ~closed[p] != 0)
    keys = np.ascontiguousarray(np.vstack([closed, colliding]).T)
    _, first = np.unique(keys.view(f"V{4 * n}"), return_index=True)
    return batch[:, np.sort(first)]


@cache
def skeleton_shapes(n: int) -> list[tuple[int, int]]:
    """One skeleton of each isomorphism class, with the number of skeletons in that class."""
    images = np.array(
        [[1 << pair_index(new[i], new[j]) for i, j in pairs(n)] for new in permutations(range(n))],
        np.int64,
    )
    seen = np.zeros(1 << len(pairs(n)), bool)
    found = []
    for skeleton in range(len(seen)):
        if not seen[skeleton]:
            orbit = np.unique(images @ (skeleton >> np.arange(len(pairs(n))) & 1))
            seen[orbit] = True
            found.append((skeleton, len(orbit)))
    return found
