"""Small integer tables: a few points drawn at random, each of the same weight."""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import permutations, product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...algebra.sparse import SparseTable
from ...graphs.bits import Mask, mask_of, members, pairs, subsets
from .request import Elementary, Request, Sizes

FEW = 4
"""Up to so many variables, one stock of tables serves all requests."""
MAX_TABLE_GOALS = 700
_DRAWN, _KEPT, _TESTS = 2000, 64, 100_000
_STOCKED = 6000
_GRIDS = (*((1, k) for k in range(2, 10)), *product((2,), range(2, 7)), (3, 3), (3, 4))

Sample = tuple[SparseTable, int]
"""A table in which all that is needed seems to hold, and the mask of the goals that it misses."""
Points = NDArray[np.int8]
"""`[variable, point, table]`"""


def small_tables(request: Request, most: Sizes) -> Iterator[Sample]:
    """Tables in which all that is needed holds: those with few points and few missed goals."""
    for states in range(2, min(max(most), 4) + 1):
        if len(most) <= FEW:
            yield from _from_stock(request, most, _stock(len(most), states))
        else:
            for points in range(states, 9):
                yield from _sifted(request, most, _mostly_trivial(len(most), states, points))


class _Stock(NamedTuple):
    """The sparsest table drawn of each structure. Arrays are `[order of the variables, table]`."""

    tables: list[NDArray[np.int8]]
    structures: NDArray[np.int64]
    """Bit b is set if statement b of `_statements` holds."""
    sizes: NDArray[np.int8]
    """With a last axis for the variables."""


def _from_stock(request: Request, most: Sizes, stock: _Stock) -> Iterator[Sample]:
    """One that misses no goal, or else each that no sparser one outdoes."""
    statements, orders = _statements(len(most)), list(permutations(range(len(most))))
    needed = mask_of(map(statements.index, request.needed.positions()))
    fits = (stock.structures & needed == needed) & (stock.sizes <= most).all(axis=2)
    tables, order = np.nonzero(fits.T)
    missed = np.zeros(len(tables), np.int64)
    for g, goal in enumerate(request.goals[:62]):  # as many as fit in a word
        group = mask_of(map(statements.index, goal))
        missed |= (stock.structures[order, tables] & group == group) << g
    left = np.arange(len(missed)) if missed.all() else np.flatnonzero(missed == 0)
    while len(left):
        points = stock.tables[tables[left[0]]][list(orders[order[left[0]]])]
        yield SparseTable.of(points, [1] * points.shape[1]), int(missed[left[0]])
        left = left[missed[left[0]] & ~missed[left] != 0]


@cache
def _statements(n: int) -> list[Elementary]:
    everything = (1 << n) - 1
    return [(i, j, k) for i, j in pairs(n) for k in subsets(everything - (1 << i) - (1 << j))]


@cache
def _stock(n: int, states: int) -> _Stock:
    statements, bits = _statements(n), 1 << np.arange(len(_statements(n)))
    best: dict[int, tuple[int, NDArray[np.int8]]] = {}
    for grid in _GRIDS:
        values = _on_grid(n, states, *grid)
        differ = _differences(values)
        structures = bits @ _holding(differ, [(1 << i, 1 << j, k) for i, j, k in statements])
        cells = _cells(differ)
        order = np.argsort(cells, kind="stable")
        for t in order[np.unique(structures[order], return_index=True)[1]].tolist():
            cost, key = int(cells[t]), int(structures[t])
            if key not in best or cost < best[key][0]:
                best[key] = cost, values[:, :, t]
    keys = sorted(best, key=lambda key: best[key][0])
    tables, holding = [best[key][1] for key in keys], np.array(keys) & bits[:, None] != 0
    sizes, orders = np.array([t.max(axis=1) for t in tables]) + 1, list(permutations(range(n)))
    moved = [
        [
            statements.index((min(p[i], p[j]), max(p[i], p[j]), mask_of(p[v] for v in members(k))))
            for i, j, k in statements
        ]
        for p in orders
    ]
    return _Stock(tables, bits @ holding[moved], sizes[:, orders].transpose(1, 0, 2))


