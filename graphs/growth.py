"""The classes that entail only accepted statements, grown one sink at a time.

Adding a sink leaves the statements among the earlier nodes as they are. So a graph on some of the
nodes (a prefix) is dropped once it entails a rejected statement, and equivalent prefixes are
merged. A node's parents must screen it off from the rest of the prefix. That alone bounds the edges
that are still needed, by a recursion over the sets of nodes.

One way to grow each class is enough. So nodes without parents come first, in rising order, and no
later step leaves a higher sink that has parents: that sink could have come last instead.
"""

from collections import defaultdict
from functools import cached_property, reduce
from operator import or_

from ..errors import LimitError
from ..progress import Progress
from .accepted import Accepted
from .bits import Lanes, Mask, all_lanes, members, set_bits, subset_lanes
from .dag import Dag

MAX_SEARCH_BYTES = 800_000_000
"""The `Links` of the prefixes of one size: 62,500 of them on 10 variables, 390,625 on 8."""

Blocks = int
"""One `Lanes` for each node u, at bit u * 2^n."""

Links = tuple[Blocks, ...]
"""For each node a of a prefix, the sets that d-connect it to each u. It identifies the class."""

_Prefixes = dict[Links, tuple[int, tuple[Mask, ...]]]
"""Classes on one set of nodes: the number of edges, and each node's parents in one member."""


class Growth:
    """The search for one set of statements."""

    def __init__(self, accepted: Accepted, progress: Progress) -> None:
        self._accepted, self._progress = accepted, progress
        self._n = n = len(accepted.nodes)
        self._each_block = sum(1 << (u << n) for u in range(n))
        self._needed = [0] * n  # the links that rejected elementary statements demand
        self._set_valued: list[tuple[Mask, Mask, Lanes]] = []
        for (left, right), lanes in accepted.rejected.items():
            if (left | right).bit_count() > 2:
                self._set_valued.append((left, right, lanes))
                continue
            [i], [j] = members(left), members(right)
            self._needed[i] |= lanes << (j << n)
            self._needed[j] |= lanes << (i << n)

    @property
    def least_edges(self) -> int:
        """No class with fewer edges entails only accepted statements."""
        return self._steps[0][0][0]

    def classes(self, most_edges: int) -> list[Dag]:
        """One member of each class, of up to so many edges, that entails only what is accepted."""
        n = self._n
        most_prefixes = 8 * MAX_SEARCH_BYTES // (n * n << n)
        level: dict[Mask, _Prefixes] = {0: {(0,) * n: (0, (0,) * n)}}
        for size in range(n):
            grown: dict[Mask, _Prefixes] = {}
            for nodes, prefixes in level.items():
                self._extend(nodes, prefixes, most_edges, grown)
                self._progress(f"graphs with {most_edges} edges", size, n)
                if sum(map(len, grown.values())) > most_prefixes:
                    raise LimitError(
                        f"more than {most_prefixes:,} partial graphs fit the accepted statements; "
                        "use more rows, or fewer variables (--columns)"
                    )
            level = {nodes: self._sifted(nodes, prefixes) for nodes, prefixes in grown.items()}
        complete = level.get((1 << n) - 1, {}).values()
        return [Dag.from_masks(self._accepted.nodes, parents) for _, parents in complete]

    @cached_property
    def _steps(self) -> dict[Mask, list[tuple[int, int, Mask]]]:
        """For each set of nodes, each next node with its parents, after a bound on the edges that
        this step and all later ones add. The lowest bound comes first."""
        everything = (1 << self._n) - 1
        steps = {everything: [(0, 0, 0)]}
        after_edge = {everything: 0}  # the lowest bound once every further node needs a parent
        screens = self._screens()
        for nodes in reversed(range(everything)):
            found = []
            for v in members(everything - nodes):
                grown = nodes | 1 << v
                later = after_edge[grown]
                for parents in (nodes, *screens.get((1 << v, nodes), ())):
                    if parents:
                        found.append((parents.bit_count() + later, v, parents))
                    elif 1 << v > nodes:
                        found.append((steps[grown][0][0], v, 0))
            steps[nodes] = sorted(found)
            after_edge[nodes] = next((bound for bound, _, parents in steps[nodes] if parents), 0)
        return steps

    def _screens(self) -> dict[tuple[Mask, Mask], list[Mask]]:
        """For one node and a set of others, the proper subsets that screen it off from the rest."""
        screens = defaultdict(list)
        for sides, lanes in self._accepted.whole.items():
            for node, rest in (sides, sides[::-1]):
                if node.bit_count() == 1:
                    for parents in set_bits(lanes):
                        screens[node, rest | parents].append(parents)
        return screens

    def _extend(
        self,
        nodes: Mask,
        prefixes: _Prefixes,
        most_edges: int,
        grown: dict[Mask, _Prefixes],
    ) -> None:
        """Give each prefix each sink that keeps the links that elementary statements demand."""
        n, block, each_block = self._n, all_lanes(self._n), self._each_block
        inside = subset_lanes(nodes)
        scope = sum(inside << (u << n) for u in members(nodes))
        needed = [links & scope for links in self._needed]
        needed_given = {
            v: [links >> (1 << v) & scope for links in self._needed]
            for v in members((1 << n) - 1 - nodes)
        }
        for links, (edges, graph) in prefixes.items():
            sinks = sum(1 << v for v in members(nodes) if graph[v]) & ~reduce(or_, graph)
            for bound, v, parents in self._steps[nodes]:
                if edges + bound > most_edges:
                    break
                if (sinks & ~parents) >> v or (edges and not parents):
                    continue
                reach = 0  # an open walk to a sink ends with an edge from a parent
                for p in members(parents):
                    reach |= links[p]
                if needed[v] & reach != needed[v]:
                    continue
                new, demands = list(links), needed_given[v]
                new[v] = reach | inside << (v << n)
                for a in members(nodes):
                    to_sink = reach >> (a << n) & block
                    # Given the sink too, two walks to it join; multiplying fills every block.
                    given_sink = links[a] | reach & to_sink * each_block
                    if demands[a] & given_sink != demands[a]:
                        break
                    new[a] |= given_sink << (1 << v) | to_sink << (v << n)
                else:
                    grown.setdefault(nodes | 1 << v, {}).setdefault(
                        tuple(new),
                        (edges + parents.bit_count(), (*graph[:v], parents, *graph[v + 1 :])),
                    )

    def _sifted(self, nodes: Mask, prefixes: _Prefixes) -> _Prefixes:
        """The prefixes that entail no rejected set-valued statement either."""
        inside = subset_lanes(nodes)
        rejected = [
            (members(left), [u << self._n for u in members(right)], lanes & inside)
            for left, right, lanes in self._set_valued
            if left | right | nodes == nodes and lanes & inside
        ]

        def fits(links: Links) -> bool:
            for left, shifts, lanes in rejected:
                reach = 0
                for a in left:
                    reach |= links[a]
                for shift in shifts:
                    lanes ^= lanes & reach >> shift
                if lanes:
                    return False
            return True

        return {links: prefix for links, prefix in prefixes.items() if fits(links)}
