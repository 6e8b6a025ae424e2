"""d-connection of all pairs given all conditioning sets at once.

Each bit of a lane value stands for one case: a conditioning set, or a graph and a conditioning
set. The definition is then three closures of ANDs and ORs, and the same code runs on Python
integers for one graph and on arrays for a batch.

Two nodes are d-connected given K when a walk joins them whose colliders are in K and whose other
inner nodes are not. Such a walk is a chain of treks (two directed paths from one top) that meet
head to head at nodes of K.
"""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

Lane = Any
"""An integer or an array of unsigned integers, used only through `&`, `|` and `~`."""


class LaneGraph(NamedTuple):
    """A graph, or a batch of graphs, together with the conditioning sets."""

    order: Sequence[int]
    """The nodes in topological order."""
    edges: Sequence[Mapping[int, Lane]]
    """`edges[v][p]`: the lanes in which p is a parent of v."""
    free: Sequence[Lane]
    """`free[v]`: the lanes in which v is outside the conditioning set."""
    everywhere: Lane
    nowhere: Lane


def connections(graph: LaneGraph) -> list[list[Lane]]:
    """`result[i][j]`: the lanes in which i and j are d-connected, where both are free."""
    linked = _treks(graph)
    nodes = range(len(linked))
    for collider in nodes:
        opened = opens(graph, collider)
        others = [v for v in nodes if v != collider]
        through = linked[collider]
        for count, i in enumerate(others[1:], 1):
            row, reaches = linked[i], through[i] & opened
            for j in others[:count]:
                row[j] |= reaches & through[j]
                linked[j][i] = row[j]
    return linked


def opens(graph: LaneGraph, collider: int) -> Lane:
    """The lanes in which a walk may pass through a node head to head."""
    return graph.everywhere ^ graph.free[collider]


def _treks(graph: LaneGraph) -> list[list[Lane]]:
    """The lanes in which a trek joins two nodes through free nodes only.

    A trek to v from an earlier node ends with an edge from a parent of v, so each row follows
    from the rows of the parents. An end outside the conditioning set is needed only where the
    trek leaves it by a tail, which the parent's own freedom ensures.
    """
    n = len(graph.order)
    treks = [[graph.everywhere] * n for _ in range(n)]
    for position, v in enumerate(graph.order):
        steps = [(treks[p], edge & graph.free[p]) for p, edge in graph.edges[v].items()]
        for u in graph.order[:position]:
            joined = graph.nowhere & graph.nowhere  # a new value, since |= changes an array
            for from_parent, step in steps:
                joined |= from_parent[u] & step
            treks[u][v] = treks[v][u] = joined
    return treks
