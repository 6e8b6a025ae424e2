"""The order in which the searches run: those that give the smallest answers first."""

from collections.abc import Iterable, Iterator
from functools import cache
from itertools import count, islice
from math import prod

import numpy as np

from ...algebra.distribution import Distribution
from ...algebra.generic import faithful_network
from ...algebra.sparse import SparseTable
from ...graphs.bits import mask_of
from ...graphs.dag import Dag
from ...progress import Progress
from .combining import (
    MAX_PRODUCT_CELLS,
    atlas_tables,
    compact,
    covering_product,
    merged,
    sizes_of,
    split,
)
from .minors import Family, margin_count
from .newton import MAX_NEWTON_SIZE, Newton
from .request import Request, Sizes
from .tables import FEW, Sample, small_tables
from .walk import walk

MAX_WORK = 1_500_000_000
"""In the units of `Family.work`, after which the outcome is undecided."""
MAX_ROUNDS = 200
MAX_WALK_MARGINS, MAX_WALK_ENTRIES = 20_000, 256
_FIRST_WORK = 100_000_000
_ATLAS_TABLES = 30
_GRIDS = ((2, False), (3, False), (4, False), (4, True), (6, True), (6, False))
_POSITIVE_GRIDS = ((3, True), (4, True), (5, True), (6, True), (8, True), (10, True))


