"""Literal expansion: the polynomials straight from their definition, with no use of the graph's
structure beyond the product itself. It is the slow cross-check of splits and points."""

from collections.abc import Sequence
from functools import reduce
from itertools import product
from typing import Any

import numpy as np
from flint import fmpz_mpoly_ctx
from numpy.typing import NDArray

from ..graphs.bits import Mask, members
from ..graphs.dag import Dag
from ..graphs.dimension import dimension
from .parametrisation import cpt_row


class JointPolynomials:
    """A DAG's joint table as polynomials in its CPT parameters, with memoised marginals."""

    def __init__(self, dag: Dag, counts: Sequence[int]) -> None:
        ring = fmpz_mpoly_ctx.get(("t", dimension(dag, counts)), "lex")
        parameters = iter(ring.gens())
        tables = []
        for v, parents in enumerate(dag.parent_lists):
            shape = [counts[u] if u == v or u in parents else 1 for u in range(len(counts))]
            tables.append(np.empty(shape, object))
            rows = np.moveaxis(tables[-1], v, -1)
            for row in np.ndindex(rows.shape[:-1]):
                free = [next(parameters) for _ in range(counts[v] - 1)]
                for state, entry in enumerate(cpt_row(free)):
                    rows[(*row, state)] = entry
        self._counts = counts
        self._marginals = {(1 << len(counts)) - 1: reduce(np.multiply, tables)}

    def marginal(self, kept: Mask) -> NDArray[Any]:
        """The table of some variables; the axes of the others have length one."""
        if kept not in self._marginals:
            v = members(~kept & (1 << len(self._counts)) - 1)[-1]
            self._marginals[kept] = self.marginal(kept | 1 << v).sum(axis=v, keepdims=True)
        return self._marginals[kept]

    def vanishes(self, i: int, j: int, given: Mask) -> bool:
        """Whether P(u,v,w)P(w) - P(u,w)P(v,w) is the zero polynomial at all values."""
        kept = given | 1 << i | 1 << j
        both, neither, first, second = np.broadcast_arrays(
            *map(self.marginal, (kept, given, given | 1 << i, given | 1 << j))
        )
        # Values of u sum to zero, and so do those of v, so state 0 adds nothing. The last states
        # come first: their polynomials are the shortest.
        values = [
            range(size - 1, 0 if v in (i, j) else -1, -1) for v, size in enumerate(both.shape)
        ]
        return all(
            both[cell] * neither[cell] == first[cell] * second[cell] for cell in product(*values)
        )
