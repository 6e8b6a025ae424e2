"""I(P), exactly.

Most statements fail, and one cell shows it: a probe tests every statement at the values of one
cell at once. What is left is tested on the whole table, in statements as wide as may yet hold. If
one holds, so does all that follows by the semigraphoid axioms. If not, the cell where it fails is
the next probe, and strikes out one of its elementary parts.
"""

from collections.abc import Sequence

import numpy as np

from ..errors import LimitError
from ..graphs.bits import Lanes, Mask, lanes_without, members, pairs, set_bits
from ..graphs.model import IndependenceModel, elementary_parts
from ..graphs.semigraphoid import close
from .sparse import SparseTable

MAX_HOLDING_VARIABLES = 16
MAX_CELL_VISITS = 40_000_000


def holding_statements(table: SparseTable, known: IndependenceModel) -> IndependenceModel:
    """Every statement that holds in the table, given a semigraphoid of some that do."""
    n = len(known.nodes)
    require_few_variables(n)
    holding = list(known.lanes)
    unsettled = surviving(table, len(table.weights) // 3, complement(known).lanes)
    visits = 0
    for pair, (i, j) in enumerate(pairs(n)):
        while candidates := unsettled[pair] & ~holding[pair]:
            if (visits := visits + len(table.weights) + (n << n >> 2)) > MAX_CELL_VISITS:
                raise LimitError(
                    "the table is too large, and has too many independences, to confirm them all; "
                    "take a marginal, or ask about single statements"
                )
            possible = [a | b for a, b in zip(unsettled, holding, strict=True)]
            statement = _widened(n, possible, 1 << i, 1 << j, candidates.bit_length() - 1)
            if (cell := failing_cell(table, *statement)) is not None:
                unsettled = surviving(table, cell, unsettled)
            else:
                for part, sets in elementary_parts(*statement):
                    holding[part] |= sets
                holding = list(close(n, holding))
    return IndependenceModel(known.nodes, tuple(holding))


def _widened(
    n: int, possible: Sequence[Lanes], left: Mask, right: Mask, given: Mask
) -> tuple[Mask, Mask, Mask]:
    """Move variables into the sides while no part is known to fail: one test then settles many."""
    for v in members((1 << n) - 1 - left - right):
        bit = 1 << v
        for wider in ((left, right | bit, given & ~bit), (left | bit, right, given & ~bit)):
            if all(possible[pair] & sets == sets for pair, sets in elementary_parts(*wider)):
                left, right, given = wider
                break
    return left, right, given


def require_few_variables(n: int) -> None:
    if n > MAX_HOLDING_VARIABLES:
        raise LimitError(
            f"all statements of a distribution are found for up to {MAX_HOLDING_VARIABLES} "
            f"variables, not {n}; take a marginal, or ask about single statements"
        )


def complement(model: IndependenceModel) -> IndependenceModel:
    """The elementary statements that a model lacks."""
    n = len(model.nodes)
    free = lanes_without(n)
    return IndependenceModel(model.nodes, tuple(free[i] & free[j] for i, j in pairs(n))) - model


def failing_cell(table: SparseTable, left: Mask, right: Mask, given: Mask) -> int | None:
    """A cell at whose values the statement fails, or None if it holds."""
    cells, joint, product, _ = table.sides(members(left), members(right), members(given))
    # Both products have the same sum, so the cells of weight zero need no test.
    failing = np.flatnonzero(joint != product)
    return int(cells[failing[len(failing) // 2]]) if failing.size else None


def surviving(table: SparseTable, cell: int, statements: Sequence[Lanes]) -> list[Lanes]:
    """Those of the statements whose equation is true at the values of one cell."""
    weight = table.agreement(cell)
    left = []
    for (i, j), lanes in zip(pairs(len(table.cells)), statements, strict=True):
        a, b = 1 << i, 1 << j
        still = bytearray(len(weight) // 8 + 1)
        for k in set_bits(lanes):
            if weight[k | a | b] * weight[k] == weight[k | a] * weight[k | b]:
                still[k >> 3] |= 1 << (k & 7)
        left.append(int.from_bytes(still, "little"))
    return left
