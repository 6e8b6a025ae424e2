"""One DAG of each shape (isomorphism class), by orderly generation (Read, 1978).

A shape is represented by the topological labelling whose tuple of parent masks is least. Dropping
the last node of such a graph leaves another, so each arises once, from one smaller shape and a new
sink. A shape stands for n!/|Aut| labelled DAGs: its weight.
"""

from collections.abc import Iterator
from functools import cache
from math import comb, factorial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .batch import Batch

MAX_SHAPE_NODES = 9
_CANDIDATES_AT_ONCE = 1 << 14
_TIES_AT_ONCE = 1 << 20
# The code of a labelled node: it waits for every node, so it never again falls below 256 while
# a label is left to give.
_LABELLED = 0xFFFF


class Shapes(NamedTuple):
    batch: Batch
    weights: NDArray[np.int64]


@cache
def labelled_dag_count(n: int) -> int:
    """Robinson's recurrence: inclusion and exclusion over the set of sources."""
    if n == 0:
        return 1
    return sum(
        (1 if k % 2 else -1) * comb(n, k) * (1 << k * (n - k)) * labelled_dag_count(n - k)
        for k in range(1, n + 1)
    )


def shape_batches(n: int, shard: int = 0, shards: int = 1) -> Iterator[Shapes]:
    """The shapes on n nodes in bounded batches; or those of one of several disjoint shards."""
    return _descendants(_seeds(n)[:, shard::shards], n)


def shape_estimate(n: int) -> int:
    """A lower bound on the number of shapes, close to it from n = 5 on."""
    return -(-labelled_dag_count(n) // factorial(n))


def most_shards(n: int) -> int:
    """Into how many non-empty shards the shapes on n nodes can be cut."""
    return int(_seeds(n).shape[1])


@cache
def _seeds(n: int) -> Batch:
    """All shapes two nodes short of n: few enough for each worker to make them itself."""
    if n <= 2:
        return np.zeros((0, 1), np.uint16)
    return np.concatenate([shapes.batch for shapes in shape_batches(n - 2)], axis=1)


def _descendants(smaller: Batch, n: int) -> Iterator[Shapes]:
    step = _CANDIDATES_AT_ONCE >> len(smaller)
    for start in range(0, smaller.shape[1], step):
        shapes = _least_labelled(_with_new_sink(smaller[:, start : start + step]))
        yield from [shapes] if len(shapes.batch) == n else _descendants(shapes.batch, n)


def _with_new_sink(batch: Batch) -> Batch:
    masks = np.arange(1 << len(batch), dtype=np.uint16)
    # The least tuple never falls, or swapping two neighbours would lessen it.
    graph, mask = np.nonzero(masks >= batch.max(axis=0, initial=0)[:, None])
    return np.vstack([batch.take(graph, axis=1), masks[mask]])


def _least_labelled(batch: Batch) -> Shapes:
    """The graphs that no relabelling lessens, with their weights.

    Hand out the labels 0, 1, ... in every way that ties with the graph's own tuple. A smaller
    mask on the way rejects the graph, and the ways that tie to the end are its automorphisms.
    """
    n, count = batch.shape
    # A node's code: its labelled parents by new label in the low byte, the others in the high
    # byte. It equals the relabelled mask once all parents are labelled, and is above 255 before.
    codes: Batch = np.left_shift(batch, 8, dtype=np.uint16)
    owner = np.arange(count)
    lessened = np.zeros(count, bool)
    for label in range(n):
        target = batch[label].take(owner)
        lessened[owner[codes.min(axis=0) < target]] = True
        ties = [np.flatnonzero(row) for row in codes == target]
        way = np.concatenate(ties)
        if len(way) > _TIES_AT_ONCE and count > 1:  # many graphs with very many automorphisms
            parts = map(_least_labelled, np.array_split(batch, min(count, 16), axis=1))
            return Shapes(*(np.concatenate(both, axis=-1) for both in zip(*parts, strict=True)))
        owner = owner.take(way)
        if label < n - 1:
            codes = _give_label(codes.take(way, axis=1), list(map(len, ties)), label)
    kept = np.flatnonzero(~lessened)
    automorphisms = np.bincount(owner, minlength=count)[kept]
    return Shapes(batch.take(kept, axis=1), factorial(n) // automorphisms)


def _give_label(codes: Batch, run_lengths: list[int], label: int) -> Batch:
    """Give the label to node 0 in the first run of columns, to node 1 in the next, and so on."""
    # The last node is no parent, so eight high bits serve nine nodes.
    waiting_bit = np.array([256 << v & 0xFFFF for v in range(len(codes))], np.uint16)
    waiting = waiting_bit.repeat(run_lengths)
    codes ^= (codes & waiting != 0) * (waiting | (1 << label))
    start = 0
    for v, length in enumerate(run_lengths):
        codes[v, start : start + length] = _LABELLED
        start += length
    return codes
