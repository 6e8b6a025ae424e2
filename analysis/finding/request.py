"""What `find` is asked for, and the one exact test that every answer must pass."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from math import prod

from ...algebra.distribution import Distribution
from ...algebra.holding import complement
from ...graphs.bits import Mask, mask_of, members
from ...graphs.dag import Dag
from ...graphs.model import IndependenceModel
from ...graphs.statement import Statement

Elementary = tuple[int, int, Mask]
Sizes = tuple[int, ...]
"""A number of states for each variable."""


@dataclass(frozen=True)
class Request:
    nodes: tuple[str, ...]
    graph: Dag | None
    holds: tuple[Statement, ...]
    fails: tuple[Statement, ...]
    exactly: bool
    sizes: Sizes | None
    """None if any numbers of states will do."""
    positive: bool

    @cached_property
    def needed(self) -> IndependenceModel:
        """What holds in every answer by the semigraphoid axioms."""
        stated = IndependenceModel.of(self.nodes, self.holds)
        return (stated | self.graph.independencies() if self.graph else stated).closure()

    @cached_property
    def goals(self) -> list[tuple[Elementary, ...]]:
        """In each of these groups, at least one elementary statement must fail.

        The groups with the smallest conditioning sets come first.
        """
        if self.exactly:  # this covers `fails`, unless a derivation refutes the request
            singles = sorted(complement(self.needed).positions(), key=lambda s: s[2].bit_count())
            return [(statement,) for statement in singles]
        parts = (IndependenceModel.of(self.nodes, [s]) - self.needed for s in self.fails)
        return [tuple(model.positions()) for model in parts]

    def unmet(self, holding: IndependenceModel) -> int:
        """As a mask, the goals that a distribution with these independences misses."""
        goals = enumerate(self.goals)
        return sum(1 << g for g, group in goals if all(holding.holds(*s) for s in group))

    def is_met_by(self, distribution: Distribution) -> bool:
        """Recompute I(P) from the table alone, and compare it with the request as it was made."""
        holding = distribution.independencies()
        sizes = tuple(map(len, distribution.state_lists))
        return (
            min(distribution.table.weights) > 0
            and (holding == self.needed if self.exactly else self.needed <= holding)
            and not any(statement in holding for statement in self.fails)
            and self.sizes in (None, sizes)
            and (not self.positive or len(distribution) == prod(sizes))
        )

    def markov_graph(self, order: Sequence[int]) -> Dag:
        """A sparse DAG along which the marginal of every answer on these variables factorises.

        Any variables left out of the order have no edges.
        """
        parents = [0] * len(self.nodes)
        for place, v in enumerate(order):
            kept = mask_of(order[:place])
            # Each removal is a contraction step, so v stays independent of all that is removed.
            while spare := [u for u in members(kept) if self.needed.holds(u, v, kept - (1 << u))]:
                kept -= 1 << spare[0]
            parents[v] = kept
        return Dag.from_masks(self.nodes, parents)

    def equations(self, graph: Dag, within: Mask = -1) -> list[Elementary]:
        """A few statements that, with those of the graph, give all that is needed on a subset."""
        known, chosen = graph.independencies(), []
        for i, j, given in sorted(self.needed.positions(), key=lambda s: s[2].bit_count()):
            if not (1 << i | 1 << j | given) & ~within and not known.holds(i, j, given):
                chosen.append((i, j, given))
                statement = Statement.at(self.nodes, i, j, given)
                known = (known | IndependenceModel.of(self.nodes, [statement])).closure()
        return chosen
