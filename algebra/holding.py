"""I(P), exactly.

Most statements fail, and one cell shows it: a probe tests every statement at the values of one
cell at once. Each statement that is left is then tested on the whole table. If it holds, so does
all that follows by the semigraphoid axioms; if not, the cell where it fails is the next probe.
"""

import numpy as np

from ..errors import LimitError
from ..graphs.bits import lanes_without, members, pair_index, pairs, set_bits
from ..graphs.model import IndependenceModel
from ..graphs.semigraphoid import close
from .sparse import SparseTable

MAX_HOLDING_VARIABLES = 16
MAX_CELL_VISITS = 200_000_000


def holding_statements(table: SparseTable, known: IndependenceModel) -> IndependenceModel:
    """Every statement that holds in the table, given a semigraphoid of some that do."""
    n = len(known.nodes)
    if n > MAX_HOLDING_VARIABLES:
        raise LimitError(
            f"all statements of a distribution are found for up to {MAX_HOLDING_VARIABLES} "
            f"variables, not {n}; take a marginal, or ask about single statements"
        )
    holding, free = list(known.lanes), lanes_without(n)
    unsettled = [free[i] & free[j] & ~holding[pair_index(i, j)] for i, j in pairs(n)]
    _probe(table, len(table.weights) // 3, unsettled)
    visits = 0
    for pair, (i, j) in enumerate(pairs(n)):
        for given in sorted(set_bits(unsettled[pair]), key=int.bit_count, reverse=True):
            if not (unsettled[pair] & ~holding[pair]) >> given & 1:
                continue
            if (visits := visits + len(table.weights) + (n << n >> 2)) > MAX_CELL_VISITS:
                raise LimitError(
                    "the table is too large, and has too many independences, to confirm them all; "
                    "take a marginal, or ask about single statements"
                )
            cells, joint, product, _ = table.sides([i], [j], members(given))
            # Both products have the same sum, so the cells of weight zero need no test.
            if (failing := np.flatnonzero(joint != product)).size:
                _probe(table, cells[failing[len(failing) // 2]], unsettled)
            else:
                holding[pair] |= 1 << given
                holding = list(close(n, holding))
    return IndependenceModel(known.nodes, tuple(holding))


def _probe(table: SparseTable, cell: int, unsettled: list[int]) -> None:
    """Strike out the statements that fail at the values of one cell."""
    n = len(table.cells)
    agreeing = (1 << np.arange(n)) @ (table.cells == table.cells[:, [cell]])
    q = np.zeros(1 << n, object)
    np.add.at(q, agreeing, table.weights)
    for v in range(n):  # superset sums: q[S] becomes the weight of agreeing on at least S
        halves = q.reshape(-1, 2, 1 << v)
        halves[:, 0] += halves[:, 1]
    weight = q.tolist()
    for pair, (i, j) in enumerate(pairs(n)):
        a, b = 1 << i, 1 << j
        still = bytearray(len(weight) // 8 + 1)
        for k in set_bits(unsettled[pair]):
            if weight[k | a | b] * weight[k] == weight[k | a] * weight[k | b]:
                still[k >> 3] |= 1 << (k & 7)
        unsettled[pair] = int.from_bytes(still, "little")
