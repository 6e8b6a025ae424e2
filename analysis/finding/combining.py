"""New tables from old, with the same independences or with just the common ones."""

from collections.abc import Callable, Iterator, Mapping
from itertools import combinations
from math import log, prod

import numpy as np

from ...algebra.distribution import Distribution
from ...algebra.sparse import SparseTable
from ...graphs.bits import mask_of
from ...graphs.model import IndependenceModel
from ...graphs.packing import Packed, pack_model
from ...graphs.statement import Statement
from ...notation.names import letters
from ..products import Generator, product
from ..structure import catalogue
from .request import Request, Sizes

MAX_PRODUCT_CELLS = 20_000


def sizes_of(table: SparseTable) -> Sizes:
    return tuple((table.cells.max(axis=1) + 1).tolist())


def compact(table: SparseTable) -> SparseTable:
    """Without the states that never occur."""
    cells = [np.unique(values, return_inverse=True)[1] for values in table.cells]
    return SparseTable.of(np.array(cells), table.weights)


def split(table: SparseTable, sizes: Sizes) -> SparseTable:
    """With more states, by cutting one into equal parts. That changes no independence."""
    for v, (used, size) in enumerate(zip(sizes_of(table), sizes, strict=True)):
        if (parts := size - used + 1) > 1:
            cut = table.cells[v] == used - 1
            cells = np.hstack([table.cells[:, ~cut], table.cells[:, cut].repeat(parts, axis=1)])
            cells[v, (~cut).sum() :] += np.tile(np.arange(parts), cut.sum())
            weights = [table.weights[~cut] * parts, table.weights[cut].repeat(parts)]
            table = SparseTable.of(cells, np.concatenate(weights))
    return table


def merged(table: SparseTable, serves: Callable[[SparseTable], bool]) -> SparseTable:
    """With two states made one wherever the result still serves."""
    for v, size in enumerate(sizes_of(table)):
        for kept, gone in combinations(range(min(size, 6)) if size > 2 else (), 2):
            if {kept, gone} <= set(table.cells[v].tolist()):
                cells = table.cells.copy()
                cells[v, cells[v] == gone] = kept
                if serves(smaller := SparseTable.of(cells, table.weights)):
                    table = smaller
    return compact(table)


def covering_product(samples: Mapping[int, SparseTable], most: Sizes) -> SparseTable | None:
    """A small product that misses no goal, of tables listed by the mask of the goals they miss.

    A product has a tuple of states for each variable, and the independences common to its factors.
    """
    best, fewest = None, MAX_PRODUCT_CELLS
    cost = {missed: log(len(table.weights)) + 0.01 for missed, table in samples.items()}
    for first in sorted(samples, key=lambda m: (m.bit_count(), cost[m]))[:40]:
        chosen, left = [samples[first]], first
        while left:
            step = max(samples, key=lambda m: (left & ~m).bit_count() / cost[m])
            if not left & ~step:
                return None
            chosen.append(samples[step])
            left &= step
        cells = prod(len(table.weights) for table in chosen)
        sizes = map(prod, zip(*map(sizes_of, chosen), strict=True))
        if cells < fewest and all(k <= top for k, top in zip(sizes, most, strict=True)):
            best, fewest = chosen, cells
    if best is None:
        return None
    same = tuple(range(len(most)))
    return product(len(most), [Generator(Distribution.numbered(t), same) for t in best]).table


def atlas_tables(request: Request) -> Iterator[SparseTable]:
    """The atlas's witnesses on up to four variables, with any others constant.

    On up to four variables the last one meets every request that can be met with zeros.
    """
    n = len(request.nodes)
    size = min(n, 4)
    spans = [mask_of(goal[0][:2]) for goal in request.goals]
    for kept in combinations(range(n), size):
        if not any(span & mask_of(kept) == span for span in spans):
            continue
        # A constant is independent of everything, and it makes no difference to be given it.
        names = dict(zip(kept, letters(size), strict=True))
        needed = (
            Statement(names[i], names[j], [names[v] for v in kept if given >> v & 1])
            for i, j, given in request.needed.positions()
            if i in names and j in names
        )
        packed = pack_model(IndependenceModel.of(letters(size), needed))
        for witness in _witnesses(size, packed):
            cells = np.zeros((n, len(witness.weights)), int)
            cells[list(kept)] = witness.cells
            yield SparseTable.of(cells, witness.weights)


def _witnesses(n: int, needed: Packed) -> Iterator[SparseTable]:
    """For each statement that can fail, the sparsest witness; then one in which they all do."""
    common = -1
    for packed, structure in catalogue(n).items():
        if not needed & ~packed and common & ~packed:
            common &= packed
            yield structure.witness.table
    yield catalogue(n)[common].witness.table
