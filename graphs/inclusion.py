"""The inclusion order: which graphs entail all that another does.

Reversing a covered edge keeps I(G), and adding an edge shrinks it. I(H) lies within I(G) exactly
when such moves lead from G to H (Meek's conjecture, proved by Chickering, JMLR 2002).
"""

from collections.abc import Iterator

from ..errors import LimitError
from ..progress import Progress, silent
from .chain import steps_towards
from .cpdag import Cpdag
from .dag import Dag
from .model import require_same_nodes
from .paths import open_path, reachable

MAX_SCANNED_EDGES = 100_000_000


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


def unshared_statement(
    dag: Dag, other: Dag, progress: Progress = silent
) -> tuple[int, int, list[int]] | None:
    """By position, an `i _||_ j | K` that `other` entails and `dag` does not; None if I(other)
    lies within I(dag).

    It is enough to ask about each node against its predecessors in `other`, given its parents.
    That is a search for each node, so the chain of moves first says whether and where to look.

    >>> unshared_statement(Dag.parse("A -> B -> C"), Dag.parse("A -> B <- C"))
    (2, 0, [])
    """
    require_same_nodes(dag.nodes, other.nodes)
    joined = [{*p, *c} for p, c in zip(other.parent_lists, other.child_lists, strict=True)]
    position = {v: k for k, v in enumerate(other.order)}
    edges = ((p, v) for v, parents in enumerate(dag.parent_lists) for p in parents)
    if stray := next(((p, v) for p, v in edges if p not in joined[v]), None):
        earlier, later = sorted(stray, key=position.__getitem__)
        return later, earlier, list(other.parent_lists[later])
    if dag.cpdag() == other.cpdag():
        return None
    steps = steps_towards(dag, other, progress)
    if not (stray := next(((p, v) for _, p, v in steps if p not in joined[v]), None)):
        return None
    suspects = [*sorted(stray, key=position.__getitem__, reverse=True), *other.order]
    size = sum(map(len, joined))
    for done, v in enumerate(suspects):
        progress("statements", done, len(suspects))
        if done * size > MAX_SCANNED_EDGES:
            raise LimitError(
                f"comparing these graphs visits more than the limit of {MAX_SCANNED_EDGES:,} "
                "edges; compare their CPDAGs, or ask about single statements"
            )
        given = list(other.parent_lists[v])
        rest = list(set(other.order[: position[v]]).difference(given))
        if path := open_path(dag.parent_lists, dag.child_lists, [v], rest, given):
            return v, path[-1], given
    raise AssertionError("the chain of moves and the local statements disagree")


def inclusion_order(n: int) -> list[tuple[Cpdag, Cpdag]]:
    """The cover relations among the classes on n variables: (entails more, entails fewer).

    >>> len(inclusion_order(3))
    21
    """
    from .enumeration import classes  # NumPy would double the time of a small question

    return [
        (sparser, denser)
        for sparser in classes(n)
        for denser in dict.fromkeys(
            larger.cpdag() for member in sparser.members() for larger in edge_additions(member)
        )
    ]
