"""Markov equivalence classes, as completed partially directed acyclic graphs."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from ..errors import InputError
from ..notation.arrows import Edge, parse_edges, write_edges
from .chordal import count_orientations, one_orientation, orientations
from .compelled import compelled_parents
from .dag import Dag
from .display import Drawn
from .model import IndependenceModel
from .statement import Statement


@dataclass(frozen=True, init=False, repr=False)
class Cpdag(Drawn):
    """An equivalence class: an edge is directed when all members agree on its direction.

    >>> path = Dag.parse("A -> B -> C").cpdag()
    >>> print(path)
    A -- B; B -- C
    >>> path.size, Dag.parse("A -> B <- C") in path
    (3, False)
    """

    compelled: Dag
    """The directed edges, on all the nodes."""
    neighbour_lists: tuple[tuple[int, ...], ...]
    """For each node, the positions of its undirected neighbours in rising order."""

    def __init__(
        self,
        directed: Iterable[Edge] = (),
        undirected: Iterable[Edge] = (),
        nodes: Iterable[str] = (),
    ) -> None:
        """The class with exactly these edges. Refuses a graph that is the CPDAG of no DAG."""
        undirected = list(undirected)
        compelled = Dag(directed, [*nodes, *(end for edge in undirected for end in edge)])
        for a, b in undirected:
            if a == b or compelled.adjacent(a, b):
                fault = "is a loop" if a == b else "is also given a direction"
                raise InputError(f"not a CPDAG: {write_edges((), (), [(a, b)])} {fault}")
        self._fill(compelled, [(compelled.index[a], compelled.index[b]) for a, b in undirected])
        if len(self.member().order) < len(self.nodes):
            raise InputError("not a CPDAG: it has a partly directed cycle")
        completed = self.member().cpdag()
        if completed != self:
            odd = min(set(self.directed) ^ set(completed.directed))
            fault = "is not compelled" if odd in self.directed else "cannot stay undirected"
            edge = ([odd], []) if odd in self.directed else ([], [odd])
            raise InputError(f"not the CPDAG of any DAG: {write_edges((), *edge)} {fault}")

    @classmethod
    def parse(cls, text: str) -> Cpdag:
        """Read the arrow notation, with `A -- B` for an undirected edge."""
        nodes, directed, undirected = parse_edges(text)
        return cls(directed, undirected, nodes)

    @classmethod
    def of(cls, dag: Dag) -> Cpdag:
        """The class of a DAG."""
        fixed = compelled_parents(dag.order, dag.parent_lists)
        directed, undirected = list(dag.parent_lists), []
        for v, own in enumerate(directed):
            if len(fixed[v]) < len(own):
                directed[v] = tuple(sorted(fixed[v]))
                undirected += [(p, v) for p in own if p not in fixed[v]]
        cpdag = object.__new__(cls)
        cpdag._fill(Dag.from_lists(dag.nodes, tuple(directed)), undirected)
        return cpdag

    def _fill(self, compelled: Dag, undirected: list[tuple[int, int]]) -> None:
        around: list[tuple[int, ...]] = [()] * len(compelled.nodes)
        found = defaultdict(set)
        for a, b in undirected:
            found[a].add(b)
            found[b].add(a)
        for v, neighbours in found.items():
            around[v] = tuple(sorted(neighbours))
        self.__dict__.update(compelled=compelled, neighbour_lists=tuple(around))

    @property
    def nodes(self) -> tuple[str, ...]:
        return self.compelled.nodes

    @property
    def directed(self) -> tuple[Edge, ...]:
        return self.compelled.edges

    @cached_property
    def undirected(self) -> tuple[Edge, ...]:
        nodes = self.nodes
        return tuple(
            (nodes[v], nodes[w])
            for v, around in enumerate(self.neighbour_lists)
            for w in around
            if v < w
        )

    @property
    def edges(self) -> tuple[Edge, ...]:
        """The directed edges, then the undirected ones."""
        return self.directed + self.undirected

    @cached_property
    def size(self) -> int:
        """The number of DAGs in the class, counted without listing them."""
        return count_orientations(self.neighbour_lists)

    def member(self) -> Dag:
        """One DAG of the class, the same on every call."""
        return self._member

    @cached_property
    def _member(self) -> Dag:
        return self.member_starting_with(())

    def member_starting_with(self, clique: Sequence[int]) -> Dag:
        """A member in which a clique of undirected edges, given by position, comes first."""
        gained = one_orientation(self.neighbour_lists, clique)
        return self._oriented((p, v) for v in gained for p in gained[v])

    def members(self) -> Iterator[Dag]:
        """Every DAG of the class, lazily."""
        return map(self._oriented, orientations(self.neighbour_lists))

    def entails(self, statement: Statement | str) -> bool:
        return self.member().entails(statement)

    def independencies(self) -> IndependenceModel:
        return self.member().independencies()

    def to_json(self) -> dict[str, Any]:
        return self.compelled.to_json() | {"undirected": [list(e) for e in self.undirected]}

    def _oriented(self, edges: Iterable[tuple[int, int]]) -> Dag:
        parents = [list(own) for own in self.compelled.parent_lists]
        for parent, child in edges:
            parents[child].append(parent)
        return Dag.from_lists(self.nodes, tuple([tuple(sorted(own)) for own in parents]))

    def __contains__(self, dag: Dag) -> bool:
        return dag.cpdag() == self

    def __str__(self) -> str:
        return write_edges(self.nodes, self.directed, self.undirected)

    def __repr__(self) -> str:
        return f"Cpdag.parse({str(self)!r})"


def as_dag(graph: Dag | Cpdag) -> Dag:
    """A DAG as it is, and a class as one of its members.

    >>> as_dag(Cpdag.parse("A -- B"))
    Dag.parse('A -> B')
    """
    return graph.member() if isinstance(graph, Cpdag) else graph
