"""The inclusion order: which graphs entail all that another does.

Reversing a covered edge keeps I(G), and adding an edge shrinks it. I(H) lies within I(G) exactly
when such moves lead from G to H (Meek's conjecture, proved by Chickering, JMLR 2002).
"""

from collections.abc import Iterator

from .cpdag import Cpdag
from .dag import Dag
from .enumeration import classes
from .model import require_same_nodes
from .paths import open_path, reachable


def covered_edges(dag: Dag) -> Iterator[tuple[int, int]]:
    """The edges x -> y, by position, where the other parents of y are exactly those of x."""
    for y, parents in enumerate(dag.parent_lists):
        for x in parents:
            if len(dag.parent_lists[x]) + 1 == len(parents) and {x, *dag.parent_lists[x]} == {
                *parents
            }:
                yield x, y


def with_edge(dag: Dag, parent: int, child: int) -> Dag:
    """The graph with this edge added, or turned this way round. It must stay acyclic."""
    lists = list(dag.parent_lists)
    lists[parent] = tuple(p for p in lists[parent] if p != child)
    lists[child] = tuple(sorted((*lists[child], parent)))
    return Dag.from_lists(dag.nodes, tuple(lists))


def covered_reversals(dag: Dag) -> Iterator[Dag]:
    """The graphs one covered reversal away."""
    return (with_edge(dag, y, x) for x, y in covered_edges(dag))


def edge_additions(dag: Dag) -> Iterator[Dag]:
    """The DAGs with one more edge."""
    for child, parents in enumerate(dag.parent_lists):
        excluded = reachable([child], dag.child_lists).union(parents)
        yield from (with_edge(dag, p, child) for p in range(len(dag.nodes)) if p not in excluded)


def unshared_statement(dag: Dag, other: Dag) -> tuple[int, int, list[int]] | None:
    """By position, an `i _||_ j | K` that `other` entails and `dag` does not; None if I(other)
    lies within I(dag).

    It is enough to ask about each node against its predecessors in `other`, given its parents.
    """
    require_same_nodes(dag.nodes, other.nodes)
    earlier: set[int] = set()
    for v in other.order:
        given = list(other.parent_lists[v])
        rest = list(earlier.difference(given))
        if path := open_path(dag.parent_lists, dag.child_lists, [v], rest, given):
            return v, path[-1], given
        earlier.add(v)
    return None


def inclusion_order(n: int) -> list[tuple[Cpdag, Cpdag]]:
    """The cover relations among the classes on n variables: (entails more, entails fewer).

    >>> len(inclusion_order(3))
    21
    """
    return [
        (sparser, denser)
        for sparser in classes(n)
        for denser in dict.fromkeys(
            larger.cpdag() for member in sparser.members() for larger in edge_additions(member)
        )
    ]
