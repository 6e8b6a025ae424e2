"""Joint tables of integer weights, kept as their non-zero cells. Variables are positions."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

Integers = NDArray[np.object_]
"""Python integers, which never overflow."""


@dataclass(frozen=True, eq=False)
class SparseTable:
    cells: NDArray[np.int32]
    """`[variable, cell]`: the position of each value. Cells are distinct and sorted."""
    weights: Integers

    @classmethod
    def of(cls, cells: NDArray[Any], weights: Sequence[int] | Integers) -> SparseTable:
        """Sort the cells, add up those that repeat, and drop the zeros."""
        first, _, sums = _group(cells, np.asarray(weights, object))
        kept = sums != 0
        return cls(np.ascontiguousarray(cells[:, first[kept]], np.int32), sums[kept])

    @cached_property
    def total(self) -> int:
        return int(self.weights.sum())

    def marginal(self, variables: Sequence[int]) -> SparseTable:
        return SparseTable.of(self.cells[list(variables)], self.weights)

    def agreement(self, cell: int) -> list[int]:
        """For each mask S, the weight of the cells that agree with this one on all of S."""
        n = len(self.cells)
        agreeing = (1 << np.arange(n)) @ (self.cells == self.cells[:, [cell]])
        q = np.zeros(1 << n, object)
        np.add.at(q, agreeing, self.weights)
        for v in range(n):  # superset sums: "on exactly S" becomes "on at least S"
            halves = q.reshape(-1, 2, 1 << v)
            halves[:, 0] += halves[:, 1]
        return list(q)

    def sides(
        self, left: Sequence[int], right: Sequence[int], given: Sequence[int]
    ) -> tuple[NDArray[np.intp], Integers, Integers, int]:
        """On each non-zero (u, v, w): one of its cells, P(u,v,w)P(w) and P(u,w)P(v,w), as weights;
        and the sum of P(w)^2, which either product adds up to over all values."""
        first, _, joint = _group(self.cells[[*left, *right, *given]], self.weights)
        cells = self.cells[:, first]
        _, w, on_w = _group(cells[list(given)], joint)
        _, uw, on_uw = _group(cells[[*left, *given]], joint)
        _, vw, on_vw = _group(cells[[*right, *given]], joint)
        return first, joint * on_w[w], on_uw[uw] * on_vw[vw], int((on_w * on_w).sum())

    def l1(self, left: Sequence[int], right: Sequence[int], given: Sequence[int]) -> Fraction:
        _, joint, product, whole = self.sides(left, right, given)
        # Where P(u,v,w) is zero the term is P(u,w)P(v,w): the rest of that product's sum.
        return Fraction(abs(joint - product).sum() + whole - product.sum(), self.total**2)


def _group(
    cells: NDArray[Any], weights: Integers
) -> tuple[NDArray[np.intp], NDArray[np.intp], Integers]:
    """For the distinct columns in order: where one stands; each column's group; the sums."""
    keys, bound = np.zeros(len(weights), np.int64), 1
    for values in cells:
        size = int(values.max()) + 1
        if bound * size >= 1 << 62:  # renumber before the key would overflow
            keys, bound = np.unique(keys, return_inverse=True)[1], len(keys)
        keys, bound = keys * size + values, bound * size
    _, first, group = np.unique(keys, return_index=True, return_inverse=True)
    if len(first) == len(keys):
        return first, group, weights[first]
    sums = np.zeros(len(first), object)
    np.add.at(sums, group, weights)
    return first, group, sums
