"""Directed acyclic graphs as immutable values."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from graphlib import CycleError, TopologicalSorter
from itertools import chain, combinations
from typing import TYPE_CHECKING, Any

from ..errors import InputError
from ..notation.arrows import Edge, parse_edges, write_edges
from ..notation.names import quote, sorted_names
from .bits import Mask, all_lanes, lanes_without, mask_of, members, pairs
from .connection import LaneGraph, connections
from .display import Drawn
from .model import IndependenceModel, require_model_size
from .paths import is_connected, open_path, reachable
from .statement import Statement, locate

if TYPE_CHECKING:
    import networkx

    from .cpdag import Cpdag


@dataclass(frozen=True, init=False, repr=False)
class Dag(Drawn):
    """A DAG on named nodes. Nodes are kept sorted, so equal graphs are equal values.

    >>> g = Dag.parse("X -> Y -> Z")
    >>> g.entails("X _||_ Z | Y"), g.open_path("X _||_ Z")
    (True, ('X', 'Y', 'Z'))
    >>> g == Dag([("Y", "Z"), ("X", "Y")])
    True
    """

    nodes: tuple[str, ...]
    parent_lists: tuple[tuple[int, ...], ...]
    """For each node, the positions of its parents in rising order."""

    def __init__(self, edges: Iterable[Edge] = (), nodes: Iterable[str] = ()) -> None:
        """The graph with these edges, on their ends and any further `nodes`."""
        edges = list(edges)
        for edge in edges:
            if isinstance(edge, str) or len(edge) != 2:
                raise InputError(
                    f"an edge is a pair of names, not {edge!r}; "
                    "write Dag(edges, nodes), or Dag.parse(text)"
                )
        self.__dict__["nodes"] = sorted_names([*nodes, *(end for edge in edges for end in edge)])
        if not self.nodes:
            raise InputError("the graph has no nodes")
        index = self.index
        parents: list[set[int]] = [set() for _ in self.nodes]
        for parent, child in edges:
            parents[index[child]].add(index[parent])
        self.__dict__["parent_lists"] = tuple(tuple(sorted(found)) for found in parents)
        if len(self.order) < len(self.nodes):
            raise InputError(f"the graph has a cycle: {self._cycle()}")

    @classmethod
    def parse(cls, text: str) -> Dag:
        """Read the arrow notation, such as `A -> B -> C; D <- C; E`."""
        nodes, directed, undirected = parse_edges(text)
        if undirected:
            raise InputError(
                f"one DAG is needed, but {write_edges((), (), undirected[:1])} is undirected"
            )
        return cls(directed, nodes)

    @classmethod
    def from_lists(cls, nodes: tuple[str, ...], parent_lists: tuple[tuple[int, ...], ...]) -> Dag:
        """Skip all checks, for sorted nodes and sorted parents known to be acyclic."""
        dag = object.__new__(cls)
        dag.__dict__.update(nodes=nodes, parent_lists=parent_lists)
        return dag

    @classmethod
    def from_masks(cls, nodes: tuple[str, ...], parent_masks: Sequence[Mask]) -> Dag:
        """As `from_lists`, with each node's parents as a mask."""
        return cls.from_lists(nodes, tuple(map(members, parent_masks)))

    @classmethod
    def from_networkx(cls, graph: networkx.DiGraph) -> Dag:
        """The same graph, each node named by its `str`."""
        if not graph.is_directed():
            raise InputError("a directed graph is needed, such as a networkx.DiGraph")
        named: dict[str, Any] = {}
        for node in graph:
            if named.setdefault(str(node), node) is not node:
                raise InputError(f"nodes {named[str(node)]!r} and {node!r} have the same name")
        return cls([(str(a), str(b)) for a, b in graph.edges()], named)

    def to_networkx(self) -> networkx.DiGraph:
        import networkx

        graph = networkx.DiGraph()
        graph.add_nodes_from(self.nodes)
        graph.add_edges_from(self.edges)
        return graph

    @cached_property
    def index(self) -> dict[str, int]:
        """The position of each node."""
        return {name: v for v, name in enumerate(self.nodes)}

    @cached_property
    def parent_masks(self) -> tuple[Mask, ...]:
        return tuple(map(mask_of, self.parent_lists))

    @cached_property
    def child_lists(self) -> tuple[tuple[int, ...], ...]:
        children: list[list[int]] = [[] for _ in self.nodes]
        for child, parents in enumerate(self.parent_lists):
            for parent in parents:
                children[parent].append(child)
        return tuple(map(tuple, children))

    @cached_property
    def order(self) -> tuple[int, ...]:
        """The positions of the nodes in a topological order."""
        waiting = list(map(len, self.parent_lists))
        order = [v for v, count in enumerate(waiting) if not count]
        children = self.child_lists
        for v in order:
            for child in children[v]:
                waiting[child] -= 1
                if not waiting[child]:
                    order.append(child)
        return tuple(order)

    @cached_property
    def edges(self) -> tuple[Edge, ...]:
        """Each edge as (parent, child), sorted."""
        by_parent: list[list[Edge]] = [[] for _ in self.nodes]
        for child, parents in zip(self.nodes, self.parent_lists, strict=True):
            for p in parents:
                by_parent[p].append((self.nodes[p], child))
        return tuple(chain.from_iterable(by_parent))

    def topological_order(self) -> tuple[str, ...]:
        return tuple(self.nodes[v] for v in self.order)

    def parents(self, node: str) -> frozenset[str]:
        return self._names(self.parent_lists[self._position(node)])

    def children(self, node: str) -> frozenset[str]:
        return self._names(self.child_lists[self._position(node)])

    def ancestors(self, node: str) -> frozenset[str]:
        """The nodes with a directed path to this one, itself excluded."""
        return self._names(reachable(self.parent_lists[self._position(node)], self.parent_lists))

    def descendants(self, node: str) -> frozenset[str]:
        """The nodes with a directed path from this one, itself excluded."""
        return self._names(reachable(self.child_lists[self._position(node)], self.child_lists))

    def adjacent(self, a: str, b: str) -> bool:
        return self._joined(self._position(a), self._position(b))

    def skeleton(self) -> frozenset[frozenset[str]]:
        """The edges without their directions."""
        return frozenset(map(frozenset, self.edges))

    def v_structures(self) -> frozenset[tuple[str, str, str]]:
        """Each `a -> c <- b` with a and b not adjacent, as (a, c, b) with a before b."""
        nodes = self.nodes
        return frozenset(
            (nodes[a], nodes[c], nodes[b])
            for c, parents in enumerate(self.parent_lists)
            for a, b in combinations(parents, 2)
            if not self._joined(a, b)
        )

    def entails(self, statement: Statement | str) -> bool:
        """Whether the statement holds in every distribution that factorises along this graph."""
        parts = Statement.parse(statement).locate(self.index)
        return not is_connected(self.parent_lists, self.child_lists, *parts)

    def open_path(self, statement: Statement | str) -> tuple[str, ...] | None:
        """A shortest d-connecting path from the left side to the right, or None if entailed."""
        parts = Statement.parse(statement).locate(self.index)
        path = open_path(self.parent_lists, self.child_lists, *parts)
        return None if path is None else tuple(self.nodes[v] for v in path)

    def independencies(self) -> IndependenceModel:
        """I(G): every statement that this graph entails.

        >>> list(Dag.parse("X -> Y <- Z").independencies())
        [Statement.parse('X _||_ Z')]
        """
        graph = self.lanes()
        linked, free = connections(graph), graph.free
        separated = [free[i] & free[j] & ~linked[i][j] for i, j in pairs(len(free))]
        return IndependenceModel(self.nodes, tuple(separated))

    def lanes(self) -> LaneGraph:
        """This graph with one lane for each conditioning set."""
        n = len(self.nodes)
        require_model_size(n)
        everywhere = all_lanes(n)
        edges = [dict.fromkeys(parents, everywhere) for parents in self.parent_lists]
        return LaneGraph(self.order, edges, lanes_without(n), everywhere, 0)

    def local_statements(self) -> Iterator[Statement]:
        """The local Markov statements: each node against its non-descendants, given its parents."""
        return filter(None, map(self.local_statement, self.nodes))

    def local_statement(self, node: str) -> Statement | None:
        """One node's local Markov statement, or None if all others are parents or descendants."""
        v, nodes = self._position(node), self.nodes
        parents = self.parent_lists[v]
        excluded = reachable([v], self.child_lists).union(parents)
        others = tuple([name for w, name in enumerate(nodes) if w not in excluded])
        given = tuple([nodes[p] for p in parents])
        return Statement.from_sorted((node,), others, given) if others else None

    def cpdag(self) -> Cpdag:
        """The Markov equivalence class of this graph."""
        from .cpdag import Cpdag  # a Cpdag in turn yields Dags

        return Cpdag.of(self)

    def to_json(self) -> dict[str, Any]:
        """The JSON shape of a CPDAG, with every edge directed."""
        directed = [list(edge) for edge in self.edges]
        return {"nodes": list(self.nodes), "directed": directed, "undirected": []}

    def _position(self, node: str) -> int:
        return locate([node], self.index)[0]

    def _names(self, positions: Iterable[int]) -> frozenset[str]:
        return frozenset([self.nodes[v] for v in positions])

    def _joined(self, a: int, b: int) -> bool:
        return a in self.parent_lists[b] or b in self.parent_lists[a]

    def _cycle(self) -> str:
        try:
            TopologicalSorter(dict(enumerate(self.parent_lists))).prepare()
        except CycleError as error:
            names = [quote(self.nodes[v]) for v in error.args[1]]
        return " -> ".join(names if len(names) <= 20 else [*names[:10], "...", *names[-2:]])

    def __str__(self) -> str:
        return write_edges(self.nodes, self.edges, ())

    def __repr__(self) -> str:
        return f"Dag.parse({str(self)!r})"
