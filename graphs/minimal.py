"""The minimal classes of a semigraphoid S: those whose I(G) is maximal within S.

Drop a sink from a minimal graph, and what is left is minimal on the other variables. So the
minimal graphs on each subset come from those one variable smaller, and a last node with an
inclusion-minimal parent set that screens it off from the rest.
"""

from collections.abc import Iterable

from ..errors import LimitError
from .bits import Mask, members
from .cpdag import Cpdag
from .dag import Dag
from .model import IndependenceModel
from .packing import pack_model

MAX_MINIMAL_VARIABLES = 12
MAX_CANDIDATES = 60_000

_Parents = tuple[Mask, ...]


def minimal_classes(model: IndependenceModel) -> list[Cpdag]:
    """The classes minimal to a semigraphoid, fewest edges first.

    >>> xor = IndependenceModel.of("XYZ", ["X _||_ Y", "X _||_ Z", "Y _||_ Z"])
    >>> [str(found) for found in minimal_classes(xor)]
    ['X -> Y; Z -> Y', 'X -> Z; Y -> Z', 'Y -> X; Z -> X']
    """
    nodes, n = model.nodes, len(model.nodes)
    refusal = LimitError("there are too many minimal classes, or variables, to list them")
    if n > MAX_MINIMAL_VARIABLES:
        raise refusal
    minimal: dict[Mask, list[_Parents]] = {0: [(0,) * n]}
    spent = 0
    for subset in range(1, 1 << n):
        candidates = {
            (*graph[:v], parents, *graph[v + 1 :])
            for v in members(subset)
            for parents in _screens(model, v, subset - (1 << v))
            for graph in minimal[subset - (1 << v)]
        }
        if (spent := spent + len(candidates)) > MAX_CANDIDATES:
            raise refusal
        minimal[subset] = _entailing_most(nodes, candidates)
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


def _entailing_most(nodes: tuple[str, ...], graphs: Iterable[_Parents]) -> list[_Parents]:
    """One graph for each maximal I(G). Nodes outside the subset are isolated in all alike."""
    by_model = {pack_model(Dag.from_masks(nodes, g).independencies()): g for g in graphs}
    maximal: list[int] = []
    for entailed in sorted(by_model, key=int.bit_count, reverse=True):
        if not any(entailed & more == entailed for more in maximal):
            maximal.append(entailed)
    return [by_model[entailed] for entailed in maximal]
