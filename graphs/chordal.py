"""Counting and listing the ways to orient the undirected part of a CPDAG.

That part is chordal, and each of its connected components is oriented on its own, without cycles
or v-structures.
"""

from collections.abc import Collection, Iterable, Iterator, Sequence
from heapq import heappop, heappush

from .clique_picking import CliqueTree
from .compelled import compelled_parents
from .paths import components

Neighbours = Sequence[Collection[int]]
Component = frozenset[int]
Parents = dict[int, frozenset[int]]


def count_orientations(neighbours: Neighbours) -> int:
    """The number of members of the class."""
    count = 1
    for component in _components(_edges_of(neighbours)):
        size, ends = len(component), sum(len(neighbours[v]) for v in component)
        if ends == 2 * (size - 1):
            count *= size  # a tree is oriented by its source alone
        else:
            count *= CliqueTree(_search(neighbours, component, ())).count()
    return count


def one_orientation(neighbours: Neighbours, clique: Sequence[int] = ()) -> Parents:
    """The parents that each node gains in one member, which starts with a clique in its order."""
    return _search(neighbours, frozenset(range(len(neighbours))), clique)


def orientations(neighbours: Neighbours) -> Iterator[list[tuple[int, int]]]:
    """The oriented edges of each member in turn.

    An orientation of a component has one source, and choosing it leaves smaller components.
    """
    stack = [iter([(list[tuple[int, int]](), _components(_edges_of(neighbours)))])]
    while stack:
        if (state := next(stack[-1], None)) is None:
            stack.pop()
        elif state[1]:
            stack.append(_choose_source(neighbours, *state))
        else:
            yield state[0]


def _choose_source(
    neighbours: Neighbours, edges: list[tuple[int, int]], pending: list[Component]
) -> Iterator[tuple[list[tuple[int, int]], list[Component]]]:
    for source in sorted(pending[-1]):
        fixed, parts = _start_with(neighbours, pending[-1], {source})
        yield edges + [(p, v) for v in fixed for p in fixed[v]], pending[:-1] + parts


def _start_with(
    neighbours: Neighbours, component: Component, clique: Collection[int]
) -> tuple[Parents, list[Component]]:
    """The parents that are fixed once a clique comes first, and the components left undirected."""
    earlier = _search(neighbours, component, clique)
    fixed = compelled_parents(earlier, earlier, clique)
    return fixed, _components((p, v) for v in earlier for p in earlier[v] - fixed[v])


def _search(neighbours: Neighbours, component: Component, clique: Collection[int]) -> Parents:
    """Maximum cardinality search from a clique: each node in turn, with its earlier neighbours."""
    seen: dict[int, list[int]] = {v: [] for v in component}
    # The key v - n * k puts the most earlier neighbours first, then the least v.
    n = len(neighbours)
    heap = sorted([*component, *(v - n * (2 * n - place) for place, v in enumerate(clique))])
    earlier: Parents = {}
    while seen:
        v = heappop(heap) % n
        if v in seen:
            earlier[v] = frozenset(seen.pop(v))
            for w in neighbours[v]:
                if w in seen:
                    seen[w].append(v)
                    heappush(heap, w - n * len(seen[w]))
    return earlier


def _edges_of(neighbours: Neighbours) -> Iterator[tuple[int, int]]:
    return ((v, w) for v, around in enumerate(neighbours) for w in around if v < w)


def _components(edges: Iterable[tuple[int, int]]) -> list[Component]:
    around: dict[int, list[int]] = {}
    for a, b in edges:
        around.setdefault(a, []).append(b)
        around.setdefault(b, []).append(a)
    return list(map(frozenset, components(around)))
