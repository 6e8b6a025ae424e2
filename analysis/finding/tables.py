"""Small integer tables: a few points drawn at random, each of the same weight."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import permutations

import numpy as np
from numpy.typing import NDArray

from ...algebra.sparse import SparseTable
from ...graphs.bits import Mask, mask_of, pairs, subsets
from .request import Request, Sizes

MAX_TABLE_GOALS = 700
_DRAWN, _DRAWN_ON_FEW, _KEPT = 2000, 10_000, 64

Points = NDArray[np.int8]
"""`[variable, point, table]`"""


def small_tables(
    request: Request, most: Sizes, states: int, points: int
) -> Iterator[tuple[SparseTable, NDArray[np.bool_]]]:
    """Tables in which all that is needed holds, each with the goals that it misses; best first."""
    values = _drawn(len(most), states, points)
    differ, kept = _differences(values), np.flatnonzero((most > values.max(axis=1).T).all(axis=1))
    for statement in (*request.holds, *(request.graph.local_statements() if request.graph else ())):
        parts = tuple(map(mask_of, statement.locate(request.needed.index)))
        kept = kept[_holding(differ[:, :, kept], [parts])[0]]
    goals, differ = request.goals[:MAX_TABLE_GOALS], differ[:, :, kept]
    holding = iter(_holding(differ, [(1 << i, 1 << j, k) for goal in goals for i, j, k in goal]))
    missed = np.ones((len(goals), len(kept)), bool)
    for row, goal in zip(missed, goals, strict=True):
        for _ in goal:
            row &= next(holding)
    cells = (1 / (differ == 0).sum(axis=0)).sum(axis=0).round()
    seen = set()
    for table in np.lexsort((cells, missed.sum(axis=0)))[:_KEPT]:
        if (key := missed[:, table].tobytes()) not in seen:
            seen.add(key)
            yield SparseTable.of(values[:, :, kept[table]], [1] * points), missed[:, table]


@lru_cache(maxsize=32)
def _drawn(n: int, states: int, points: int) -> Points:
    random = np.random.default_rng([n, states, points])
    count = _DRAWN if n > 4 else min(_DRAWN_ON_FEW, 4 * states ** (n * (points - 1)))
    sizes = random.integers(2, states + 1, (n, 1, count), np.int8)
    values = random.integers(12, size=(n, points, count), dtype=np.int8) % sizes
    if n > 4:  # among many variables, an example often needs most to be constant or copies
        copies = random.random((n, 1, count)) < random.random(count)
        values = np.where(copies, values[random.integers(2, size=n)] % 2, values)
        return np.where(random.random((n, 1, count)) < 2 * random.random(count), values, 0)
    # On a few, keep one table of each structure and take it in every order of the variables.
    sides = [(1 << i, 1 << j) for i, j in pairs(n)]
    statements = [(u, v, w) for u, v in sides for w in subsets((1 << n) - 1 - u - v)]
    holding = _holding(_differences(values), statements)
    _, first = np.unique((1 << np.arange(len(holding))) @ holding, return_index=True)
    return np.concatenate([values[:, :, first][list(p)] for p in permutations(range(n))], axis=2)


def _differences(values: Points) -> NDArray[np.int16]:
    """`[point, point, table]`: the mask of the variables on which two points differ."""
    differ = np.zeros((values.shape[1], *values.shape[1:]), np.int16)
    for v, own in enumerate(values):
        differ |= (own[:, None] != own) * np.int16(1 << v)
    return differ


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
