"""Many small graphs in one array: the tuned path."""

from collections.abc import Iterator
from functools import cache

import numpy as np
from numpy.typing import NDArray

from ..notation.names import letters
from .connection import LaneGraph
from .dag import Dag

Batch = NDArray[np.uint16]
"""`batch[v, g]` is the mask of the parents of node v in graph g."""

Words = NDArray[np.uint64]
"""One bit for each graph of a batch, along the last axis."""


def to_dags(batch: Batch) -> Iterator[Dag]:
    """The graphs of a batch, on the nodes A, B, ..."""
    nodes = letters(len(batch))
    return (Dag.from_masks(nodes, masks) for masks in batch.T.tolist())


def edge_counts(batch: Batch) -> NDArray[np.int64]:
    counts: NDArray[np.int64] = np.bitwise_count(batch).sum(axis=0, dtype=np.int64)
    return counts


def pack(flags: NDArray[np.bool_]) -> Words:
    """One bit for each flag of the last axis, padded with zeros to whole words."""
    packed = np.packbits(flags, axis=-1, bitorder="little")
    if spare := -packed.shape[-1] % 8:
        packed = np.concatenate([packed, np.zeros((*packed.shape[:-1], spare), np.uint8)], axis=-1)
    return np.ascontiguousarray(packed).view(np.uint64)


def unpack(words: Words, count: int) -> NDArray[np.bool_]:
    """The flags of the first `count` graphs."""
    return np.unpackbits(words.view(np.uint8), axis=-1, count=count, bitorder="little").view(bool)


def batch_lanes(batch: Batch) -> LaneGraph:
    """A batch whose edges all run upward, as arrays `[conditioning set, word of graphs]`."""
    n = len(batch)
    present = pack(batch[:, None] & (1 << np.arange(n, dtype=np.uint16))[:, None] != 0)
    free = list(_free_rows(n).repeat(present.shape[-1], axis=2))
    # Full arrays, not broadcasts: NumPy is several times faster on one long run of memory.
    edges = [{p: present[v, p][None].repeat(1 << n, axis=0) for p in range(v)} for v in range(n)]
    nowhere = np.zeros_like(free[0])
    return LaneGraph(range(n), edges, free, ~nowhere, nowhere)


def lanes_omitting(graph: LaneGraph, node: int) -> LaneGraph:
    """The half of a batch's lanes whose conditioning sets omit one node."""
    half = len(graph.nowhere) // 2  # an edge is the same in every row, so any half serves
    edges = [{p: edge[:half] for p, edge in into.items()} for into in graph.edges]
    free = [without(lanes, node) for lanes in graph.free]
    return LaneGraph(graph.order, edges, free, graph.everywhere[:half], graph.nowhere[:half])


def without(lanes: Words, *nodes: int) -> Words:
    """The rows whose conditioning sets omit these nodes, in rising order."""
    for v in sorted(nodes, reverse=True):
        lanes = lanes.reshape(-1, 2, 1 << v, lanes.shape[-1])[:, 0]
    return lanes.reshape(-1, lanes.shape[-1])


@cache
def _free_rows(n: int) -> Words:
    omitted = np.arange(1 << n) >> np.arange(n)[:, None] & 1 == 0
    return np.where(omitted, ~np.uint64(0), np.uint64(0))[..., None]
