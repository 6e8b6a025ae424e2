"""The minimal classes of a semigraphoid S: those whose I(G) is maximal within S.

Drop a sink from a minimal graph, and what is left is minimal on the other variables. So the
minimal graphs on each subset come from those one variable smaller, and a last node with an
inclusion-minimal parent set that screens it off from the rest.
"""

from collections.abc import Collection
from functools import cache

from ..errors import LimitError
from ..notation.names import letters
from .bits import Mask, members
from .cpdag import Cpdag
from .dag import Dag
from .model import IndependenceModel
from .packing import pack_model

MAX_MINIMAL_VARIABLES = 12
MAX_CANDIDATES = 60_000
"""A graph on k > 8 variables counts as 2^(k - 8)."""

_Parents = tuple[Mask, ...]


def minimal_classes(model: IndependenceModel) -> list[Cpdag]:
    """The classes minimal to a semigraphoid, fewest edges first.

    >>> xor = IndependenceModel.of("XYZ", ["X _||_ Y", "X _||_ Z", "Y _||_ Z"])
    >>> [str(found) for found in minimal_classes(xor)]
    ['X -> Y; Z -> Y', 'X -> Z; Y -> Z', 'Y -> X; Z -> X']
    """
    nodes, n = model.nodes, len(model.nodes)
    if n > MAX_MINIMAL_VARIABLES:
        raise LimitError(f"minimal classes are listed on up to {MAX_MINIMAL_VARIABLES} variables")
    minimal: dict[Mask, list[_Parents]] = {0: [(0,) * n]}
    spent = 0
    for subset in range(1, 1 << n):
        candidates = {
            (*graph[:v], parents, *graph[v + 1 :])
            for v in members(subset)
            for parents in _screens(model, v, subset - (1 << v))
            for graph in minimal[subset - (1 << v)]
        }
        if (spent := spent + (len(candidates) << max(subset.bit_count() - 8, 0))) > MAX_CANDIDATES:
            raise LimitError("the minimal classes are too much work to list")
        minimal[subset] = _entailing_most(subset, candidates)
    found = [Dag.from_masks(nodes, graph).cpdag() for graph in minimal[(1 << n) - 1]]
    return sorted(found, key=lambda cpdag: (len(cpdag.edges), str(cpdag)))


def _screens(model: IndependenceModel, v: int, others: Mask) -> list[Mask]:
    """The inclusion-minimal sets given which v is independent of the rest of `others`.

    By weak union such sets are closed upward, and by contraction one variable can be dropped from
    one exactly when v is independent of it given the rest.
    """
    found, seen, minimal = [others], {others}, []
    for screen in found:
        smaller = [
            screen - (1 << u) for u in members(screen) if model.holds(v, u, screen - (1 << u))
        ]
        if not smaller:
            minimal.append(screen)
        found.extend(s for s in smaller if s not in seen)
        seen.update(smaller)
    return minimal


def _entailing_most(subset: Mask, graphs: Collection[_Parents]) -> list[_Parents]:
    """One graph for each maximal I(G), found on the subset's nodes alone."""
    kept, names = members(subset), letters(subset.bit_count())
    renumbered = cache(lambda mask: tuple(map(kept.index, members(mask))))
    by_model = {}
    for graph in graphs:
        dag = Dag.from_lists(names, tuple([renumbered(graph[v]) for v in kept]))
        by_model[pack_model(dag.independencies())] = graph
    maximal: list[int] = []
    for entailed in sorted(by_model, key=int.bit_count, reverse=True):
        if not any(entailed & more == entailed for more in maximal):
            maximal.append(entailed)
    return [by_model[entailed] for entailed in maximal]
