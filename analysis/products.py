"""Every independence structure of a categorical distribution on up to four variables.

The product of two distributions, with a pair of states for each variable, has the intersection of
their structures. All structures arise so from 13 irreducible types, whose distributions are in
`irreducibles.json`. That there are no others rests on Matúš and Studený's classification.
"""

import json
from collections.abc import Sequence
from functools import cache, reduce
from heapq import heappop, heappush
from importlib.resources import files
from typing import NamedTuple

import numpy as np

from ..algebra.distribution import Distribution
from ..algebra.holding import complement
from ..algebra.sparse import SparseTable
from ..graphs.model import IndependenceModel
from ..graphs.packing import Packed, pack_model, relabellings
from ..notation.names import letters


class Generator(NamedTuple):
    """An irreducible distribution, or a marginal of one, with its variables relabelled."""

    base: Distribution
    labels: tuple[int, ...]
    """Variable v of the base becomes variable `labels[v]`."""

    def table(self) -> SparseTable:
        return self.base.relabelled(self.labels).table


def product(n: int, generators: Sequence[Generator]) -> Distribution:
    point = SparseTable.of(np.zeros((n, 1), int), [1])
    return Distribution.numbered(
        reduce(_times, (generator.table() for generator in generators), point)
    )


def _times(first: SparseTable, second: SparseTable) -> SparseTable:
    sizes = second.cells.max(axis=1) + 1
    cells = (first.cells * sizes[:, None])[:, :, None] + second.cells[:, None, :]
    return SparseTable.of(
        cells.reshape(len(sizes), -1), np.outer(first.weights, second.weights).ravel()
    )


@cache
def least_products(n: int) -> dict[Packed, tuple[Generator, ...]]:
    """One structure of each type, with the generators whose product has the fewest cells."""
    generators = _generators(n)
    everything = pack_model(complement(IndependenceModel.of(letters(n), [])))
    queue: list[tuple[int, Packed, tuple[Packed, ...]]] = [(1, everything, ())]
    cheapest: dict[Packed, int] = {}
    types = {}
    while queue:  # Dijkstra's search, with costs that multiply
        cells, structure, chosen = heappop(queue)
        if cheapest.get(structure) == 0:
            continue
        cheapest |= dict.fromkeys(relabellings(n, structure), 0)
        types[structure] = tuple(generators[key] for key in chosen)
        for key, generator in generators.items():
            cost = cells * len(generator.base)
            if cost < cheapest.get(structure & key, cost + 1):
                cheapest[structure & key] = cost
                heappush(queue, (cost, structure & key, (*chosen, key)))
    return types


def _generators(n: int) -> dict[Packed, Generator]:
    """By structure, computed from the distribution; the sparsest where several share one."""
    listed = json.loads(files(__package__).joinpath("irreducibles.json").read_text("utf-8"))
    bases = []
    for cells in listed["distributions"]:
        table = Distribution(dict.fromkeys(letters(4), 4), cells).table
        for first in range(4 if n < 4 else 1):
            marginal = table.marginal([(first + v) % 4 for v in range(n)])
            bases.append(Distribution.numbered(marginal))
    generators: dict[Packed, Generator] = {}
    for base in sorted(bases, key=len):
        for structure, labels in relabellings(n, pack_model(base.independencies())).items():
            generators.setdefault(structure, Generator(base, labels))
    return generators
