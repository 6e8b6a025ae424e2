"""The weakest dependence of a distribution: the least L1 among the statements that fail.

Fixed-point integers bound L1 from below for all statements at once. Statements are then measured
exactly, lowest bound first, until the next bound exceeds the least value found.
"""

from fractions import Fraction
from math import prod
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..errors import LimitError
from ..graphs.bits import Mask, members, pairs, subsets
from ..graphs.model import IndependenceModel
from ..graphs.statement import Statement
from ..notation.numbers import in_full, roughly
from .distribution import Distribution
from .holding import complement
from .sparse import SparseTable

MAX_WEAKEST_VISITS = 20_000_000
_MAX_MARGINAL_CELLS = 1 << 24
_BITS = 30  # of a probability, so that a sum of products fits in 63 bits


class Dependence(NamedTuple):
    statement: Statement
    l1: Fraction

    @property
    def measure(self) -> str:
        return f"L1 = {roughly(self.l1)}"

    def to_json(self) -> dict[str, Any]:
        return {"statement": self.statement.to_json(), "l1": in_full(self.l1)}


def weakest_dependence(distribution: Distribution, holding: IndependenceModel) -> Dependence | None:
    """Given its I(P). None if every statement holds."""
    table, bounds = distribution.table, _lower_bounds(distribution.table)
    failing = complement(holding).positions()
    best: Dependence | None = None
    for count, (i, j, given) in enumerate(sorted(failing, key=lambda s: bounds.get(s, 0))):
        if best and Fraction(bounds.get((i, j, given), 0), 1 << 2 * _BITS) >= best.l1:
            break
        if count * (len(table.weights) + 500) > MAX_WEAKEST_VISITS:
            raise LimitError("the joint table is too large to find its weakest dependence")
        l1 = table.l1([i], [j], members(given))
        if best is None or l1 < best.l1:
            best = Dependence(Statement.at(distribution.nodes, i, j, given), l1)
    return best


def _lower_bounds(table: SparseTable) -> dict[tuple[int, int, Mask], int]:
    """Each elementary statement's L1 from below, in units of 2^-60; none if that needs too much
    memory."""
    sizes = (table.cells.max(axis=1) + 2).tolist()
    n = len(sizes)
    if prod(sizes) > _MAX_MARGINAL_CELLS:
        return {}
    marginals = _all_marginals(table, sizes)
    bounds: dict[tuple[int, int, Mask], int] = {}
    for i, j in pairs(n):
        cut = marginals.reshape(prod(sizes[:i]), sizes[i], prod(sizes[i + 1 : j]), sizes[j], -1)
        p = np.ascontiguousarray(cut.transpose(1, 3, 0, 2, 4), np.int64)
        p = p.reshape(sizes[i], sizes[j], -1)
        l1 = np.zeros_like(p[0, 0])
        for u, v in np.ndindex(sizes[i] - 1, sizes[j] - 1):
            l1 += abs(p[u, v] * p[-1, -1] - p[u, -1] * p[-1, v])
        # Add up over the values of each conditioning set; the first variable ends up fastest.
        l1 = l1[None]
        for size in (size for v, size in enumerate(sizes) if v not in (i, j)):
            by_value = l1.reshape(len(l1), size, -1)
            l1 = np.concatenate([by_value[:, -1], by_value[:, :-1].sum(axis=1)])
        # Each marginal is short by under 2 units, so a term is off by under 2 units times the
        # sum of its four marginals, and those add up to sizes[i] * sizes[j] over all terms.
        error = sizes[i] * sizes[j] * 2 << _BITS
        sets = subsets((1 << n) - 1 - (1 << i) - (1 << j))
        bounds |= {(i, j, k): low - error for k, low in zip(sets, l1.ravel().tolist(), strict=True)}
    return bounds


def _all_marginals(table: SparseTable, sizes: list[int]) -> NDArray[np.int32]:
    """Rounded down, with the last place on each axis standing for "any value"."""
    fine = np.zeros(sizes, np.int64)
    fine[tuple(table.cells)] = (table.weights << 2 * _BITS) // table.total
    for v, size in enumerate(sizes):
        along = fine.reshape(prod(sizes[:v]), size, -1)
        along[:, -1] = along.sum(axis=1)
    return (fine >> _BITS).astype(np.int32)
