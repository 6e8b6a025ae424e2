"""Points: proofs that a statement's polynomials are not all zero.

A point gives each binary variable the CPT entries a/D, with 0 < a < D. Write Q[S] for the
probability that every variable in S is 1. The statement `i _||_ j | K` fails at the point when
Q[Kij] * Q[K] differs from Q[Ki] * Q[Kj].

The numerators are computed in machine words that wrap around. Different residues prove different
integers. Equal residues prove nothing, and no caller may read them as an independence.

One point serves for any number of states: share the probability of state 0 equally among state 0
and the further states, and let every child treat those alike. The result is strictly positive and
has the same Q.
"""

from collections.abc import Callable
from functools import cache
from hashlib import shake_128

import numpy as np
from numpy.typing import NDArray

from ..graphs.batch import Batch, Words, pack
from ..graphs.bits import pairs

DENOMINATOR = 65537
Word = type[np.uint32] | type[np.uint64]
Residues = NDArray[np.uint32 | np.uint64]

_BYTES_AT_ONCE = 1 << 20  # the table of Q for one slice of graphs should stay in cache


@cache
def numerators(seed: int, node: int) -> NDArray[np.uint32]:
    """D * P(node = 1 | parents), by the mask of the parents that are 1. Parents come earlier."""
    noise = shake_128(f"{seed}:{node}".encode()).digest(2 << node)
    return np.frombuffer(noise, "<u2").astype(np.uint32) + 1


def violated(batch: Batch, seed: int, word: Word) -> Words:
    """`[pair, set omitting the pair, graphs]`: the statements shown to fail at one point."""
    return unequal_products(batch, lambda part: _all_ones(part, seed, word), word().itemsize)


def unequal_products(batch: Batch, table: Callable[[Batch], Residues], itemsize: int) -> Words:
    """Where Q[Kij] * Q[K] differs from Q[Ki] * Q[Kj]. `table` gives `Q[S, graph]` of a slice."""
    n, count = batch.shape
    step = max(64, _BYTES_AT_ONCE // (itemsize << n))
    parts = [_unequal(table(batch[:, g : g + step]), n) for g in range(0, count, step)]
    return np.concatenate(parts, axis=-1)


def _unequal(q: Residues, n: int) -> Words:
    count = q.shape[1]
    differ = np.empty((len(pairs(n)), 1 << n >> 2, count), bool)
    for (i, j), out in zip(pairs(n), differ, strict=True):
        table = q.reshape(-1, 2, 1 << j - i - 1, 2, count << i)
        np.not_equal(
            table[:, 1, :, 1] * table[:, 0, :, 0],
            table[:, 1, :, 0] * table[:, 0, :, 1],
            out=out.reshape(len(table), -1, count << i),
        )
    return pack(differ)


def _all_ones(batch: Batch, seed: int, word: Word) -> Residues:
    """`[S, graph]`: the residue of D^n * Q[S]."""
    n, count = batch.shape
    q = np.empty((1 << n, count), word)
    q[0] = 1
    for v in range(n):  # the joint table of the nodes up to v
        zero, one = q[: 1 << v], q[1 << v : 2 << v]
        np.multiply(zero, _entries(seed, v, q.dtype).take(batch[v], axis=1), out=one)
        zero *= DENOMINATOR
        zero -= one
    for v in range(n):  # subset sums: "v is 0" becomes "v is anything"
        halves = q.reshape(-1, 2, count << v)
        halves[:, 0] += halves[:, 1]
    return q


@cache
def _entries(seed: int, node: int, word: np.dtype[np.uint32 | np.uint64]) -> Residues:
    """`[cell, parent mask]`: the numerator that applies in a cell of the earlier nodes."""
    masks = np.arange(1 << node)
    entries: Residues = numerators(seed, node)[masks[:, None] & masks].astype(word)
    return entries