class Hunt:
    """Searches share the tables that satisfy what is needed but miss some goals."""

    def __init__(self, request: Request, progress: Progress) -> None:
        self._request, self._progress = request, progress
        self._random = np.random.default_rng(0)
        self._most = request.sizes or (MAX_PRODUCT_CELLS,) * len(request.nodes)
        self._atlas_suffices = len(self._most) <= FEW and not (request.sizes or request.positive)
        self._urgency = np.ones(len(request.goals))
        self._family = cache(lambda graph, sizes: Family(request, graph, sizes))
        self._rounds, self._work = count(), 0
        self.samples: dict[int, SparseTable] = {}
        """The smallest table seen for each mask of missed goals."""

    def quickly(self) -> Distribution | None:
        return self._first(self._quick_candidates())

    def thoroughly(self, solved: SparseTable | None) -> Distribution | None:
        """`solved` is the solver's answer, whose fractions can be long."""
        return self._first(self._thorough_candidates(solved))

    def lastly(self, solved: SparseTable | None) -> Distribution | None:
        return self._first(self._last_candidates(solved))

    def _checked(self, table: SparseTable) -> Distribution | None:
        """The table with the numbers of states that were asked for, if it meets the request."""
        request, table = self._request, compact(table)
        if any(k > most for k, most in zip(sizes_of(table), self._most, strict=True)):
            return None
        sizes = request.sizes or tuple(max(2, k) for k in sizes_of(table))
        if request.sizes or request.positive:
            table = split(table, sizes)
        states = (tuple(map(str, range(k))) for k in sizes)
        distribution = Distribution.from_table(request.nodes, states, table)
        return distribution if request.is_met_by(distribution) else None

    def _first(self, candidates: Iterator[SparseTable | None]) -> Distribution | None:
        for table in filter(None, candidates):
            if found := self._checked(table):
                if self._request.sizes:
                    return found
                return self._checked(merged(found.table, lambda t: bool(self._checked(t))))
            self._measure(table)
        return None

    def _quick_candidates(self) -> Iterator[SparseTable | None]:
        request = self._request
        if not request.goals:
            yield Distribution(dict.fromkeys(request.nodes, 1), {(0,) * len(self._most): 1}).table
        if not request.positive and not request.graph:
            yield from self._sorted_out(small_tables(request, self._most))
        yield from self._networks(_FIRST_WORK // 8 if self._atlas_suffices else _FIRST_WORK)
        graph = request.markov_graph(self._order(0))
        if not request.equations(graph):
            yield faithful_network(graph).distribution().table

    def _thorough_candidates(self, solved: SparseTable | None) -> Iterator[SparseTable | None]:
        request = self._request
        if not request.positive:
            if request.graph:
                yield from self._sorted_out(small_tables(request, self._most))
            for table in islice(atlas_tables(request), _ATLAS_TABLES):
                self._measure(table)
        if not self._atlas_suffices:
            yield from self._networks(MAX_WORK // 4)
        yield solved
        yield covering_product(self.samples, self._most)

    def _last_candidates(self, solved: SparseTable | None) -> Iterator[SparseTable | None]:
        yield solved
        yield from self._networks(MAX_WORK)
        yield covering_product(self.samples, self._most)

    def _networks(self, work: int) -> Iterator[SparseTable]:
        """Go on with the rounds of walks and Newton's method, until this much work is done."""
        request, random = self._request, self._random
        while self._work < work and (turn := next(self._rounds)) < MAX_ROUNDS:
            self._progress("searching", self._work // 10**6, MAX_WORK // 10**6)
            graph, sizes = request.markov_graph(self._order(turn)), self._sizes(turn)
            if not _is_small(graph, sizes):
                continue
            family = self._family(graph, sizes)
            family.work = 0
            for denominator, positive in _POSITIVE_GRIDS if request.positive else _GRIDS:
                table, missed = walk(family, denominator, positive, self._urgency, random)
                self._urgency[: len(missed)] += missed
                yield from self._sorted_out([(table, mask_of(np.flatnonzero(missed).tolist()))])
            size = prod(sizes) * sum(map(prod, family.shapes)) * family.equations.shape[1]
            if turn and 0 < size <= MAX_NEWTON_SIZE and not self._atlas_suffices:
                yield from Newton(family).solutions(request.positive, random)
            self._work += family.work

    def _order(self, turn: int) -> list[int]:
        """The graph's own order gives the simplest CPTs; others give other equations."""
        graph, n = self._request.graph, len(self._most)
        if turn < 2 or (graph and turn % 2):
            return list(graph.order if graph else range(n))
        return [int(v) for v in self._random.permutation(n)]

    def _sizes(self, turn: int) -> Sizes:
        """Binary at first. Among many variables, some that no goal names may be constant."""
        request, n = self._request, len(self._most)
        sizes = np.full(n, 2)
        if turn:
            sizes += self._random.binomial(1 + (turn > 4), self._random.uniform(0.2, 1), n)
        if n > 5 and turn % 3 != 1:
            named = {v for goal in request.goals for i, j, _ in goal for v in (i, j)}
            sizes[[v for v in range(n) if v not in named and self._random.random() > 3 / n]] = 1
        return tuple(np.minimum(sizes, self._most).tolist())

    def _sorted_out(self, samples: Iterable[Sample]) -> Iterator[SparseTable]:
        """Yield the tables that seem to miss no goal, and keep the others."""
        for table, missed in samples:
            if missed:
                self._note(table, missed)
            else:
                yield table

    def _measure(self, table: SparseTable) -> None:
        """Keep a table as a sample, by its exact independences."""
        request = self._request
        states = (tuple(map(str, range(k))) for k in sizes_of(table))
        holding = Distribution.from_table(request.nodes, states, table).independencies()
        self._work += 30 * 4 ** len(request.nodes) // 4 + 500 * len(table.weights)
        if request.needed <= holding:
            self._note(table, request.unmet(holding))

    def _note(self, table: SparseTable, missed: int) -> None:
        if missed not in self.samples or len(table.weights) < len(self.samples[missed].weights):
            self.samples[missed] = compact(table)


def _is_small(graph: Dag, sizes: Sizes) -> bool:
    families = (prod(sizes[u] for u in (*own, v)) for v, own in enumerate(graph.parent_lists))
    return margin_count(sizes) <= MAX_WALK_MARGINS and max(families) <= MAX_WALK_ENTRIES
