"""Counting the orientations of a chordal graph that have no cycle and no v-structure.

This is clique picking (Wienöbst, Bannach and Liśkiewicz, AAAI 2021): put each maximal clique first
in turn, count the orders of it that no clique nearer the root of the clique tree has counted, and
multiply by the counts of the components that stay undirected.

Those components can be read off the tree. Cross a link with separator S, away from the first
clique, and go on over all links whose separators strictly contain S: these cliques, less S, are
one component. So each direction of each link is one subproblem, whichever clique is first.
"""

from collections.abc import Mapping
from functools import lru_cache
from math import factorial, prod

from ..errors import LimitError

MAX_COUNTING_STEPS = 6_000_000

Link = tuple[int, int]
"""Two adjacent cliques of the tree, in the direction of travel."""

_factorial = lru_cache(maxsize=1024)(factorial)


class CliqueTree:
    """The maximal cliques of a connected chordal graph, numbered so that parents come first."""

    def __init__(self, earlier: Mapping[int, frozenset[int]]) -> None:
        """From each node's earlier neighbours, in the order of a maximum cardinality search."""
        self.sizes = [0]
        self.parent = [0]
        self.links: list[dict[int, frozenset[int]]] = [{}]  # each neighbour, and the separator
        self.separator = [frozenset[int]()]  # towards the root
        self.nested: list[list[int]] = [[]]  # whose separators, up to the root, lie in the clique
        home: dict[int, int] = {}
        latest: dict[frozenset[int], int] = {}
        for v, before in earlier.items():
            if len(before) != self.sizes[-1]:
                # Cliques that share a separator form a path: a hub costs its degree squared.
                parent = latest.get(before) or max(home[u] for u in before)
                latest[before] = len(self.sizes)
                self._attach(parent, before)
            self.sizes[-1] += 1
            home[v] = len(self.sizes) - 1

    def _attach(self, parent: int, separator: frozenset[int]) -> None:
        clique = len(self.sizes)
        self.sizes.append(len(separator))
        self.parent.append(parent)
        self.separator.append(separator)
        self.links.append({parent: separator})
        self.links[parent][clique] = separator
        inner = [c for c in self.nested[parent] if self.separator[c] < separator]
        self.nested.append([*inner, clique])

    def count(self) -> int:
        """The number of orientations."""
        regions, borders = self._regions()
        counts: dict[Link, int] = {}
        for a, b in sorted(regions, key=lambda link: -len(self.separator[max(link)])):
            counts[a, b] = self._count(regions[a, b], len(self.links[a][b]), counts, borders)
        return self._count(list(range(len(self.sizes))), 0, counts, borders)

    def _regions(self) -> tuple[dict[Link, list[int]], dict[Link, list[Link]]]:
        """For each link, the cliques of the component behind it and the links that leave it."""
        regions: dict[Link, list[int]] = {}
        borders: dict[Link, list[Link]] = {}
        _require_steps(sum(len(around) ** 2 for around in self.links))
        steps = 0
        cost = [len(nested) for nested in self.nested]
        for a, around in enumerate(self.links):
            for b, separator in around.items():
                inside = [(a, b)]
                border = borders[a, b] = []
                for behind, here in inside:
                    for ahead, shared in self.links[here].items():
                        if ahead != behind:
                            (inside if shared > separator else border).append((here, ahead))
                regions[a, b] = sorted([here for _, here in inside])
                cost[b] += len(border)
                _require_steps(steps := steps + len(inside) + len(border))
        _require_steps(sum(cost[c] for cs in regions.values() if len(cs) > 1 for c in cs) // 4)
        return regions, borders

    def _count(
        self,
        cliques: list[int],
        fixed: int,
        counts: dict[Link, int],
        borders: dict[Link, list[Link]],
    ) -> int:
        """The orientations of a subtree's cliques, less `fixed` nodes that they all share."""
        if len(cliques) == 1:
            return _factorial(self.sizes[cliques[0]] - fixed)
        inside, below = set(cliques), cliques[1:]
        beyond: dict[Link, int] = {}  # the orientations of all that lies behind a link
        downward = [(self.parent[c], c) for c in reversed(below)]
        for link in downward + [(c, self.parent[c]) for c in below]:
            beyond[link] = counts[link] * prod([beyond[e] for e in borders[link] if e[1] in inside])

        fresh: dict[int, int] = {}  # the orders of a separator that begin with no smaller one

        def orders(size: int, clique: int) -> int:
            return _factorial(size - fixed) - sum(
                fresh[c] * _factorial(size - len(self.separator[c]))
                for c in self.nested[clique]
                if c in fresh
            )

        for c in below:
            fresh[c] = orders(len(self.separator[c]), c)
        return sum(
            orders(self.sizes[c], c) * prod([beyond[c, d] for d in self.links[c] if d in inside])
            for c in cliques
        )


def _require_steps(steps: int) -> None:
    if steps > MAX_COUNTING_STEPS:
        raise LimitError(
            f"counting this class takes more than the limit of {MAX_COUNTING_STEPS:,} steps; "
            "its CPDAG and its members are still available"
        )
