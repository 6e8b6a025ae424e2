"""The neighbours of faithfulness and minimality, for a graph that is Markov to a model."""

from collections.abc import Sequence
from itertools import combinations
from typing import NamedTuple

from .bits import lanes_without, pair_index
from .cpdag import Cpdag
from .dag import Dag
from .model import IndependenceModel


class Notions(NamedTuple):
    """Each is None where it is undecided."""

    sgs_minimal: bool | None = None
    """No proper subgraph is Markov."""
    frugal: bool | None = None
    """No Markov graph has fewer edges."""
    u_frugal: bool | None = None
    """Frugal, and all Markov graphs with as few edges are equivalent."""
    adjacency_faithful: bool | None = None
    orientation_faithful: bool | None = None
    restricted_faithful: bool | None = None


def notions(dag: Dag, model: IndependenceModel, minimal: Sequence[Cpdag] | None) -> Notions:
    """`minimal` lists the model's minimal classes, among which are all the sparsest."""
    edges = [(p, v) for v, parents in enumerate(dag.parent_lists) for p in parents]
    adjacency = not any(model.lanes[pair_index(p, v)] for p, v in edges)
    orientation = _orientation_faithful(dag, model)
    frugal = u_frugal = None
    if minimal is not None:
        rivals = [len(found.edges) for found in minimal if len(found.edges) <= len(edges)]
        frugal = min(rivals) == len(edges)
        u_frugal = frugal and len(rivals) == 1
    return Notions(
        sgs_minimal=not any(model.holds(p, v, dag.parent_masks[v] - (1 << p)) for p, v in edges),
        frugal=frugal,
        u_frugal=u_frugal,
        adjacency_faithful=adjacency,
        orientation_faithful=orientation,
        restricted_faithful=adjacency and orientation,
    )


def _orientation_faithful(dag: Dag, model: IndependenceModel) -> bool:
    omitting = lanes_without(len(dag.nodes))
    for middle, parents in enumerate(dag.parent_lists):
        for a, b in combinations(parents + dag.child_lists[middle], 2):
            if a not in dag.parent_lists[b] and b not in dag.parent_lists[a]:
                forbidden = ~omitting[middle] if a in parents and b in parents else omitting[middle]
                if model.lanes[pair_index(a, b)] & forbidden:
                    return False
    return True
