"""From a network's tables to its joint table, or to a marginal by variable elimination."""

from collections.abc import Iterable, Sequence
from functools import reduce
from math import prod
from typing import NamedTuple

import numpy as np

from ..errors import LimitError
from ..graphs.dag import Dag
from ..graphs.paths import reachable
from .sparse import Integers, SparseTable

MAX_TABLE_CELLS = 2_000_000


class Factor(NamedTuple):
    axes: tuple[int, ...]
    """The variable along each axis."""
    weights: Integers


def joint_table(factors: Sequence[Factor], order: Sequence[int]) -> SparseTable:
    """The non-zero cells of the product, grown one node at a time."""
    # A first pass finds the cells alone, so that too many are refused before any arithmetic.
    columns: dict[int, np.ndarray[tuple[int, ...], np.dtype[np.int32]]] = {}
    steps = []
    for v in order:
        *parents, _ = factors[v].axes
        count = len(columns[order[0]]) if columns else 1
        table = factors[v].weights
        row = (
            np.ravel_multi_index([columns[p] for p in parents], table.shape[:-1])
            if parents
            else np.zeros(count, int)
        )
        possible = table.reshape(-1, table.shape[-1]) != 0
        require_cells(int(possible.sum(axis=1)[row].sum()), "the joint table")
        cell, state = np.nonzero(possible[row])
        columns = {u: values[cell] for u, values in columns.items()} | {v: state.astype(np.int32)}
        steps.append((cell, table.ravel(), row[cell] * table.shape[-1] + state))
    weights = np.ones(1, object)
    for cell, entries, chosen in steps:
        weights = weights[cell] * entries[chosen]
    return SparseTable.of(np.array([columns[v] for v in range(len(order))]), weights)


class Elimination(NamedTuple):
    """A way to sum all but some variables out of the tables of their ancestors."""

    ancestors: list[int]
    order: list[int]
    cost: int
    """The cells of all the products on the way."""
    widest: int


def plan_elimination(
    graph: Dag, factors: Sequence[Factor], kept: Iterable[int], fixed: Iterable[int] = ()
) -> Elimination:
    """Greedily eliminate the variable whose product is smallest. Fixed ones have one value."""
    kept, fixed = set(kept), set(fixed)
    ancestors = sorted(reachable(kept | fixed, graph.parent_lists))
    size = {v: factors[v].weights.shape[-1] for v in ancestors}
    around: dict[int, set[int]] = {v: set() for v in ancestors if v not in fixed}
    for v in ancestors:
        for u in (free := set(factors[v].axes) - fixed):
            around[u] |= free
    cells = {v: prod(size[u] for u in around[v]) for v in around if v not in kept}
    order, costs = [], [prod(size[v] for v in kept)]
    while cells and costs[-1] <= MAX_TABLE_CELLS:
        v = min(cells, key=cells.__getitem__)
        order.append(v)
        costs.append(cells.pop(v))
        for u in around[v] - {v}:
            around[u] = (around[u] | around[v]) - {v}
            if u in cells:
                cells[u] = prod(size[w] for w in around[u])
    return Elimination(ancestors, order, sum(costs), max(costs))


def marginal_table(
    graph: Dag, factors: Sequence[Factor], kept: Sequence[int], plan: Elimination | None = None
) -> SparseTable:
    plan = plan or plan_elimination(graph, factors, kept)
    require_cells(plan.widest, "a table on the way to this marginal")
    pending = [factors[v] for v in plan.ancestors]
    for v in plan.order:
        involved = [factor for factor in pending if v in factor.axes]
        others = tuple({u for factor in involved for u in factor.axes} - {v})
        summed = _product(involved, (v, *others)).sum(axis=0)
        pending = [factor for factor in pending if v not in factor.axes]
        if others:  # a factor with no axes only scales the table
            pending.append(Factor(others, summed))
    dense = _product(pending, tuple(kept))
    cells = np.nonzero(dense)
    return SparseTable(np.array(cells, np.int32), dense[cells])


def _product(factors: Iterable[Factor], axes: tuple[int, ...]) -> Integers:
    aligned = []
    for factor in sorted(factors, key=lambda factor: factor.weights.size):
        places = [axes.index(v) for v in factor.axes]
        absent = tuple(place for place in range(len(axes)) if place not in places)
        aligned.append(np.expand_dims(factor.weights.transpose(np.argsort(places)), absent))
    return reduce(np.multiply, aligned)


def require_cells(cells: int, what: str) -> None:
    if cells > MAX_TABLE_CELLS:
        raise LimitError(
            f"{what} has more than the limit of {MAX_TABLE_CELLS:,} cells; "
            "ask about fewer variables at a time"
        )
