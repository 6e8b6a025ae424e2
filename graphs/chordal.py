"""Counting and listing the ways to orient the undirected part of a CPDAG.

That part is chordal, and each of its connected components is oriented on its own, without cycles
or v-structures. Counting is by clique picking (Wienöbst, Bannach and Liśkiewicz, AAAI 2021).
"""

from collections.abc import Collection, Iterable, Iterator, Sequence
from heapq import heappop, heappush
from math import factorial, prod

from .compelled import compelled_parents
from .paths import reachable

Neighbours = Sequence[Collection[int]]
Component = frozenset[int]
Parents = dict[int, frozenset[int]]


def count_orientations(neighbours: Neighbours) -> int:
    """The number of members of the class."""
    wholes = _components(_edges_of(neighbours))
    terms: dict[Component, list[tuple[int, list[Component]]]] = {}
    pending = list(wholes)
    while pending:
        component = pending.pop()
        if component not in terms:
            terms[component] = _terms(neighbours, component)
            pending.extend(part for _, parts in terms[component] for part in parts)
    count: dict[Component, int] = {}
    for component in sorted(terms, key=len):
        count[component] = sum(
            ways * prod(count[part] for part in parts) for ways, parts in terms[component]
        )
    return prod(count[component] for component in wholes)


def one_orientation(neighbours: Neighbours) -> Parents:
    """The parents that each node gains in one member."""
    return _search(neighbours, frozenset(range(len(neighbours))), ())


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


def _terms(neighbours: Neighbours, component: Component) -> list[tuple[int, list[Component]]]:
    """For each maximal clique: the orders of it that are counted there, and what they leave."""
    earlier = _search(neighbours, component, ())
    if sum(map(len, earlier.values())) == len(component) - 1:
        return [(len(component), [])]  # a tree is oriented by its source alone
    cliques: list[set[int]] = []
    separators: list[list[frozenset[int]]] = []  # those above each clique that lie within it
    home: dict[int, int] = {}
    for v, before in earlier.items():
        if not cliques or before != cliques[-1]:
            above = separators[max(home[u] for u in before)] if before else []
            separators.append([s for s in above if s < before] + [before] * bool(before))
            cliques.append(set(before))
        cliques[-1].add(v)
        home[v] = len(cliques) - 1
    return [
        (
            _orders_avoiding([*map(len, nested), len(clique)]),
            _start_with(neighbours, component, clique)[1],
        )
        for clique, nested in zip(cliques, separators, strict=True)
    ]


def _orders_avoiding(sizes: list[int]) -> int:
    """The orders of the last of some nested sets that begin with none of the others."""
    counts: list[int] = []
    for size in sizes:
        forbidden = sum(c * factorial(size - s) for s, c in zip(sizes, counts, strict=False))
        counts.append(factorial(size) - forbidden)
    return counts[-1]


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
    heap = sorted((-len(component) if v in clique else 0, v) for v in component)
    earlier: Parents = {}
    while heap:
        _, v = heappop(heap)
        if v in seen:
            earlier[v] = frozenset(seen.pop(v))
            for w in neighbours[v]:
                if w in seen:
                    seen[w].append(v)
                    heappush(heap, (-len(seen[w]), w))
    return earlier


def _edges_of(neighbours: Neighbours) -> Iterator[tuple[int, int]]:
    return ((v, w) for v, around in enumerate(neighbours) for w in around if v < w)


def _components(edges: Iterable[tuple[int, int]]) -> list[Component]:
    around: dict[int, list[int]] = {}
    for a, b in edges:
        around.setdefault(a, []).append(b)
        around.setdefault(b, []).append(a)
    components: list[Component] = []
    placed: set[int] = set()
    for v in sorted(around):
        if v not in placed:
            components.append(frozenset(reachable([v], around)))
            placed |= components[-1]
    return components
