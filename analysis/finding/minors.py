"""The equations of statements, on batches of dense tables at once.

Weights are floats, for the speed of matrix products. So all this only proposes
candidates: `Request.is_met_by` decides.
"""

from collections.abc import Iterable, Sequence
from functools import lru_cache, reduce
from math import prod

import numpy as np
from numpy.typing import NDArray

from ...algebra.sparse import SparseTable
from ...graphs.bits import members
from ...graphs.dag import Dag
from .request import Elementary, Request, Sizes

Weights = NDArray[np.float64]

MAX_WATCHED_MINORS = 12_000


def margins(sizes: Sizes, tables: Weights) -> Weights:
    """From `[cell, table]` to all marginals: each variable gains a last state, "summed out"."""
    first, second = _summing(sizes[: len(sizes) // 2]), _summing(sizes[len(sizes) // 2 :])
    half = first @ tables.reshape(first.shape[1], -1)
    return (second @ half.reshape(len(first), second.shape[1], -1)).reshape(-1, tables.shape[1])


@lru_cache(maxsize=64)
def _summing(sizes: Sizes) -> Weights:
    blocks = [np.vstack([np.eye(k), np.ones(k)]) for k in sizes]
    return reduce(lambda a, b: np.kron(a, b).astype(float), blocks, np.ones((1, 1)))


def margin_count(sizes: Sizes) -> int:
    return prod(k + 1 for k in sizes)


def places(sizes: Sizes, statements: Iterable[Elementary]) -> NDArray[np.intp]:
    """`[4, minor]`: where P(u,v,w), P(w), P(u,w) and P(v,w) stand among the margins."""
    return np.hstack([np.zeros((4, 0), np.intp), *(_places(sizes, *s) for s in statements)])


@lru_cache(maxsize=4096)
def _places(sizes: Sizes, i: int, j: int, given: int) -> NDArray[np.intp]:
    def offsets(v: int, first: int) -> NDArray[np.intp]:
        return (np.arange(first, sizes[v]) - sizes[v]) * margin_count(sizes[v + 1 :])

    w = np.array([margin_count(sizes) - 1])
    for k in members(given):
        w = np.add.outer(w, offsets(k, 0)).ravel()
    # The minors at state 0 of either side follow from the others.
    u, v, w = np.meshgrid(offsets(i, 1), offsets(j, 1), w)
    return np.array([u + v + w, w, u + w, v + w]).reshape(4, -1)


def nonzero(terms: Weights) -> NDArray[np.bool_]:
    """Which minors are not zero, from the margins at their `places`."""
    first, second = terms[0] * terms[1], terms[2] * terms[3]
    differ: NDArray[np.bool_] = abs(first - second) > 1e-5 * first
    return differ


class Goals:
    """The first goals of a request, as many as can be watched cheaply."""

    def __init__(self, sizes: Sizes, goals: Sequence[Sequence[Elementary]]) -> None:
        blocks, self._starts, self.minors = [places(sizes, [])], [], 0
        for group in goals:
            if self.minors > MAX_WATCHED_MINORS:
                break
            blocks.append(places(sizes, group))
            self._starts.append(self.minors)
            self.minors += blocks[-1].shape[1]
        self._places = np.hstack(blocks)

    def __len__(self) -> int:
        return len(self._starts)

    def missed(self, all_margins: Weights) -> NDArray[np.bool_]:
        """`[goal, table]`: whether every statement of the goal holds."""
        differ = nonzero(all_margins[self._places])
        return ~np.logical_or.reduceat(differ, self._starts) if self._starts else differ


class Family:
    """The networks on one DAG with given numbers of states, and what is asked of them."""

    def __init__(self, request: Request, graph: Dag, sizes: Sizes) -> None:
        self.sizes = sizes
        self.goals = Goals(sizes, request.goals)
        self.equations = places(sizes, request.equations(graph))
        cells = np.indices(sizes).reshape(len(sizes), -1)
        axes = [[*parents, v] for v, parents in enumerate(graph.parent_lists)]
        self.shapes = [tuple(sizes[u] for u in own) for own in axes]
        self.entries = [
            np.ravel_multi_index(tuple(cells[own]), shape)
            for own, shape in zip(axes, self.shapes, strict=True)
        ]
        """For each node, the entry of its CPT that each cell of the joint table uses."""
        self.work = 0
        """Roughly, how many numbers have been computed in searches of this family."""

    def missed(self, joints: Weights) -> NDArray[np.bool_]:
        """`[goal, table]`, for tables as `[cell, table]`."""
        self.work += joints.shape[1] * (margin_count(self.sizes) + 4 * self.goals.minors)
        return self.goals.missed(margins(self.sizes, joints))

    def table(self, cpts: Sequence[Sequence[int]]) -> SparseTable:
        """The exact joint table, from the numerators of each CPT."""
        factors = zip(cpts, self.entries, strict=True)
        weights = np.prod([np.array(cpt, object)[entries] for cpt, entries in factors], axis=0)
        return SparseTable.of(np.indices(self.sizes).reshape(len(self.sizes), -1), weights)
