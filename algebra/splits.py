"""Splits: proofs that all the polynomials of a statement are zero.

Let An be the ancestors of the statement's variables, themselves included. The marginal on An is
the product of the CPTs of An. Split An, less the given set K, into a near side and a far side so
that no node's family (itself and its parents) meets both. The marginal is then
f(near, K) * g(far, K), so every minor between the two sides vanishes identically, whatever the
numbers of states.

d-separation only proposes the far side. The check here looks at nothing but the edges.
"""

from collections.abc import Sequence

from ..graphs.connection import Lane, LaneGraph


def broken_splits(graph: LaneGraph, node: int, far: Sequence[Lane]) -> Lane:
    """The lanes in which no split separates `node` from all the nodes marked in `far`.

    `far[v]` holds the lanes in which v is on the far side; every other free ancestor is near.
    """
    ancestral = [~free | beyond for free, beyond in zip(graph.free, far, strict=True)]
    ancestral[node] |= graph.everywhere
    for v in reversed(graph.order):
        for parent, edge in graph.edges[v].items():
            ancestral[parent] |= ancestral[v] & edge
    # Outside An there is no need to tell near from far: no family of An reaches there.
    near = [free & ~beyond for free, beyond in zip(graph.free, far, strict=True)]
    broken = far[node] & graph.everywhere
    for v in graph.order:
        meets_near, meets_far = near[v], far[v]
        for parent, edge in graph.edges[v].items():
            meets_near = meets_near | near[parent] & edge
            meets_far = meets_far | far[parent] & edge
        broken |= meets_near & meets_far & ancestral[v]
    return broken