def _on_grid(n: int, states: int, rows: int, columns: int) -> Points:
    """A variable that depends on the row alone is independent of one that depends on the column."""
    random = np.random.default_rng([n, states, rows, columns])
    count = min(_STOCKED, 4 * states ** (n * (rows * columns - 1)), 2 * 8**n)
    sizes = random.integers(2, states + 1, (n, 1, 1, count), np.int8)
    values = random.integers(12, size=(n, rows, columns, count), dtype=np.int8) % sizes
    if rows > 1:
        values[0], values[1] = values[0, :, :1], values[1, :1]
        values = np.where(random.random((n, 1, 1, count)) < 0.1, values[:, :1], values)
    return np.asarray(values, np.int8).reshape(n, -1, count)


def _mostly_trivial(n: int, states: int, points: int) -> Points:
    """Among many variables, an example often needs most to be constants or copies."""
    random = np.random.default_rng([n, states, points])
    sizes = random.integers(2, states + 1, (n, 1, _DRAWN), np.int8)
    values = random.integers(12, size=(n, points, _DRAWN), dtype=np.int8) % sizes
    copies = random.random((n, 1, _DRAWN)) < random.random(_DRAWN)
    values = np.where(copies, values[random.integers(2, size=n)] % 2, values)
    return np.where(random.random((n, 1, _DRAWN)) < 2 * random.random(_DRAWN), values, 0)


def _sifted(request: Request, most: Sizes, values: Points) -> Iterator[Sample]:
    """The best of a batch, with one table for each set of missed goals."""
    differ, kept = _differences(values), np.flatnonzero((most > values.max(axis=1).T).all(axis=1))
    for statement in (*request.holds, *(request.graph.local_statements() if request.graph else ())):
        parts = tuple(map(mask_of, statement.locate(request.needed.index)))
        kept = kept[_holding(differ[:, :, kept], [parts])[0]]
    goals = [goal[:_KEPT] for goal in request.goals[:MAX_TABLE_GOALS]]
    kept = kept[: _TESTS // max(1, sum(map(len, goals)))]
    differ = differ[:, :, kept]
    holding = iter(_holding(differ, [(1 << i, 1 << j, k) for goal in goals for i, j, k in goal]))
    missed = np.ones((len(goals), len(kept)), bool)
    for row, goal in zip(missed, goals, strict=True):
        for _ in goal:
            row &= next(holding)
    seen = set()
    for table in np.lexsort((_cells(differ), missed.sum(axis=0)))[:_KEPT]:
        if (mask := mask_of(np.flatnonzero(missed[:, table]).tolist())) not in seen:
            seen.add(mask)
            yield SparseTable.of(values[:, :, kept[table]], [1] * values.shape[1]), mask


def _differences(values: Points) -> NDArray[np.int16]:
    """`[point, point, table]`: the mask of the variables on which two points differ."""
    differ = np.zeros((values.shape[1], *values.shape[1:]), np.int16)
    for v, own in enumerate(values):
        differ |= (own[:, None] != own) * np.int16(1 << v)
    return differ


def _cells(differ: NDArray[np.int16]) -> NDArray[np.int64]:
    """For each table, the number of points that differ from all earlier ones."""
    earlier = np.tri(len(differ), k=-1, dtype=bool)[:, :, None]
    return np.asarray((~((differ == 0) & earlier).any(axis=1)).sum(axis=0))


def _holding(
    differ: NDArray[np.int16], statements: Sequence[tuple[Mask, ...]]
) -> list[NDArray[np.bool_]]:
    """For each statement, the tables in which its equation is true at every point."""
    sets = {part | w for u, v, w in statements for part in (0, u, v, u | v)}
    weight = {part: (differ & part == 0).sum(axis=0, dtype=np.int16) for part in sets}
    return [
        np.all(weight[u | v | w] * weight[w] == weight[u | w] * weight[v | w], axis=0)
        for u, v, w in statements
    ]
